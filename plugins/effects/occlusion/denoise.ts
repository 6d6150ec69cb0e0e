// Smooths the patches' light along their surfaces, as far as its noise calls for.
import { type Neighbours, SIDES, widely } from "./neighbours.ts";
import { cosineBetween, type Patches } from "./patches.ts";
import { BRIGHTNESS, LIGHT_FLOATS, type Rough } from "./pool.ts";
import type { Samples } from "./samples.ts";

/** Each pass steps 2 to this power patches. Short steps come again at the end, to wipe out the seams of long ones. */
const LEVELS = [0, 1, 2, 3, 1, 0];
/**
 * A neighbour that differs by this many standard deviations of one sample differs for a reason. In a room a blotch shows
 * more than a blurred shadow does.
 */
const TOLERANCE = 0.6;
const ROOM_TOLERANCE = 1;
/** What is left of the variance after each level. */
const FALL = 0.5;
/** No step is longer than this part of the room before a patch, since light changes faster beside other things. */
const LONGEST_STEP = 0.2;
const LONGEST_ROOM_STEP = 0.5;
/** A variance below this part of the squared brightness does not show. */
const QUIET = 1e-5;
/** Patches whose normals have a lesser cosine share nothing. */
const ALIKE = 0.8;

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
  return closeness * Math.max(0, cosineBetween(patches.values, patch, other) - ALIKE) / (1 - ALIKE);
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
  const tolerance = TOLERANCE + roomness * (ROOM_TOLERANCE - TOLERANCE);
  const longest = LONGEST_STEP + roomness * (LONGEST_ROOM_STEP - LONGEST_STEP);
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
