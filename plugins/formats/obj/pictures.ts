// MTL keeps in separate grey pictures what Standard reads from the channels of one.
import { Buffer } from "node:buffer";
import { linearToSrgb, type Pixels } from "../../../plugin.ts";

/** How far white stands above black in a height map, as a fraction of the picture's width. */
const RELIEF = 0.01;
/** Compression tints a grey picture a little. */
const GREY_TOLERANCE = 16;

/** One channel of a picture. */
export interface Channel {
  pixels: Pixels;
  channel: number;
}

export const ALPHA = 3;

/** Offsets in a PNG's header, and the bit of its colour type that stands for alpha. */
const PNG = { width: 16, height: 20, colorType: 25, hasAlpha: 4 };

const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
const isPng = (file: Buffer): boolean => file.length > PNG.colorType && file.toString("latin1", 0, 4) === "\x89PNG";

/** How many pixels a file has if it is a PNG, or else zero. */
export function pngPixels(bytes: Uint8Array): number {
  const file = bufferOf(bytes);
  return isPng(file) ? file.readUInt32BE(PNG.width) * file.readUInt32BE(PNG.height) : 0;
}

/** False for the usual files without alpha, which the loader can then decode side by side. */
export function mayHaveAlpha(bytes: Uint8Array): boolean {
  const file = bufferOf(bytes);
  if (isPng(file)) {
    return (file[PNG.colorType] & PNG.hasAlpha) > 0 || file.subarray(0, file.indexOf("IDAT")).includes("tRNS");
  }
  return file.length > 0 && file.toString("hex", 0, 2) !== "ffd8" && !file.toString("latin1", 0, 2).startsWith("#?");
}

export function asBytes(pixels: Pixels, srgb: boolean): Pixels {
  if (pixels.data instanceof Uint8Array) return pixels;
  const encode = (value: number, i: number): number => 255 * (srgb && i % 4 !== ALPHA ? linearToSrgb(value) : value);
  return { ...pixels, data: new Uint8Array(new Uint8ClampedArray(pixels.data.map(encode)).buffer) };
}

export function hasAlpha({ data }: Pixels): boolean {
  for (let i = ALPHA; i < data.length; i += 4) if (data[i] < 255) return true;
  return false;
}

/** Whether it is mostly bluer than it is red or green, as the normals of a surface are and its heights are not. */
export function isNormalMap({ data }: Pixels): boolean {
  let excess = 0;
  for (let i = 0; i < data.length; i += 4) excess += data[i + 2] - (data[i] + data[i + 1]) / 2;
  return excess > GREY_TOLERANCE * data.length / 4;
}

/** A picture the size of the largest source, with each channel from its own source, or full where it has none. */
export function pack(sources: (Channel | undefined)[]): Pixels {
  const pictures = sources.flatMap((source) => source?.pixels ?? []);
  const { width, height } = pictures.reduce((a, b) => b.data.length > a.data.length ? b : a);
  const data = new Uint8Array(4 * width * height).fill(255);
  sources.forEach((source, target) => {
    if (!source) return;
    const { pixels, channel } = source;
    for (let y = 0; y < height; y++) {
      const row = pixels.width * Math.floor((y + 0.5) * pixels.height / height);
      for (let x = 0; x < width; x++) {
        const texel = row + Math.floor((x + 0.5) * pixels.width / width);
        data[4 * (y * width + x) + target] = pixels.data[4 * texel + channel];
      }
    }
  });
  return { width, height, data };
}

export function normalsFromHeights({ pixels: { width, height, data: heights }, channel }: Channel): Pixels {
  const at = (x: number, y: number): number =>
    heights[4 * ((y + height) % height * width + (x + width) % width) + channel] / 255;
  const data = new Uint8Array(4 * width * height).fill(255);
  const steepness = RELIEF * width / 2;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i += 4) {
      const right = steepness * (at(x - 1, y) - at(x + 1, y)), up = steepness * (at(x, y + 1) - at(x, y - 1));
      const scale = 127.5 / Math.sqrt(right * right + up * up + 1);
      data[i] = 128 + scale * right;
      data[i + 1] = 128 + scale * up;
      data[i + 2] = 128 + scale;
    }
  }
  return { width, height, data };
}
