// Turns stored numbers into the textures that the shader reads.
import type { Voxels } from "../../../plugin.ts";
import type { Header } from "./header.ts";

export type Values = Voxels & { data: Float32Array };

const LOWEST_FLOAT = -3.4e38;

/** The first volume, scaled. */
export function readValues(bytes: Uint8Array, { size, type, offset, littleEndian, slope, intercept }: Header): Values {
  const [width, height, depth] = size;
  const view = new DataView(bytes.buffer, bytes.byteOffset + offset);
  const data = new Float32Array(width * height * depth);
  for (let i = 0; i < data.length; i++) data[i] = slope * type.read(view, i * type.bytes, littleEndian) + intercept;
  return { width, height, depth, data };
}

function fillPeaks(grid: Values, { width, height, depth, data }: Values, side: number, overlap: number): void {
  const { width: across, height: along, data: peaks } = grid;
  const first = (cube: number): number => Math.max(0, cube * side - overlap);
  const end = (cube: number, length: number): number => Math.min(length, (cube + 1) * side + overlap);
  for (let index = 0; index < peaks.length / 4; index++) {
    const i = index % across;
    const j = Math.floor(index / across) % along;
    const k = Math.floor(index / (across * along));
    let greatest = LOWEST_FLOAT;
    let least = -LOWEST_FLOAT;
    for (let z = first(k); z < end(k, depth); z++) {
      for (let y = first(j); y < end(j, height); y++) {
        const row = (z * height + y) * width;
        for (let at = row + first(i), stop = row + end(i, width); at < stop; at++) {
          if (data[at] > greatest && data[at] < Infinity) greatest = data[at];
          if (data[at] < least && data[at] > -Infinity) least = data[at];
        }
      }
    }
    peaks[4 * index] = greatest;
    peaks[4 * index + 1] = Math.max(greatest, -least);
  }
}

/**
 * For each cube of `side` voxels, with `overlap` more around it: its greatest value, its greatest magnitude, and two
 * zeros that fill a texel.
 */
export function peaksOf(values: Values, side: number, overlap: number): Values {
  const [width, height, depth] = [values.width, values.height, values.depth].map((length) => Math.ceil(length / side));
  // It is made apart from the hot loop: compiled with that by Maglev in V8 15.0, two results at times shared their size.
  const peaks = { width, height, depth, data: new Float32Array(4 * width * height * depth) };
  fillPeaks(peaks, values, side, overlap);
  return peaks;
}

/** Zeroes values that are not finite, since filtering would spread them. If there are any, gives a mask of the rest. */
export function takeOutHoles({ data, ...size }: Values): Voxels | undefined {
  // The shader divides by the filtered mask, and llvmpipe filters bytes with only 8 bits of precision.
  let known: Uint16Array | undefined;
  for (let i = 0; i < data.length; i++) {
    if (Number.isFinite(data[i])) continue;
    known ??= new Uint16Array(data.length).fill(0xffff);
    known[i] = data[i] = 0;
  }
  return known && { ...size, data: known };
}
