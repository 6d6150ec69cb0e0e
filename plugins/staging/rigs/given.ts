// A frame for each camera that the job gives.
import { Camera, type CameraPath, type GivenCamera, type Lens, type Size } from "../../../plugin.ts";
import type { RigJob } from "./mod.ts";

/** The same view in a picture of another size. */
function resized(lens: Lens, [fromWidth, fromHeight]: Size, [width, height]: Size): Lens {
  if (!("fx" in lens) || (width === fromWidth && height === fromHeight)) return lens;
  const across = width / fromWidth;
  const down = height / fromHeight;
  const { fx, fy, cx, cy, skew = 0 } = lens;
  const centre = { cx: (cx + 0.5) * across - 0.5, cy: (cy + 0.5) * down - 0.5 };
  return { ...lens, ...centre, fx: fx * across, fy: fy * down, skew: skew * across };
}

export function givenPath(cameras: GivenCamera[], job: RigJob): CameraPath {
  const wanted = job.size as Size | undefined;
  return {
    moments: cameras.length,
    isGiven: true,
    size: ({ moment }) => wanted ?? cameras[moment].size,
    camera({ moment }) {
      // The job's shots share the cameras, and each has a size of its own.
      const { camera: { position, rotation, lens }, size } = cameras[moment];
      const own = size && wanted ? resized(lens, size, wanted) : lens;
      return Object.assign(new Camera({ position, rotation }), { lens: own });
    },
  };
}
