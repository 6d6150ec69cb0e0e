// Chooses what distances are multiplied by in a 16-bit PNG.
import type { Box } from "../base/box.ts";
import { vec3 } from "../base/math.ts";
import { DEFAULT_DEPTH_SCALE } from "../renderer/frame.ts";
import type { Camera } from "../scene/camera.ts";

const MOST_STEPS = 65535;
/** With fewer than this to the furthest point, a model would be a few terraces. */
const LEAST_STEPS = 100;

/** The usual scale where that suits all that some cameras may see of a box, or else the power of ten that does. */
export function depthScaleFor({ corners, isEmpty }: Box, cameras: Iterable<Camera>): number {
  let furthest = 0;
  for (const { worldPosition } of isEmpty ? [] : cameras) {
    furthest = Math.max(furthest, ...corners.map((corner) => vec3.distance(corner, worldPosition)));
  }
  const steps = furthest * DEFAULT_DEPTH_SCALE;
  if (steps === 0 || (steps >= LEAST_STEPS && steps <= MOST_STEPS)) return DEFAULT_DEPTH_SCALE;
  return Number(`1e${Math.floor(Math.log10(MOST_STEPS / furthest))}`);
}
