// A frame for each camera that the job gives.
import { Camera, type CameraPath, type GivenCamera, resizedLens, type Size } from "../../../plugin.ts";
import type { RigJob } from "./mod.ts";

export function givenPath(cameras: GivenCamera[], job: RigJob): CameraPath {
  const wanted = job.size as Size | undefined;
  return {
    moments: cameras.length,
    isGiven: true,
    size: ({ moment }) => wanted ?? cameras[moment].size,
    camera({ moment }) {
      // The job's shots share the cameras, and each has a size of its own.
      const { camera: { position, rotation, lens }, size } = cameras[moment];
      const own = size && wanted ? resizedLens(lens, size, wanted) : lens;
      return Object.assign(new Camera({ position, rotation }), { lens: own });
    },
  };
}
