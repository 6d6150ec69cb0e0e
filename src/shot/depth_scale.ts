// Chooses what distances are multiplied by in a 16-bit PNG.
import type { Box } from "../base/box.ts";
import { type Vec3, vec3 } from "../base/math.ts";
import { DEFAULT_DEPTH_SCALE } from "../renderer/frame.ts";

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

/** The usual scale if it suits both distances, or else the greatest power of ten at which the further fits. */
function scaleFor(near: number, far: number): number {
  const suits = near * DEFAULT_DEPTH_SCALE >= LEAST_STEPS && far * DEFAULT_DEPTH_SCALE <= MOST_STEPS;
  return suits || far === 0 ? DEFAULT_DEPTH_SCALE : Number(`1e${Math.floor(Math.log10(MOST_STEPS / far))}`);
}

/** Strays and a stage may come into view, so `all` fits too, unless it is so large that the subject would be terraces. */
export function depthScaleFor(subject: Box, all: Box, places: Vec3[]): number {
  const near = furthestOf(subject, places);
  const scale = scaleFor(near, furthestOf(all, places));
  return near * scale >= LEAST_STEPS ? scale : scaleFor(near, near);
}
