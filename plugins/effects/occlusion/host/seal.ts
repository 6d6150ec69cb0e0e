// Keeps daylight from showing at the foot of a wall.
import type { Geometry } from "./geometry.ts";
import { BRIGHTNESS, LIGHT_FLOATS } from "./pool.ts";
import type { Samples } from "./samples.ts";
import { LEAK, LEAST_CLEARANCE } from "../tuning.ts";

/**
 * A lookup beside a wall also reads the first patch in it or beyond it, so that one takes the darker side's light.
 * It changes `light` in place, and gives the patches that are still buried.
 */
export function sealWalls(
  { neighbours: { parted }, tracer: { broad } }: Geometry,
  samples: Samples,
  light: Float32Array,
): Uint8Array {
  const { buried, clearances } = samples;
  const before = new Float32Array(light.length);
  const sealed = new Uint8Array(buried.length);
  const sealedBefore = sealed.slice();
  const unknown = buried.slice();
  function seal(patch: number, other: number): void {
    const isOpen = !buried[other] && broad[other] && clearances[other] >= LEAST_CLEARANCE;
    if (!isOpen && !sealedBefore[other]) return;
    const theirs = before[LIGHT_FLOATS * other + BRIGHTNESS];
    const isLeak = buried[patch] || before[LIGHT_FLOATS * patch + BRIGHTNESS] > LEAK * theirs;
    if (!isLeak || !unknown[patch] && light[LIGHT_FLOATS * patch + BRIGHTNESS] <= theirs) return;
    for (let i = 0; i < LIGHT_FLOATS; i++) light[LIGHT_FLOATS * patch + i] = before[LIGHT_FLOATS * other + i];
    unknown[patch] = 0;
    sealed[patch] = 1;
  }
  // The second round reaches the patch that lies diagonally beyond a corner.
  for (let round = 0; round < 2; round++) {
    before.set(light);
    sealedBefore.set(sealed);
    for (let pair = 0; pair < parted.length; pair += 2) {
      seal(parted[pair], parted[pair + 1]);
      seal(parted[pair + 1], parted[pair]);
    }
  }
  return unknown;
}
