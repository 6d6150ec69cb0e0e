// Draws a frame's layers over its finished picture, each over its own pixels alone. It runs on the render Worker.
import {
  type FinishedPicture,
  type Finisher,
  type Gpu,
  type GpuTexture,
  mat2d,
  type PassContext,
  type Region,
  Shader,
  type Size,
  type UniformValue,
} from "../../../../../plugin.ts";
import { type Layer, type PictureLayer, type Placing, pointIn, type Watched } from "../layers.ts";
import fragment from "./layer.frag.glsl" with { type: "text" };
import vertex from "./layer.vert.glsl" with { type: "text" };
import { shareSeen } from "./seen.ts";
import { Stamps } from "./stamps.ts";

const LAYER = new Shader({ name: "overlay", vertex, fragment });

/** What is drawn for a layer. `fringe` is how many pixels its smooth edge reaches beyond it. */
interface Drawing {
  placing: Placing;
  fringe: number;
  keywords: string[];
  values: Record<string, UniformValue>;
}

function pictureDrawing(layer: PictureLayer, uSource: GpuTexture): Drawing {
  const [width, height] = uSource.descriptor.size;
  const fitted = Math.min(layer.size[0] / width, layer.size[1] / height);
  // A picture that was made for this size is not resampled for the sake of a rounding.
  const scale = Math.abs(fitted - 1) * Math.max(width, height) < 1 ? 1 : fitted;
  const size: Size = [scale * width, scale * height];
  const corner = pointIn({ ...layer, size }, [0, 0]);
  const isExact = scale === 1 && layer.angle === 0 && (layer.isStill || corner.every(Number.isInteger));
  const placing: Placing = isExact
    ? { at: [Math.round(corner[0]), Math.round(corner[1])], anchor: [0, 0], size, angle: 0 }
    : { ...layer, size };
  const keywords = [isExact ? "EXACT_PICTURE" : "PICTURE", ...layer.replaces ? ["REPLACES"] : []];
  return { placing, fringe: isExact ? 0 : 1, keywords, values: { uSource } };
}

async function drawingOf(
  layer: Layer,
  context: PassContext,
  stamps: Stamps,
  tile: Region,
): Promise<Drawing | undefined> {
  if (layer.kind === "picture") return pictureDrawing(layer, await context.texture(layer.texture, false));
  if (layer.kind === "box") {
    const { radius = 0, stroke = 0, isEllipse } = layer;
    return { placing: layer, fringe: 1, keywords: isEllipse ? ["ELLIPSE"] : [], values: { uEdge: [radius, stroke] } };
  }
  const stamp = stamps.of(layer, tile);
  return stamp && {
    placing: { at: [stamp.x, stamp.y], anchor: [0, 0], size: [stamp.width, stamp.height], angle: 0 },
    fringe: 0,
    keywords: ["FIGURE"],
    values: { uSource: stamp.texture },
  };
}

/** The uniforms that put a layer in its place in a tile's texture. */
function placed({ placing, fringe }: Drawing, tile: Region, { isBottomUp }: FinishedPicture): Record<string, number[]> {
  const inTexture = (x: number, y: number): number[] => {
    const [across, down] = pointIn(placing, [x, y]);
    return [across - tile.x, isBottomUp ? tile.y + tile.height - down : down - tile.y];
  };
  const sideOf = (from: number[], to: number[]): number[] => [to[0] - from[0], to[1] - from[1]];
  const inClip = ([x, y]: number[]): number[] => [2 * x / tile.width - 1, 2 * y / tile.height - 1];
  const origin = inTexture(0, 0);
  const toTexture = [...sideOf(origin, inTexture(1, 0)), ...sideOf(origin, inTexture(0, 1)), ...origin];
  const toLayer = [...mat2d.invert([0, 0, 0, 0, 0, 0], toTexture)!];
  const [width, height] = placing.size;
  const uCorner = inClip(inTexture(-fringe, -fringe));
  const sides = [inTexture(width + fringe, -fringe), inTexture(-fringe, height + fringe)];
  const uSides = sides.flatMap((end) => sideOf(uCorner, inClip(end)));
  return { uCorner, uSides, uTurn: toLayer.slice(0, 4), uShift: toLayer.slice(4), uSize: [width, height] };
}

export function finisherFor(gpu: Gpu): Finisher {
  const stamps = new Stamps(gpu);
  return async (context, picture) => {
    const { view, draw, target } = context;
    const layers = (view.settings.overlays ?? []) as Layer[];
    const { x, y, width, height } = view.tile;
    const tile = { x, y: view.size[1] - y - height, width, height };
    const seen = new Map<Watched, GpuTexture>();
    let uUnder: GpuTexture | undefined;

    for (const layer of layers) {
      const drawing = await drawingOf(layer, context, stamps, tile);
      if (!drawing?.placing.size.every((side) => side > 0 && side < Infinity)) continue;
      const { watches } = layer;
      const keywords = [...drawing.keywords, ...watches ? ["WATCHES"] : []];
      const values = {
        ...placed(drawing, tile, picture),
        ...drawing.values,
        uColor: [..."color" in layer ? layer.color : [1, 1, 1], Math.min(1, layer.opacity)],
        ...watches && { uSeen: seen.getOrInsertComputed(watches, () => shareSeen(context, watches)) },
      };
      const quad = { vertices: 6, clear: false, color: picture.texture } as const;
      if (view.backgroundColor[3] === 1) {
        draw(LAYER, { ...quad, keywords, values, blend: "premultiplied" });
        continue;
      }
      // No blending of the device's leaves straight alpha, so the shader reads a copy.
      uUnder ??= target({ format: picture.texture.descriptor.format });
      draw(LAYER, { ...quad, color: uUnder, keywords: ["COPY"], values: { ...values, uUnder: picture.texture } });
      draw(LAYER, { ...quad, keywords: [...keywords, "OVER_ALPHA"], values: { ...values, uUnder } });
    }
  };
}
