// Finds the channel of a picture that gives each of an input's signals, and bakes a picture where none does.
import { quote } from "../../../../plugin.ts";
import { ALPHA, type Picture, type Pictures } from "../../mesh_tools/kit.ts";
import type { Files } from "../stage/files.ts";
import { bake, relativeTransform } from "./baking.ts";
import { keyOfShading } from "./network.ts";
import { add, type Affine, multiply, type Signal, texelsOf, type Texture, type Vector } from "./signals.ts";

/** What reads a model's textures. */
export interface Images {
  pictures: Pictures;
  files: Files;
}

/** One number that is read from a texture. */
export interface Feed {
  texture: Texture;
  picture: Picture;
  channel: number;
  srgb: boolean;
  scale: number;
  bias: number;
}

/** What an input holds. A normal's components run from -1 to 1. */
export type Use = "color" | "data" | "normal";

const UNMOVED: Affine = [1, 0, 0, 1, 0, 0];

/**
 * Where the file does not say, colours are sRGB and other data is not. USD would go by the picture's own channels, but
 * exporters go by its use, as phones do.
 */
const isSrgb = ({ srgb }: Texture, use: Use): boolean => use !== "normal" && (srgb ?? use === "color");

async function open({ file }: Texture, { files, pictures }: Images): Promise<Picture | undefined> {
  const { store: { archive }, path } = await files.enter(file);
  return await pictures.open({ paths: [path], archive, tiled: true });
}

/** From a mesh's coordinates to a place in a picture, which may be of several tiles. */
function placing({ transform }: Texture, { columns, rows }: Picture): Affine {
  const [a, b, c, d, e, f] = transform;
  return [a / columns, b / rows, c / columns, d / rows, e / columns, f / rows];
}

/** The scale and the bias that take a baked channel, from 0 to 1, to its signal. */
function rangeOf(signal: Signal, use: Use): { scale: number; bias: number } {
  if (use === "normal") return { scale: 2, bias: -1 };
  const isScaled = typeof signal !== "number" && signal.kind === "formula" && signal.bias === 0;
  return { scale: isScaled ? Math.max(signal.scale, 1) : 1, bias: 0 };
}

/** The picture lies as the texture that repeats least does, and the others repeat within it. */
function bakedFeeds(signals: Vector, use: Use, found: Map<Texture, Picture>, images: Images): Feed[] {
  const repeatsOf = ([texture, picture]: [Texture, Picture]): number => {
    const [a, b, c, d] = placing(texture, picture);
    return Math.abs(a * d - b * c);
  };
  const [[base, first]] = [...found].sort((a, b) => repeatsOf(a) - repeatsOf(b));
  const sources = [...found].map(([texture, picture]) => {
    const transform = relativeTransform(placing(texture, picture), placing(base, first)) ?? UNMOVED;
    if (texture.primvar && base.primvar && texture.primvar !== base.primvar) {
      images.files.context.warn(`${quote(picture.name)} is read at the coordinates of ${quote(first.name)}`);
    }
    return { texture, picture, transform, srgb: isSrgb(texture, use) };
  });
  const ranges = signals.map((signal) => rangeOf(signal, use));
  const stored = multiply(add(signals, ranges.map(({ bias }) => -bias)), ranges.map(({ scale }) => 1 / scale));
  const srgb = use === "color";
  const picture = images.pictures.compute(
    sources.map((source) => source.picture),
    keyOfShading([signals, use]),
    (all) => bake(stored, new Map(sources.map((source, i) => [source.texture, { ...source, pixels: all[i] }])), srgb),
  );
  const texture = { ...base, transform: placing(base, first) };
  return ranges.map((range, channel) => ({ texture, picture, channel, srgb, ...range }));
}

/** A feed for each signal that is not constant. Undefined if a picture is missing, and the user allows that. */
export async function feedsOf(signals: Vector, use: Use, images: Images): Promise<(Feed | undefined)[] | undefined> {
  const found = new Map<Texture, Picture>();
  for (const texture of new Set(texelsOf(signals).map((texel) => texel.texture))) {
    const picture = await open(texture, images);
    if (!picture) return undefined;
    found.set(texture, picture);
  }
  if (signals.some((signal) => typeof signal !== "number" && signal.kind === "formula")) {
    return bakedFeeds(signals, use, found, images);
  }
  return signals.map((signal) => {
    if (typeof signal === "number" || signal.kind !== "texel") return undefined;
    const { texture, channel, scale, bias } = signal;
    const srgb = channel !== ALPHA && isSrgb(texture, use);
    return { texture, picture: found.get(texture)!, channel, srgb, scale, bias };
  });
}
