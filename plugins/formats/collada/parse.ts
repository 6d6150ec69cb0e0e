import {
  type AssetData,
  BacklotError,
  checkLimit,
  type FileSpace,
  invalid,
  type LoadContext,
  quote,
  suggest,
} from "../../../plugin.ts";
import { Assembly, Baker, isInGazeboModel } from "../mesh_tools/kit.ts";
import { isZip } from "../mesh_tools/mod.ts";
import { readClips } from "./animations.ts";
import { Document, labelOf } from "./document.ts";
import { Meshes } from "./meshes.ts";
import { Scene } from "./scene.ts";
import { child, type Element, readXml, textOf } from "../mesh_tools/xml.ts";

/** A file's right, up and front. */
const AXES: Record<string, FileSpace["axes"]> = { X_UP: [[0, -1, 0], [1, 0, 0], [0, 0, 1]], Z_UP: "z" };
/** How much deeper than its nodes a file's elements go. */
const WRAPPING = 16;

/** With no scene at all, each geometry stands at the origin. */
function chooseScene(document: Document, wanted: number | string | undefined): Element {
  const scenes = document.library("visual_scenes", "visual_scene");
  const names = scenes.map(labelOf);
  if (wanted !== undefined) {
    const scene = scenes[names.indexOf(String(wanted))] ?? scenes[Number(wanted)];
    if (scene) return scene;
    throw new BacklotError("NOT_FOUND", `there is no scene ${quote(wanted)}. ${suggest(String(wanted), names)}`);
  }
  const element = (tag: string, children: Element[], url?: string): Element => ({
    tag,
    attributes: { url },
    children,
    text: "",
  });
  const loose = document.library("geometries", "geometry").map(({ attributes }) =>
    element("instance_geometry", [], attributes.id)
  );
  const named = document.find(child(document.root, "scene", "instance_visual_scene")?.attributes.url, "visual_scene");
  return named ?? scenes[0] ?? element("visual_scene", [element("node", loose)]);
}

export async function parseCollada(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  if (isZip(bytes)) return await context.parse({ name: `${context.name}.zae`, bytes });
  const root = readXml(bytes, context, (depth) => checkLimit(context.limits, "depth", Math.max(0, depth - WRAPPING)));
  if (root.tag !== "COLLADA") invalid(`it is not Collada: its top element is ${quote(root.tag)}`);
  const document = new Document(root, context);
  const assembly = new Assembly(context);
  const baker = new Baker(bytes.length, context);
  const unit = Math.fround(Number(child(root, "asset", "unit")?.attributes.meter?.replace(",", ".")));
  const metres = unit > 0 && unit < Infinity ? unit : 1;
  const up = textOf(child(root, "asset", "up_axis")).toUpperCase();

  const meshes = new Meshes(document, assembly);
  const scene = new Scene(document, assembly, meshes, metres, context);
  scene.add(chooseScene(document, context.options.scene), assembly.add({}));
  if (assembly.isEmpty) invalid("it has no faces or lines to draw");
  for (const path of meshes.materials.outsidePaths()) context.mention(path);
  const targets = scene.targets();
  const clips = readClips(document, baker, (target) => targets.has(target), (message) => assembly.warn(message));
  const asset = await assembly.finish(clips.map((clip) => ({ name: clip.name, tracks: scene.tracksOf(clip, baker) })));
  if (context.options.guessUp && !(up in AXES) && await isInGazeboModel(context)) {
    context.warn('it says that Y is up, which Gazebo ignores. If it lies on its back, give `up: "z"`.');
  }
  return { ...asset, space: { axes: AXES[up], metres } };
}
