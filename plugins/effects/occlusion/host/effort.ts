// Decides where further rays are worth their time.
import { budgetOf } from "../rooms.ts";
import type { Geometry } from "./geometry.ts";
import { widely } from "./neighbours.ts";
import { BRIGHTNESS, LIGHT_FLOATS, PART, type Rough } from "./pool.ts";
import type { Samples } from "./samples.ts";
import { DIM, DIM_IF_BURIED, INDOOR_CLEARANCE, INDOOR_SKY, MOST_SAMPLES, WANTED_NOISE } from "../tuning.ts";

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
  const budget = budgetOf(indoors, active.length);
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
