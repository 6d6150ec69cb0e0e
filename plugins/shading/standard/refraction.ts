// Draws what glass shows. Where glass lies behind glass, each layer gets a picture of all that is behind it.
import {
  type Drawable,
  type DrawableValue,
  type Geometry,
  type Gpu,
  type GpuBuffer,
  type GpuTexture,
  mirrorsScene,
  type Pass,
  type PassContext,
  premultiplied,
  type SceneDrawing,
  type SceneSelection,
  type UniformValue,
  type View,
} from "../../../plugin.ts";
import { type Overlap, overlapOf } from "./overlap.ts";
import { piecesOf } from "./pieces.ts";
import { regionOf } from "./rectangles.ts";
import { roughnessOf, sightOf } from "./sight.ts";

const SMALLEST = 1024;
const LARGEST = 4096;
/** Each layer costs two drawings of the glass, and a picture. The largest pictures get fewer, to bound the memory. */
const MOST_LAYERS = 8;
const MOST_LARGEST_LAYERS = 4;
const WRITES = ["uBehindGlass", "uBehindLayers", "uGlassLayers", "uGlassLayerCount", "uGlassMesh", "GlassPieces"];

const transmits = ({ keywords }: Drawable): boolean => keywords.has("TRANSMISSION");
const isGlass = (drawable: Drawable): boolean => drawable.surface && transmits(drawable);
/** A floor's reflection is drawn after this, since it may show glass. */
const isSeen = (drawable: Drawable): boolean => !transmits(drawable) && !mirrorsScene(drawable);
const isVeil = (drawable: Drawable): boolean =>
  (drawable.mode === "Fade" || drawable.mode === "Transparent") && drawable.surface && isSeen(drawable);

const NOT_GLASS: SceneSelection = { output: "light", filter: isSeen };
const PEEL: SceneSelection = { output: "raw", finish: "standard/glass_peel", filter: isGlass };
const SLICE: SceneSelection = {
  output: "light",
  finish: "standard/glass_slice",
  filter: (each) => !mirrorsScene(each),
};

/** The pictures are square with a side that is a power of two, so their mipmaps blur evenly. */
const sideOf = ({ size }: View): number =>
  Math.min(LARGEST, Math.max(SMALLEST, 2 ** Math.round(Math.log2(Math.max(...size)))));

const overlaps = new WeakMap<View, Overlap>();

function overlapIn(view: View): Overlap {
  return overlaps.getOrInsertComputed(view, () => {
    const most = sideOf(view) < LARGEST ? MOST_LAYERS : MOST_LARGEST_LAYERS;
    return overlapOf(view.drawables.filter(isGlass), view.viewpoint, most);
  });
}

const isLayered = (view: View): boolean => overlapIn(view).layers > 1;

/** Fills the buffer that tells each triangle's piece, and gives each mesh's place in it. */
function listPieces({ drawables }: View, buffer: GpuBuffer): DrawableValue {
  const tableOf = (mesh: Geometry): ArrayLike<number> => piecesOf(mesh)?.ofTriangle ?? [0];
  const starts = new Map<Geometry, number>();
  let length = 0;
  for (const mesh of new Set(drawables.filter(isGlass).map(({ mesh }) => mesh))) {
    starts.set(mesh, length);
    length += tableOf(mesh).length;
  }
  const all = new Int32Array(length);
  for (const [mesh, start] of starts) all.set(tableOf(mesh), start);
  buffer.write(all);
  return ({ mesh }) => [starts.get(mesh)!, tableOf(mesh).length];
}

/** Finds the layers from front to back, then draws them from back to front over one picture. */
async function drawLayers(
  { view, target, drawScene, countSamples, write }: PassContext,
  drawing: Pick<SceneDrawing, "clear" | "values" | "region"> & { color: GpuTexture },
  pieces: GpuBuffer,
): Promise<void> {
  const { color } = drawing;
  const { size, mipmaps } = color.descriptor;
  const { layers: most, reaches, extentOf } = overlapIn(view);
  const depth = target({ size, format: "depth" });
  const peeled = target({ size, format: "rg32f" });
  const found = target({ size, format: "rg32f", layers: most });
  const shared: Record<string, UniformValue | DrawableValue> = {
    uGlassLayers: found,
    uGlassMesh: listPieces(view, pieces),
    GlassPieces: pieces,
  };
  const valuesFor = (uGlassLayer: number): SceneDrawing["values"] => ({ ...drawing.values, ...shared, uGlassLayer });
  const glassIn = (layer: number): Pick<SceneDrawing, "filter" | "region" | "values"> => ({
    filter: (drawable) => reaches(drawable, layer) && isGlass(drawable),
    region: regionOf(extentOf(layer), size[0]),
    values: valuesFor(layer),
  });

  // Boxes overlap more deeply than what is in them does.
  let layers = 0;
  while (layers < most) {
    const samples = await countSamples(() => drawScene({ ...PEEL, ...glassIn(layers), color: peeled, depth }));
    if (samples === 0 && layers > 0) break;
    found.copy(peeled, layers++);
  }
  const behind = target({ size, mipmaps, layers });
  Object.assign(shared, { uBehindLayers: behind, uGlassLayerCount: layers });
  for (let layer = layers; layer > 0; layer--) {
    const values = valuesFor(layer);
    if (layer === layers) drawScene({ ...SLICE, ...NOT_GLASS, ...drawing, depth, values });
    else {
      drawScene({ ...SLICE, ...glassIn(layer), color, depth, clear: false });
      drawScene({ ...SLICE, ...drawing, filter: isVeil, depth, clear: false, values });
    }
    if (mipmaps) color.generateMipmaps();
    behind.copy(color, layer - 1);
  }
  for (const [name, value] of Object.entries(shared)) write(name, value);
}

export function refractionPass(gpu: Gpu): Pass {
  let pieces: GpuBuffer | undefined;
  return {
    name: "refraction",
    reads: (view) =>
      isLayered(view)
        ? [PEEL, SLICE].flatMap((each) => view.inputs(each)).filter((name) => !WRITES.includes(name))
        : view.inputs(NOT_GLASS),
    writes: WRITES,
    once: true,
    keywords: (view, own) => own.has("TRANSMISSION") && isLayered(view) ? ["GLASS_LAYERS"] : [],
    async run(context) {
      const { view, target, drawScene, write } = context;
      const side = sideOf(view);
      const glass = view.drawables.filter(transmits);
      // Glass that is known to be smooth reads no mipmaps.
      const color = target({
        size: [side, side],
        mipmaps: glass.some((each) => each.surface && roughnessOf(each) > 0),
      });
      const region = regionOf(await sightOf(glass, context, side), side);
      // Box-filtered mipmaps would smear a glint into a bright square, so light is clamped unless it is the output.
      const values = { uExposure: 1, ...!view.linear && { uLightLimit: 1 / view.exposure } };
      const drawing = { color, region, clear: premultiplied(view.backgroundColor), values };
      if (isLayered(view)) await drawLayers(context, drawing, pieces ??= gpu.buffer());
      else {
        drawScene({ ...NOT_GLASS, ...drawing });
        if (color.descriptor.mipmaps) color.generateMipmaps();
      }
      write("uBehindGlass", color);
    },
  };
}
