// Looks at pictures' pixels, and makes new pictures of their channels.
import { Buffer } from "node:buffer";
import { linearToSrgb, type Pixels, srgbToLinear } from "../../../../plugin.ts";

/** How one channel of a new picture comes from a channel of another. */
export interface Recipe {
  /** Which of the pictures. */
  picture: number;
  /** Which of its channels. */
  channel: number;
  /** Whether its bytes are sRGB. */
  srgb: boolean;
  /** What the linear value is multiplied by. */
  scale: number;
  /** What is then added. */
  bias: number;
}

/** The index of a pixel's alpha. */
export const ALPHA = 3;
/** The side of a picture of tiles, which every device can hold. */
const LARGEST_ATLAS = 8192;

/** How far white stands above black in a height map, as a fraction of the picture's width. */
const RELIEF = 0.01;
/** Compression tints a grey picture a little. */
const GREY_TOLERANCE = 16;

/** Offsets in a PNG's header, and the bit of its colour type that stands for alpha. */
const PNG = { colorType: 25, hasAlpha: 4 };

/** The value of white. */
export const fullOf = ({ data }: Pixels): number => data instanceof Float32Array ? 1 : 255;

/** False for the usual files without alpha, which the loader can then decode side by side. */
export function mayHaveAlpha(bytes: Uint8Array): boolean {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.length > PNG.colorType && file.toString("latin1", 0, 4) === "\x89PNG") {
    return (file[PNG.colorType] & PNG.hasAlpha) > 0 || file.subarray(0, file.indexOf("IDAT")).includes("tRNS");
  }
  return file.length > 0 && file.toString("hex", 0, 2) !== "ffd8" && !file.toString("latin1", 0, 2).startsWith("#?");
}

export function isOpaque(pixels: Pixels): boolean {
  const { data } = pixels;
  const full = fullOf(pixels);
  for (let i = ALPHA; i < data.length; i += 4) if (data[i] < full) return false;
  return true;
}

/** A picture at another size, read bilinearly. */
function resized(pixels: Pixels, width: number, height: number): Pixels {
  if (pixels.width === width && pixels.height === height) return pixels;
  const from = pixels.data;
  const isFloat = from instanceof Float32Array;
  const data = new (isFloat ? Float32Array : Uint8Array)(4 * width * height);
  const rounding = isFloat ? 0 : 0.5;
  const placeOf = (at: number, size: number, sourceSize: number): number =>
    Math.min(Math.max((at + 0.5) * sourceSize / size - 0.5, 0), sourceSize - 1);
  for (let y = 0, at = 0; y < height; y++) {
    const row = placeOf(y, height, pixels.height);
    const down = row % 1;
    for (let x = 0; x < width; x++) {
      const column = placeOf(x, width, pixels.width);
      const across = column % 1;
      const right = across > 0 ? 4 : 0;
      const below = down > 0 ? 4 * pixels.width : 0;
      for (let i = 4 * (Math.floor(row) * pixels.width + Math.floor(column)), end = i + 4; i < end; i++) {
        const top = from[i] + across * (from[i + right] - from[i]);
        const bottom = from[i + below] + across * (from[i + below + right] - from[i + below]);
        data[at++] = top + down * (bottom - top) + rounding;
      }
    }
  }
  return { width, height, data };
}

function paste(onto: Pixels, { width, height, data }: Pixels, left: number, top: number): void {
  for (let y = 0; y < height; y++) {
    onto.data.set(data.subarray(4 * width * y, 4 * width * (y + 1)), 4 * ((top + y) * onto.width + left));
  }
}

const blankLike = ({ data }: Pixels, width: number, height: number): Pixels => ({
  width,
  height,
  data: new (data instanceof Float32Array ? Float32Array : Uint8Array)(4 * width * height),
});

const largestOf = (pictures: Pixels[]): Pixels => pictures.reduce((a, b) => b.data.length > a.data.length ? b : a);

/** Joins tiles, each with its column and its row from the bottom, into one picture. */
export function atlasOf(
  tiles: { pixels: Pixels; column: number; row: number }[],
  columns: number,
  rows: number,
): Pixels {
  const largest = largestOf(tiles.map(({ pixels }) => pixels));
  const width = Math.min(largest.width, Math.floor(LARGEST_ATLAS / columns));
  const height = Math.min(largest.height, Math.floor(LARGEST_ATLAS / rows));
  const atlas = blankLike(largest, columns * width, rows * height);
  for (const { pixels, column, row } of tiles) {
    paste(atlas, resized(pixels, width, height), column * width, (rows - 1 - row) * height);
  }
  return atlas;
}

/**
 * A picture the size of the largest, full in any channel that has no recipe. `borders` is how many texels of
 * transparent black its sources get on each side, across and down.
 */
export function bake(
  pictures: Pixels[],
  recipes: (Recipe | undefined)[],
  srgb: boolean,
  borders: readonly number[],
): Pixels {
  const largest = largestOf(pictures);
  const width = largest.width + 2 * borders[0];
  const height = largest.height + 2 * borders[1];
  const sources = pictures.map((pixels) => {
    const fitted = resized(pixels, largest.width, largest.height);
    if (!borders.some(Boolean)) return fitted.data;
    const framed = blankLike(fitted, width, height);
    paste(framed, fitted, borders[0], borders[1]);
    return framed.data;
  });
  const data = new Uint8Array(4 * width * height).fill(255);
  recipes.forEach((recipe, target) => {
    if (!recipe) return;
    const { picture, channel, scale, bias } = recipe;
    const source = sources[picture];
    const encode = (linear: number): number => {
      const value = Math.min(Math.max(scale * linear + bias, 0), 1);
      return Math.round(255 * (srgb && target !== ALPHA ? linearToSrgb(value) : value));
    };
    if (source instanceof Float32Array) {
      for (let i = 0; i < data.length; i += 4) data[i + target] = encode(source[i + channel]);
      return;
    }
    const table = Uint8Array.from(
      { length: 256 },
      (_, byte) => encode(recipe.srgb ? srgbToLinear(byte / 255) : byte / 255),
    );
    for (let i = 0; i < data.length; i += 4) data[i + target] = table[source[i + channel]];
  });
  return { width, height, data };
}

/** Whether it is mostly bluer than it is red or green, as the normals of a surface are and its heights are not. */
export function isNormalMap(pixels: Pixels): boolean {
  const { data } = pixels;
  let excess = 0;
  for (let i = 0; i < data.length; i += 4) excess += data[i + 2] - (data[i] + data[i + 1]) / 2;
  return excess > GREY_TOLERANCE * fullOf(pixels) / 255 * data.length / 4;
}

export function normalsFromHeights(pixels: Pixels, channel: number): Pixels {
  const { width, height, data: heights } = pixels;
  const full = fullOf(pixels);
  const at = (x: number, y: number): number =>
    heights[4 * ((y + height) % height * width + (x + width) % width) + channel] / full;
  const data = new Uint8Array(4 * width * height).fill(255);
  const steepness = RELIEF * width / 2;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i += 4) {
      const right = steepness * (at(x - 1, y) - at(x + 1, y));
      const up = steepness * (at(x, y + 1) - at(x, y - 1));
      const scale = 127.5 / Math.sqrt(right * right + up * up + 1);
      data[i] = 128 + scale * right;
      data[i + 1] = 128 + scale * up;
      data[i + 2] = 128 + scale;
    }
  }
  return { width, height, data };
}
