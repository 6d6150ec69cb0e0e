// Places one copy of a model in a scene, with its variant, pose and edits.
import { posix } from "node:path";
import {
  type AssetData,
  type AssetNode,
  type AssetPart,
  invalid,
  pick,
  type Track,
  uprightNode,
} from "../../../../plugin.ts";
import { readEdits } from "../edits/assignments.ts";
import { select } from "../edits/names.ts";
import type { Assembly } from "./assembly.ts";
import { isEven, labelled, plainPath, shapeName, stemOf } from "./labels.ts";
import { holdPose } from "./poses.ts";
import type { ModelObject } from "./schema.ts";

/** The loader checks only the whole, in which a wrong index would land on another model's piece. */
function moved(index: number, list: readonly unknown[], first: number): number {
  if (!(index in list)) invalid(`its file names item ${index} of a list of ${list.length}`);
  return first + index;
}

/** Gives the nodes that its file shows, and the top ones among them. */
export function shownIn({ nodes, roots }: AssetData): { tops: number[]; shown: number[] } {
  const below = new Set((roots ?? [...nodes.keys()]).flatMap((index) => nodes[index]?.children ?? []));
  for (const index of below) for (const child of nodes[index]?.children ?? []) below.add(child);
  const tops = [...new Set(roots ?? nodes.keys())].filter((index) => !below.has(index));
  return { tops, shown: [...tops, ...below] };
}

function tracksOf({ clips = [] }: AssetData, { animation, time }: ModelObject): Track[] {
  if (animation === undefined && time === undefined) return [];
  return pick("animation", clips, clips.map(({ name }) => name), animation ?? 0).tracks;
}

/** A file that has objects of its own keeps them, unless it is given a class or denied one. */
function extrasWithin({ extras }: AssetNode, object: ModelObject): AssetNode["extras"] {
  if (typeof extras?.class !== "string") return extras;
  const { class: name, model, ...others } = extras;
  if (object.class !== undefined) return others;
  return typeof model === "string"
    ? { ...others, class: name, model: posix.join(posix.dirname(plainPath(object.file)), model) }
    : extras;
}

/** Gives the node that holds it, which is `placed` with more. */
export async function placeModel(assembly: Assembly, object: ModelObject, placed: AssetNode): Promise<AssetNode> {
  const { file, scene, entry, time, set = [] } = object;
  const loaded = await assembly.load(file, { scene, entry, keepAxes: object.up !== undefined });
  const { asset, firstMesh } = loaded;
  const whole = assembly.asset;
  const { variants: names = [] } = asset;
  const tracks = tracksOf(asset, object);
  const edits = readEdits(set);
  const variant = object.variant === undefined ? undefined : pick("variant", names, names, object.variant);
  if (variant === undefined) whole.variants = [...new Set([...whole.variants, ...names])];

  const changesMaterials = edits.length > 0 || tracks.some(({ target }) => target.kind === "material");
  const firstMaterial = changesMaterials
    ? assembly.copyMaterials(loaded)
    : loaded.firstMaterial ??= assembly.copyMaterials(loaded);
  const firstNode = whole.nodes.length;
  const nodeAt = (index: number): number => moved(index, asset.nodes, firstNode);
  const materialAt = (index: number): number => moved(index, asset.materials, firstMaterial);
  function copyPart({ mesh, material, variants = {} }: AssetPart): AssetPart {
    const choices = new Map(Object.entries(variants).map(([name, index]) => [name, materialAt(index)]));
    const part = { mesh: moved(mesh, asset.meshes, firstMesh), material: materialAt(material) };
    if (variant !== undefined) return { ...part, material: choices.get(variant) ?? part.material };
    return choices.size > 0 ? { ...part, variants: Object.fromEntries(choices) } : part;
  }
  for (const { children, parts, skin, ...node } of asset.nodes) {
    const joined = skin && { ...skin, joints: skin.joints.map(nodeAt) };
    const extras = extrasWithin(node, object);
    assembly.add({ ...node, children: children?.map(nodeAt), parts: parts?.map(copyPart), skin: joined, extras });
  }

  const own = tracks.map(({ target, ...track }) => (
    { ...track, target: { ...target, index: (target.kind === "material" ? materialAt : nodeAt)(target.index) } }
  ));
  if (time === undefined) own.forEach((track) => assembly.play(track));
  else holdPose(whole, own, time);
  assembly.edit(asset.materials.map((_, index) => firstMaterial + index), edits);

  const { tops, shown } = shownIn(asset);
  const childrenOf = ({ children = [] }: AssetNode): AssetNode[] => children.map((index) => whole.nodes[index]);
  const { hidden, undrawn, visible } = select(shown.map((index) => whole.nodes[nodeAt(index)]), childrenOf, object);
  for (const node of visible) node.visible = true;
  for (const node of undrawn) node.parts = undefined;
  for (const node of hidden) node.parts = node.light = undefined;

  const { up = asset.up ?? "y", name = stemOf(file), animation, hide, only } = object;
  const children = tops.map(nodeAt);
  const turned = { ...uprightNode({ axes: up }, children), name };
  const node = { ...placed, name, children: up === "y" ? children : [assembly.add(turned)] };
  const holdsObjects = asset.nodes.some(({ extras }) => extras?.class !== undefined);
  if (object.class === null || (object.class === undefined && holdsObjects)) return node;
  const model = shapeName(plainPath(file), { scene, entry, animation, time, hide, only });
  const label = { class: object.class ?? stemOf(file), model };
  if (up === "y" || !isEven(placed.scale)) return labelled(assembly, node, label);
  // Poses are of the file's own axes.
  whole.nodes[node.children[0]].extras = label;
  return node;
}
