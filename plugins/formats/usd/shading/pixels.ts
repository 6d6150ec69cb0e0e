// USD reads any channel of any picture, times a scale and plus a bias. Standard reads set channels of one picture.
import { linearToSrgb, type Pixels, srgbToLinear } from "../../../../plugin.ts";

/** How one channel of a new picture comes from a channel of another. */
export interface Recipe {
  /** Which of the pictures. */
  picture: number;
  channel: number;
  /** Whether its bytes are sRGB. */
  srgb: boolean;
  scale: number;
  bias: number;
}

export const ALPHA = 3;
/** The side of a picture of tiles, which every device can hold. */
const LARGEST_ATLAS = 8192;

export function isOpaque({ data }: Pixels): boolean {
  const full = data instanceof Float32Array ? 1 : 255;
  for (let i = ALPHA; i < data.length; i += 4) if (data[i] < full) return false;
  return true;
}

/** A picture at another size, read bilinearly. */
function resized(pixels: Pixels, width: number, height: number): Pixels {
  if (pixels.width === width && pixels.height === height) return pixels;
  const from = pixels.data, isFloat = from instanceof Float32Array;
  const data = new (isFloat ? Float32Array : Uint8Array)(4 * width * height), rounding = isFloat ? 0 : 0.5;
  const placeOf = (at: number, size: number, sourceSize: number): number =>
    Math.min(Math.max((at + 0.5) * sourceSize / size - 0.5, 0), sourceSize - 1);
  for (let y = 0, at = 0; y < height; y++) {
    const row = placeOf(y, height, pixels.height), down = row % 1;
    for (let x = 0; x < width; x++) {
      const column = placeOf(x, width, pixels.width), across = column % 1;
      const right = across > 0 ? 4 : 0, below = down > 0 ? 4 * pixels.width : 0;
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
export function bake(pictures: Pixels[], recipes: (Recipe | undefined)[], srgb: boolean, borders: number[]): Pixels {
  const largest = largestOf(pictures);
  const [width, height] = [largest.width + 2 * borders[0], largest.height + 2 * borders[1]];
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
    const { picture, channel, scale, bias } = recipe, source = sources[picture];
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
