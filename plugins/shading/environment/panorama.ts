import { type Pixels, srgbToLinear } from "../../../plugin.ts";
import type { Direction } from "./sphere.ts";

export const WIDTH = 1024;
export const HEIGHT = 512;
const DECODED_BYTES = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
/** Above the sun's radiance, and small enough to add up. An infinite pixel is taken as this. */
const BRIGHTEST = 1e9;

/**
 * Resamples lines of RGB to a new length, and turns the picture on its side, so that two calls resize it. A tent as
 * wide as the larger of the two pixels keeps the energy of a small sun.
 */
function resampleAndTurn(
  read: (index: number) => number,
  length: number,
  lines: number,
  channels: number,
  wanted: number,
  wraps: boolean,
): Float32Array {
  const result = new Float32Array(3 * wanted * lines);
  const radius = Math.max(1, length / wanted);
  for (let place = 0; place < wanted; place++) {
    const centre = (place + 0.5) * length / wanted - 0.5;
    const first = Math.floor(centre - radius) + 1;
    const last = Math.ceil(centre + radius) - 1;
    let total = 0;
    for (let tap = first; tap <= last; tap++) total += radius - Math.abs(tap - centre);
    for (let tap = first; tap <= last; tap++) {
      const weight = (radius - Math.abs(tap - centre)) / total;
      const source = wraps ? (tap + length) % length : Math.min(length - 1, Math.max(0, tap));
      for (let line = 0; line < lines; line++) {
        const from = channels * (line * length + source);
        const to = 3 * (place * lines + line);
        for (let channel = 0; channel < 3; channel++) result[to + channel] += weight * read(from + channel);
      }
    }
  }
  return result;
}

/** A panorama as linear RGB at a fixed size, with no negative or undefined light. */
export class Panorama {
  readonly rgb: Float32Array;

  constructor({ width, height, data }: Pixels) {
    const read = data instanceof Uint8Array
      ? (index: number): number => DECODED_BYTES[data[index]]
      : (index: number): number => data[index] > 0 ? Math.min(data[index], BRIGHTEST) : 0;
    const turned = resampleAndTurn(read, width, height, 4, WIDTH, true);
    this.rgb = resampleAndTurn((index) => turned[index], height, WIDTH, 3, HEIGHT, false);
  }

  /** Writes the light from a direction at `target[at]`. */
  sample([x, y, z]: Direction, target: Float32Array, at: number): void {
    const u = (Math.atan2(z, x) / (2 * Math.PI) + 1.5) * WIDTH - 0.5;
    const v = Math.min(HEIGHT - 1, Math.max(0, Math.acos(y) / Math.PI * HEIGHT - 0.5));
    const across = u % 1;
    const down = v % 1;
    const left = 3 * (Math.floor(u) % WIDTH);
    const right = 3 * (Math.ceil(u) % WIDTH);
    const upper = 3 * WIDTH * Math.floor(v);
    const lower = 3 * WIDTH * Math.ceil(v);
    for (let channel = 0, { rgb } = this; channel < 3; channel++) {
      const above = rgb[upper + left + channel] * (1 - across) + rgb[upper + right + channel] * across;
      const below = rgb[lower + left + channel] * (1 - across) + rgb[lower + right + channel] * across;
      target[at + channel] = above * (1 - down) + below * down;
    }
  }
}
