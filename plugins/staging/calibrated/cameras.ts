// The cameras of a rig, as a job holds them.
import { Camera, type Lens, type OpenCvCamera, type Size } from "../../../plugin.ts";

/** Without a K it has the job's lens. R and t lead from the rig's own OpenCV axes to the camera's. */
export interface RigCamera extends Partial<OpenCvCamera> {
  name: string;
  size?: Size;
}

export const UNTURNED = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

export function lensOf({ K, dist, projection }: Partial<OpenCvCamera>): Lens | undefined {
  return K && Camera.fromOpenCV({ K, dist, projection, R: UNTURNED, t: [0, 0, 0] }).lens;
}

/** It stands where it does in a rig that looks along -Z from the origin. */
export function offsetOf({ R = UNTURNED, t = [0, 0, 0] }: RigCamera, scale = 1): Camera {
  const fromNode = R.map(([x, y, z]) => [x, -y, -z]);
  return Camera.fromOpenCV({ K: UNTURNED, R: fromNode, t: t.map((length) => scale * length) });
}
