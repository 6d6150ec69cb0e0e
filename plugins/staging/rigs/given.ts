// A frame for each camera that the job gives.
import { Camera, type CameraPath, type FramePlace, type GivenCamera, resizedLens, type Size } from "../../../plugin.ts";
import type { RigJob } from "./mod.ts";

/** As a job lists it. */
export function recordOf({ camera, size }: GivenCamera): object {
  const isParallel = camera.lens.type === "orthographic";
  return { ...camera.toOpenCV(size ?? [1, 1]), ...isParallel && { projection: "orthographic" }, ...size && { size } };
}

export function givenPath(cameras: GivenCamera[], job: RigJob): CameraPath {
  const wanted = job.size as Size | undefined;
  const isRig = job.frames !== undefined;
  const chosen = ({ moment, view }: FramePlace): GivenCamera => cameras[isRig ? view : moment];
  return {
    moments: isRig ? undefined : cameras.length,
    isGiven: true,
    size: (place) => wanted ?? chosen(place).size,
    camera(place) {
      // The job's shots share the cameras, and each has a size of its own.
      const { camera: { position, rotation, lens }, size } = chosen(place);
      const own = size && wanted ? resizedLens(lens, size, wanted) : lens;
      return Object.assign(new Camera({ position, rotation }), { lens: own });
    },
  };
}
