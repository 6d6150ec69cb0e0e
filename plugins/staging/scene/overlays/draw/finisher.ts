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
import {
  boxAround,
  type FigureLayer,
  type Layer,
  type PictureLayer,
  type Placing,
  type PlainLayer,
  pointIn,
} from "../layers.ts";
import fragment from "./layer.frag.glsl" with { type: "text" };
import vertex from "./layer.vert.glsl" with { type: "text" };
import measuring from "./lightness.frag.glsl" with { type: "text" };
import lightness from "./lightness.glsl" with { type: "text" };
import { watch } from "./seen.ts";
import { Stamps } from "./stamps.ts";

const LAYER = new Shader({ name: "overlay", vertex, fragment: lightness + fragment });
const LIGHTNESS = new Shader({ name: "lightness under text", fragment: lightness + measuring });

/** The radius of the outline around text, in ems, and the least in pixels. */
const HALO = 0.09;
const LEAST_HALO = 1.6;
/** Glyphs reach out of their box by less than this many ems. */
const OVERHANG = 2;

/** `uSeen` is what a callout's layers fade with. */
type ShownLayer = PlainLayer & { uSeen?: GpuTexture };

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
  layer: PlainLayer,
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
function placed(
  { placing, fringe }: Pick<Drawing, "placing" | "fringe">,
  tile: Region,
  { isBottomUp }: FinishedPicture,
): Record<string, number[]> {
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

/** Gives each callout's label, with the line to the spot that the camera sees. */
async function shownLayers(context: PassContext): Promise<ShownLayer[]> {
  const shown: ShownLayer[] = [];
  for (const layer of (context.view.settings.overlays ?? []) as Layer[]) {
    if (layer.kind !== "callout") {
      shown.push(layer);
      continue;
    }
    const { share: uSeen, spot } = await watch(context, layer.watches);
    for (const each of [...layer.leaders[spot], ...layer.label]) {
      shown.push({ ...each, opacity: each.opacity * layer.opacity, uSeen });
    }
  }
  return shown;
}

const adapts = (layer: PlainLayer | undefined): boolean => layer?.kind !== "picture" && layer?.adapts === true;
const emOf = ({ size, figure }: FigureLayer): number => size[1] / figure.size[1] || size[0] / figure.size[0];

/** Draws over one picture, or one tile of it. */
class Canvas {
  readonly #context: PassContext;
  readonly #picture: FinishedPicture;
  readonly #stamps: Stamps;
  /** With `y` counted from the top. */
  readonly #tile: Region;
  /** Copies of parts of the picture: as it is now, and as it was before some layers that adapt. */
  #under: GpuTexture | undefined;
  #behind: GpuTexture | undefined;

  constructor(context: PassContext, picture: FinishedPicture, stamps: Stamps) {
    const { tile: { x, y, width, height }, size } = context.view;
    this.#context = context;
    this.#picture = picture;
    this.#stamps = stamps;
    this.#tile = { x, y: size[1] - y - height, width, height };
  }

  /** Notes what lies under a layer that adapts. */
  keepBehind(layer: PlainLayer): void {
    const fringe = LEAST_HALO + 1 + (layer.kind === "figure" ? OVERHANG * emOf(layer) : 0);
    this.#behind = this.#copy(this.#behind, placed({ placing: layer, fringe }, this.#tile, this.#picture));
  }

  async draw(layer: ShownLayer): Promise<void> {
    const { view, draw } = this.#context;
    const plain = await drawingOf(layer, this.#context, this.#stamps, this.#tile);
    if (!plain?.placing.size.every((side) => side > 0 && side < Infinity)) return;
    const drawing = adapts(layer) ? this.#adapted(plain, layer) : plain;
    const { uSeen } = layer;
    const place = placed(drawing, this.#tile, this.#picture);
    const keywords = [...drawing.keywords, ...uSeen ? ["WATCHES"] : []];
    const values = {
      ...place,
      ...drawing.values,
      uColor: [..."color" in layer ? layer.color : [1, 1, 1], Math.min(1, layer.opacity)],
      ...uSeen && { uSeen },
    };
    const quad = { vertices: 6, clear: false, color: this.#picture.texture } as const;
    if (view.backgroundColor[3] === 1) return draw(LAYER, { ...quad, keywords, values, blend: "premultiplied" });
    // No blending of the device's leaves straight alpha, so the shader reads a copy.
    const uUnder = this.#under = this.#copy(this.#under, place);
    draw(LAYER, { ...quad, keywords: [...keywords, "OVER_ALPHA"], values: { ...values, uUnder } });
  }

  #copy(into: GpuTexture | undefined, place: Record<string, number[]>): GpuTexture {
    const { texture: uUnder } = this.#picture;
    const color = into ?? this.#context.target({ format: uUnder.descriptor.format });
    this.#context.draw(LAYER, { vertices: 6, clear: false, color, keywords: ["COPY"], values: { ...place, uUnder } });
    return color;
  }

  /** Text takes one colour for all of it. A line chooses for each pixel, and so does text that two tiles must agree on. */
  #adapted(drawing: Drawing, layer: PlainLayer): Drawing {
    const uBehind = this.#behind!;
    const keywords = [...drawing.keywords, "ADAPTS"];
    const values = { ...drawing.values, uBehind };
    if (layer.kind !== "figure" || !this.#isInTile(layer)) return { ...drawing, keywords, values };
    const { uCorner, uSides } = placed({ placing: layer, fringe: 0 }, this.#tile, this.#picture);
    const uLightness = this.#context.target({ size: [1, 1], format: "rgba32f" });
    this.#context.blit(LIGHTNESS, uLightness, { uCorner, uSides, uBehind });
    const uHalo = Math.max(LEAST_HALO, HALO * emOf(layer));
    return {
      placing: drawing.placing,
      fringe: Math.ceil(uHalo),
      keywords: [...keywords, "AS_WHOLE"],
      values: { ...values, uLightness, uHalo },
    };
  }

  /** Whether this tile has all that shows of a layer. */
  #isInTile(layer: Placing): boolean {
    const { min, max } = boxAround(layer);
    const { x, y, width, height } = this.#tile;
    const [right, bottom] = this.#context.view.size.map((side, axis) => Math.min(side, max[axis]));
    return Math.max(0, min[0]) >= x && Math.max(0, min[1]) >= y && right <= x + width && bottom <= y + height;
  }
}

export function finisherFor(gpu: Gpu): Finisher {
  const stamps = new Stamps(gpu);
  return async (context, picture) => {
    const canvas = new Canvas(context, picture, stamps);
    const layers = await shownLayers(context);
    for (const [index, layer] of layers.entries()) {
      // Layers that adapt one after another all see the picture before the first, or an arrow would contrast with its line.
      const startsRun = !adapts(layers[index - 1]);
      for (let next = index; startsRun && adapts(layers[next]); next++) canvas.keepBehind(layers[next]);
      await canvas.draw(layer);
    }
  };
}
