// Mipmaps on the CPU. llvmpipe's own take six times as long, as it compiles a shader and draws each level.
import { srgbToLinear } from "../base/color.ts";
import type { Pixels } from "../data/image.ts";

/** Fine enough that every dark byte stays distinct in linear light. */
const LINEAR_STEPS = 4095;
const EVEN_BYTES = 0x00ff00ff;
const ROUNDING = 0x00020002;

let tables: { decode: Uint16Array; encode: Uint8Array } | undefined;

function srgbTables(): NonNullable<typeof tables> {
  if (tables) return tables;
  const decode = new Uint16Array(256);
  const encode = new Uint8Array(4 * LINEAR_STEPS + 1);
  for (let byte = 0, sum = 0; byte < 256; byte++) {
    decode[byte] = Math.round(LINEAR_STEPS * srgbToLinear(byte / 255));
    // The table is indexed by the sum of four texels.
    const end = Math.ceil(4 * LINEAR_STEPS * srgbToLinear((byte + 0.5) / 255));
    encode.fill(byte, sum, sum = end);
  }
  return tables = { decode, encode };
}

/** Two channels at a time, in the halves of a word. */
function halveData(from: Int32Array, to: Int32Array, width: number): void {
  for (let row = 0, at = 0; row < from.length; row += 2 * width) {
    for (let i = row, end = row + width; i < end; i += 2) {
      const a = from[i];
      const b = from[i + 1];
      const c = from[i + width];
      const d = from[i + width + 1];
      const even = (a & EVEN_BYTES) + (b & EVEN_BYTES) + (c & EVEN_BYTES) + (d & EVEN_BYTES) + ROUNDING;
      const odd = (a >> 8 & EVEN_BYTES) + (b >> 8 & EVEN_BYTES) + (c >> 8 & EVEN_BYTES) + (d >> 8 & EVEN_BYTES) +
        ROUNDING;
      to[at++] = even >> 2 & EVEN_BYTES | (odd >> 2 & EVEN_BYTES) << 8;
    }
  }
}

function halveColor(from: Int32Array, to: Int32Array, width: number): void {
  const { decode, encode } = srgbTables();
  for (let row = 0, at = 0; row < from.length; row += 2 * width) {
    for (let i = row, end = row + width; i < end; i += 2) {
      const a = from[i];
      const b = from[i + 1];
      const c = from[i + width];
      const d = from[i + width + 1];
      to[at++] = a === b && a === c && a === d
        ? a
        : encode[decode[a & 255] + decode[b & 255] + decode[c & 255] + decode[d & 255]] |
          encode[decode[a >> 8 & 255] + decode[b >> 8 & 255] + decode[c >> 8 & 255] + decode[d >> 8 & 255]] << 8 |
          encode[decode[a >> 16 & 255] + decode[b >> 16 & 255] + decode[c >> 16 & 255] + decode[d >> 16 & 255]] << 16 |
          (a >>> 24) + (b >>> 24) + (c >>> 24) + (d >>> 24) + 2 >> 2 << 24;
    }
  }
}

/** For a side that is odd or 1: each new texel is the average of all the old ones that it overlaps, by area. */
function halveUnevenly(from: Uint8Array, to: Uint8Array, width: number, height: number, srgb: boolean): void {
  const { decode, encode } = srgbTables();
  const columns = width >> 1 || 1;
  const rows = height >> 1 || 1;
  const overlap = (old: number, index: number, step: number): number =>
    (Math.min(old + 1, (index + 1) * step) - Math.max(old, index * step)) / step;
  const across = width / columns;
  const down = height / rows;
  const sums = new Float64Array(4);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, sums.fill(0)) {
      for (let y = row * down | 0; y < Math.min(height, (row + 1) * down); y++) {
        for (let x = column * across | 0; x < Math.min(width, (column + 1) * across); x++) {
          const weight = overlap(y, row, down) * overlap(x, column, across);
          const texel = 4 * (y * width + x);
          for (let i = 0; i < 4; i++) sums[i] += weight * (srgb && i < 3 ? decode[from[texel + i]] : from[texel + i]);
        }
      }
      for (let i = 0; i < 4; i++) to[at++] = srgb && i < 3 ? encode[Math.round(4 * sums[i])] : Math.round(sums[i]);
    }
  }
}

/** Each level after the first, of RGBA bytes. Colours are averaged in linear light. */
export function* mipmapsOf(pixels: Uint8Array, width: number, height: number, srgb: boolean): Generator<Uint8Array> {
  const halve = srgb ? halveColor : halveData;
  // Words need an aligned start.
  for (let level = pixels.byteOffset % 4 === 0 ? pixels : new Uint8Array(pixels); width > 1 || height > 1;) {
    const next = new Uint8Array(4 * (width >> 1 || 1) * (height >> 1 || 1));
    if (width % 2 === 1 || height % 2 === 1) halveUnevenly(level, next, width, height, srgb);
    else halve(new Int32Array(level.buffer, level.byteOffset, width * height), new Int32Array(next.buffer), width);
    yield level = next;
    width = width >> 1 || 1;
    height = height >> 1 || 1;
  }
}

/** The smallest mipmap of a picture whose longer side is still `side` or more. */
export function reduced(pixels: Pixels, srgb: boolean, side = Infinity): Pixels {
  let { width, height, data } = pixels;
  if (!(data instanceof Uint8Array)) return pixels;
  for (const levels = mipmapsOf(data, width, height, srgb); Math.max(width, height) >> 1 >= side;) {
    width = width >> 1 || 1;
    height = height >> 1 || 1;
    data = levels.next().value;
  }
  return { width, height, data };
}
