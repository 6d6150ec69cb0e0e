// Reads voxels that are colours.
import type { Voxels } from "../../../plugin.ts";
import type { Header } from "./header.ts";
import { LABEL_INTENT } from "./kind.ts";
import type { Values } from "./voxels.ts";

export interface Colors {
  /** How much there is of each voxel, from 0 to 255: its alpha, or else its brightest channel. */
  values: Values;
  /** Premultiplied, so that filtering does not mix in the colour of what is empty. Black is empty where there is no alpha. */
  colors?: Voxels;
  hasAlpha?: boolean;
}

function readRgba(bytes: Uint8Array, header: Header): Uint8ClampedArray {
  const { size, type, offset, littleEndian, channels, planar } = header;
  const count = size[0] * size[1] * size[2];
  const view = new DataView(bytes.buffer, bytes.byteOffset + offset);
  // The standard does not scale packed colours. Directions are stored as planar ones, and show by their magnitudes.
  const [slope, intercept] = planar ? [header.slope, header.intercept] : [1, 0];
  const read = (index: number): number =>
    Math.abs(slope * type.read(view, index * type.bytes, littleEndian) + intercept);
  let scale = planar ? 255 : 1;
  for (let i = 0; scale > 1 && i < count * channels; i++) if (read(i) >= 2) scale = 1;
  const rgba = new Uint8ClampedArray(4 * count);
  for (let channel = 0; channel < channels; channel++) {
    for (let i = 0; i < count; i++) {
      rgba[4 * i + channel] = scale * read(planar ? channel * count + i : i * channels + channel);
    }
  }
  return rgba;
}

/** A probabilistic atlas may pack a voxel's two likeliest labels into R and G, and their probabilities into B and A. */
function isPackedAtlas(rgba: Uint8ClampedArray, { intent, channels }: Header): boolean {
  if (intent !== LABEL_INTENT || channels !== 4) return false;
  for (let at = 0; at < rgba.length; at += 4) if (rgba[at + 3] > rgba[at + 2]) return false;
  return true;
}

export function readColors(bytes: Uint8Array, header: Header): Colors {
  const [width, height, depth] = header.size;
  const rgba = readRgba(bytes, header);
  const values = { width, height, depth, data: new Float32Array(rgba.length / 4) };
  if (isPackedAtlas(rgba, header)) return { values: { ...values, data: values.data.map((_, i) => rgba[4 * i]) } };

  // Writers that have no use for alpha fill it with 0 or 255.
  let hasAlpha = false;
  for (let at = 7; !hasAlpha && at < rgba.length; at += 4) hasAlpha = rgba[at] !== rgba[3];
  for (let at = 0; at < rgba.length; at += 4) {
    const amount = values.data[at / 4] = hasAlpha ? rgba[at + 3] : Math.max(rgba[at], rgba[at + 1], rgba[at + 2]);
    if (!hasAlpha) rgba[at + 3] = amount > 0 ? 255 : 0;
    else for (let channel = 0; channel < 3; channel++) rgba[at + channel] *= amount / 255;
  }
  return { values, colors: { width, height, depth, data: new Uint8Array(rgba.buffer) }, hasAlpha };
}
