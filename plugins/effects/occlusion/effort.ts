// Decides where further rays are worth their time. A product needs none. A room is lit by a few small bright things,
// which a patch's first rays mostly miss.
import type { Geometry } from "./geometry.ts";
import { widely } from "./neighbours.ts";
import { BRIGHTNESS, LIGHT_FLOATS, PART, type Rough } from "./pool.ts";
import type { Samples } from "./samples.ts";

/** A patch takes samples until their noise is this part of its light. */
const WANTED_NOISE = 0.15;
const MOST_SAMPLES = 16;
/** Light that is dimmer than this part of the sky's is not worth more samples. */
const DIM = 0.002;
/** A room whose faces point outwards seems buried. It is brighter than this, and the inside of a solid is not. */
const DIM_IF_BURIED = 0.01;
/** A patch is indoors if it is lit, sees less than this part of the sky, and has this many cells of room before it. */
const INDOOR_SKY = 0.1;
const INDOOR_CLEARANCE = 10;
/** In a room, each patch indoors pays for this many further samples. */
const SAMPLES_INDOORS = 10;
/** The parts of the patches that are indoors: at most in a hollow product, and at least in a room. */
const PRODUCT_SHARE = 0.16;
const ROOM_SHARE = 0.24;
/** Bounds the time and the memory that further samples take. */
const MOST_FURTHER_SAMPLES = 300_000;

/** How many patches are indoors, under a sky of this `level`. */
export function countIndoors({ clearances, buried }: Samples, { light, active }: Rough, level: number): number {
  let indoors = 0;
  for (let k = 0; k < active.length; k++) {
    const at = LIGHT_FLOATS * active[k];
    const least = buried[active[k]] ? DIM_IF_BURIED : DIM;
    const isSheltered = light[at + BRIGHTNESS] > least * level && light[at + PART] < INDOOR_SKY;
    if (isSheltered && clearances[active[k]] > INDOOR_CLEARANCE) indoors++;
  }
  return indoors;
}

/** The hollow of a shoe or a jug is not a room. This grows evenly from 0 to 1, so that an animation does not jump. */
export function roomnessOf(indoors: number, { active }: Rough): number {
  const share = indoors / (active.length + 1);
  return Math.min(1, Math.max(0, (share - PRODUCT_SHARE) / (ROOM_SHARE - PRODUCT_SHARE)));
}

/**
 * How many samples each patch deserves, by the light that its first one gave under a sky of this `level`. A patch with
 * any noise gets the `least`. It gives nothing if the first will do for all.
 */
export function countSamples(
  { neighbours }: Geometry,
  rough: Rough,
  level: number,
  indoors: number,
  least: number,
): Uint8Array | undefined {
  const { variances, light, active } = rough;
  const budget = Math.min(MOST_FURTHER_SAMPLES, roomnessOf(indoors, rough) * SAMPLES_INDOORS * indoors);
  if (budget === 0 && least === 1) return undefined;
  const counts = new Uint8Array(variances.length).fill(1);
  const means = widely(neighbours, active, light, BRIGHTNESS, LIGHT_FLOATS);
  const further = new Float32Array(counts.length);
  let total = 1;
  for (const patch of active) {
    const wanted = variances[patch] / (WANTED_NOISE * (means[patch] + DIM * level)) ** 2;
    further[patch] = Math.max(0, Math.min(wanted, MOST_SAMPLES) - 1) || 0;
    total += further[patch];
  }
  const afforded = Math.min(1, budget / total);
  for (const patch of active) {
    counts[patch] = Math.max(1 + Math.round(afforded * further[patch]), further[patch] > 0 ? least : 1);
  }
  return counts;
}
