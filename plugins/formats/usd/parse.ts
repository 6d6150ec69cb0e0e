import { type AssetData, BacklotError, type LoadContext } from "../../../plugin.ts";
import { Pictures } from "../mesh_tools/kit.ts";
import { extend } from "./context.ts";
import { Scene } from "./scene/scene.ts";
import { addSplats } from "./scene/splats.ts";
import { Timeline } from "./scene/timeline.ts";
import { compose } from "./stage/compose.ts";
import { Files } from "./stage/files.ts";
import { Layers, numberOf } from "./stage/layers.ts";

const CENTIMETRE = 0.01;

export async function parseUsd(bytes: Uint8Array, given: LoadContext): Promise<AssetData> {
  const context = extend(given);
  const files = new Files(context);
  const layers = new Layers(files);
  const stack = await layers.openModel(bytes);

  // Units, axes and the range of time are those of the top layer alone, whatever the others say.
  const [{ layer }] = stack;
  const start = (numberOf(layer, "startTimeCode") ?? -Infinity) / layer.rate;
  const end = (numberOf(layer, "endTimeCode") ?? Infinity) / layer.rate;
  const metres = Math.abs(numberOf(layer, "metersPerUnit") ?? 0) || CENTIMETRE;
  const isZUp = /^z$/i.test(String(layer.root.metadata.get("upAxis")));

  const { root } = await compose(stack, start, layers, context);
  const timeline = new Timeline(start, end, context);
  const scene = new Scene(root, metres, timeline, context);
  const { nodes, shapes } = scene;
  if (shapes.meshes.length + scene.splats.size === 0) {
    const others = scene.leftOut ? `, only ${scene.leftOut}. Export it as meshes.` : "";
    throw new BacklotError(others ? "UNSUPPORTED" : "INVALID_INPUT", `it has no visible mesh${others}`);
  }
  if (scene.leftOut) context.warn(`these are left out: ${scene.leftOut}`);
  const pictures = new Pictures(context);
  const materials = await shapes.materials.finish({ pictures, files });
  const lists = { meshes: shapes.meshes, materials, images: pictures.finish() };
  await addSplats(lists, scene.splats, context);
  return { nodes, ...lists, clips: timeline.clips(), space: { axes: isZUp ? "z" : "y", metres } };
}
