// Turns what the rays gathered into a first, rough light for each patch.
import { GATHERED_FLOATS, OPEN, SEEN, VARIANCE, WEIGHT } from "./gather.ts";
import { type Neighbours, SIDES, widely } from "./neighbours.ts";
import type { Samples } from "./samples.ts";
import { brightness } from "../sky.ts";

/**
 * A patch's light is three channels to add, the part of the sky's light that arrives, and the brightness that those come
 * to. The first put right the colour of the second.
 */
export const PART = 3;
export const BRIGHTNESS = 4;
export const LIGHT_FLOATS = 5;

export interface Rough {
  light: Float32Array;
  /** Of the brightness that one sample gives, about each patch. */
  variances: Float32Array;
  /** The patches that may show. The rest are buried and black, and are often the greater part. */
  active: Int32Array;
}

/** Averages three by three patches, which between them have every set of rays. */
function average(
  { joined }: Neighbours,
  active: Int32Array,
  { first, buried }: Samples,
  gathered: Float32Array,
): Float32Array {
  let from = gathered;
  let to: Float32Array = gathered.slice();
  for (let side = 0; side < SIDES; side += 2) {
    for (let k = 0; k < active.length; k++) {
      const patch = active[k];
      const before = joined[SIDES * patch + side];
      const after = joined[SIDES * patch + side + 1];
      // A patch with more samples needs less help.
      const help = 1 / Math.sqrt(first[patch + 1] - first[patch]);
      const a = before === patch || buried[before] > buried[patch] ? 0 : help;
      const b = after === patch || buried[after] > buried[patch] ? 0 : help;
      const scale = 1 / (1 + a + b);
      for (let i = 0; i < GATHERED_FLOATS; i++) {
        const others = a * from[GATHERED_FLOATS * before + i] + b * from[GATHERED_FLOATS * after + i];
        to[GATHERED_FLOATS * patch + i] = scale * (from[GATHERED_FLOATS * patch + i] + others);
      }
    }
    [from, to] = [to, from];
  }
  return from;
}

function findActive({ joined }: Neighbours, { buried }: Samples, gathered: Float32Array, black: number): Int32Array {
  const lit = new Uint8Array(buried.length);
  for (let patch = 0, at = 0; patch < buried.length; patch++, at += GATHERED_FLOATS) {
    if (!buried[patch] || brightness(gathered, at) > black * gathered[at + WEIGHT]) lit[patch] = 1;
  }
  const active = new Int32Array(buried.length);
  let count = 0;
  for (let patch = 0; patch < buried.length; patch++) {
    // One that is black among lit ones was unlucky with its few rays.
    let around = 0;
    for (let side = 0; side < SIDES; side++) around += lit[joined[SIDES * patch + side]];
    if (lit[patch] || around >= 2) active[count++] = patch;
  }
  return active.subarray(0, count);
}

/** It uses `gathered` up. A buried patch whose brightness is below `black` is left black. */
export function pool(neighbours: Neighbours, samples: Samples, gathered: Float32Array, black: number): Rough {
  const active = findActive(neighbours, samples, gathered, black);
  const sums = average(neighbours, active, samples, gathered);
  const light = new Float32Array(LIGHT_FLOATS * samples.buried.length);
  for (let k = 0; k < active.length; k++) {
    const from = GATHERED_FLOATS * active[k];
    const to = LIGHT_FLOATS * active[k];
    const open = brightness(sums, from + OPEN);
    const part = open > 0 ? sums[from + SEEN] / open : 1;
    const scale = 1 / sums[from + WEIGHT];
    for (let i = 0; i < 3; i++) light[to + i] = scale * (sums[from + i] - part * sums[from + OPEN + i]);
    light[to + PART] = part;
    light[to + BRIGHTNESS] = scale * brightness(sums, from);
    sums[from + VARIANCE] *= scale * scale;
  }
  // A few rays may all miss a small bright thing, so the variance is judged over many.
  return { light, variances: widely(neighbours, active, sums, VARIANCE, GATHERED_FLOATS), active };
}
