// Turns stored numbers into the textures that the shader reads.
import type { Voxels } from "../../../plugin.ts";
import type { Header } from "./header.ts";
import { BRICK } from "./shader.ts";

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

/** The greatest value that filtering can give within each brick of voxels, which lets rays skip whole bricks. */
export function brickPeaks({ width, height, depth, data }: Values): Values {
  const [across, along, up] = [width, height, depth].map((side) => Math.ceil(side / BRICK));
  const first = (brick: number): number => Math.max(0, brick * BRICK - 1);
  const end = (brick: number, side: number): number => Math.min(side, (brick + 1) * BRICK + 1);
  const peaks = new Float32Array(across * along * up).map((_, index) => {
    const [i, j, k] = [index % across, Math.floor(index / across) % along, Math.floor(index / (across * along))];
    let peak = LOWEST_FLOAT;
    for (let z = first(k); z < end(k, depth); z++) {
      for (let y = first(j); y < end(j, height); y++) {
        const row = (z * height + y) * width;
        for (let at = row + first(i), stop = row + end(i, width); at < stop; at++) {
          if (data[at] > peak && data[at] < Infinity) peak = data[at];
        }
      }
    }
    return peak;
  });
  return { width: across, height: along, depth: up, data: peaks };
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
