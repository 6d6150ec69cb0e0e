// Smooths the patches' light along their surfaces, as far as its noise calls for.
import { smoothingOf } from "../rooms.ts";
import { type Neighbours, SIDES, widely } from "./neighbours.ts";
import { cosineBetween, type Patches } from "./patches.ts";
import { BRIGHTNESS, LIGHT_FLOATS, type Rough } from "./pool.ts";
import type { Samples } from "./samples.ts";
import { FALL, LEVELS, QUIET, SHARING } from "../tuning.ts";

interface Step {
  patches: Patches;
  buried: Uint8Array;
  /** The patches that it changes. */
  noisy: Int32Array;
  /** As `joined`, but as far away as the step is long. */
  reached: Int32Array;
  /** For each patch, the squared difference at which a neighbour counts for a third. */
  limits: Float32Array;
  light: Float32Array;
}

/** The neighbours that are twice as far. A surface's last patch stands for what lies beyond it. */
function doubled(joined: Int32Array, noisy: Int32Array): Int32Array {
  const further = joined.slice();
  for (let k = 0; k < noisy.length; k++) {
    const at = SIDES * noisy[k];
    for (let side = 0; side < SIDES; side++) further[at + side] = joined[SIDES * joined[at + side] + side];
  }
  return further;
}

function weightOf({ patches, buried, limits, light }: Step, patch: number, other: number): number {
  if (other === patch || buried[other] > buried[patch]) return 0;
  const difference = light[LIGHT_FLOATS * patch + BRIGHTNESS] - light[LIGHT_FLOATS * other + BRIGHTNESS];
  // A weight that fell to nothing would turn a slope into terraces.
  const closeness = limits[patch] / (limits[patch] + 2 * difference * difference);
  return closeness * Math.max(0, cosineBetween(patches.values, patch, other) - SHARING) / (1 - SHARING);
}

/** Averages each patch with the four that it reaches. */
function blur(step: Step, results: Float32Array): void {
  const { noisy, reached, light } = step;
  for (let k = 0; k < noisy.length; k++) {
    const patch = noisy[k];
    let total = 1;
    for (let i = 0; i < LIGHT_FLOATS; i++) results[LIGHT_FLOATS * k + i] = light[LIGHT_FLOATS * patch + i];
    for (let side = 0; side < SIDES; side++) {
      const other = reached[SIDES * patch + side];
      const weight = weightOf(step, patch, other);
      if (weight === 0) continue;
      for (let i = 0; i < LIGHT_FLOATS; i++) results[LIGHT_FLOATS * k + i] += weight * light[LIGHT_FLOATS * other + i];
      total += weight;
    }
    for (let i = 0; i < LIGHT_FLOATS; i++) results[LIGHT_FLOATS * k + i] /= total;
  }
  for (let k = 0; k < noisy.length; k++) {
    for (let i = 0; i < LIGHT_FLOATS; i++) light[LIGHT_FLOATS * noisy[k] + i] = results[LIGHT_FLOATS * k + i];
  }
}

/**
 * An à-trous filter that is guided by variance, as in Schied and others, 2017, "Spatiotemporal Variance-Guided
 * Filtering". It changes `light` in place.
 */
export function denoise(
  patches: Patches,
  neighbours: Neighbours,
  samples: Samples,
  { light, variances, active }: Rough,
  roomness: number,
): void {
  const { first, buried, clearances } = samples;
  const noisy = active.filter((patch) => variances[patch] > QUIET * light[LIGHT_FLOATS * patch + BRIGHTNESS] ** 2);
  const room = widely(neighbours, active, clearances, 0, 1);
  const { tolerance, longest } = smoothingOf(roomness);
  const limits = new Float32Array(patches.count);
  const results = new Float32Array(LIGHT_FLOATS * noisy.length);
  const steps = [neighbours.joined];
  while (steps.length <= Math.max(...LEVELS)) steps.push(doubled(steps.at(-1)!, noisy));
  for (const level of LEVELS) {
    const left = tolerance ** 2 * FALL ** level;
    for (let k = 0; k < noisy.length; k++) {
      const patch = noisy[k];
      const fits = Math.min(1, longest * room[patch] / (1 << level));
      const variance = left * variances[patch] / Math.sqrt(first[patch + 1] - first[patch]);
      limits[patch] = fits * fits * fits * fits * variance + 1e-36;
    }
    blur({ patches, buried, noisy, reached: steps[level], limits, light }, results);
  }
}
