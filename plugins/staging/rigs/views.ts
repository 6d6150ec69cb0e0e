// Cameras on a golden spiral, each in its own band of equal area; or on a ring, if the job gives an elevation.
import { type CameraPath, noise, RADIANS_PER_DEGREE, type RigContext } from "../../../plugin.ts";
import type { RigJob } from "./mod.ts";

const GOLDEN_TURN = (Math.sqrt(5) - 1) / 2;

export function viewsPath({ shot, framing }: RigContext, job: RigJob): CameraPath {
  if (shot.camera) return { camera: (place) => shot.camera!(place.frame, place) };
  const { seed, views: count = 1 } = job;
  const ring = job.elevation as number | undefined;
  const frame = framing();
  const distance = frame.distance();
  return {
    isSteady: true,
    camera({ views: { view } }) {
      const turns = noise(seed, -1) + (ring === undefined ? view * GOLDEN_TURN : view / count);
      const elevation = ring ?? Math.asin(1 - 2 * (view + noise(seed, view)) / count) / RADIANS_PER_DEGREE;
      return frame.orbit({ azimuth: 360 * turns, elevation }, { distance });
    },
  };
}
