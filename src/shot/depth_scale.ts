// Chooses what distances are multiplied by in a 16-bit PNG.
import type { Box } from "../base/box.ts";
import { type Vec3, vec3 } from "../base/math.ts";
import { DEFAULT_DEPTH_SCALE } from "../renderer/frame.ts";
import type { Subject } from "../scene/subject.ts";

const MOST_STEPS = 65535;
/** With fewer than this to the furthest point, a model would be a few terraces. */
const LEAST_STEPS = 100;

function furthestOf({ corners, isEmpty }: Box, places: Vec3[]): number {
  let furthest = 0;
  for (const place of isEmpty ? [] : places) {
    furthest = Math.max(furthest, ...corners.map((corner) => vec3.distance(corner, place)));
  }
  return furthest;
}

/** The usual scale where that suits a distance, or else the power of ten that does. */
function scaleFor(furthest: number): number {
  const steps = furthest * DEFAULT_DEPTH_SCALE;
  if (steps === 0 || (steps >= LEAST_STEPS && steps <= MOST_STEPS)) return DEFAULT_DEPTH_SCALE;
  return Number(`1e${Math.floor(Math.log10(MOST_STEPS / furthest))}`);
}

/** Strays may come into view, so they fit too, unless they are so far off that the rest would be terraces. */
export function depthScaleFor({ box, whole }: Subject, places: Vec3[]): number {
  const furthest = furthestOf(box, places), scale = scaleFor(furthestOf(whole, places));
  return furthest * scale >= LEAST_STEPS ? scale : scaleFor(furthest);
}
