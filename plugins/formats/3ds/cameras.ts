import { type AssetNode, lookRotation, quat, RADIANS_PER_DEGREE, toQuaternion, toVec3, vec3 } from "../../../plugin.ts";
import type { Chunk } from "./chunks.ts";

/** A lens's length in millimetres times the degrees that it sees across, as 3D Studio reckons it. */
const LENS_TIMES_ANGLE = 2400;
const WIDEST_ANGLE = 175;
/** The file has no frame. This is that of 3D Studio's pictures. */
const ASPECT = 4 / 3;

/** Where it stood in the world when it was saved. Undefined if it looks nowhere. */
export function readCamera(name: string, camera: Chunk): AssetNode | undefined {
  const position = camera.vector();
  const back = toVec3(vec3.subtract([], position, camera.vector()));
  const roll = camera.float() * RADIANS_PER_DEGREE;
  const across = Math.min(LENS_TIMES_ANGLE / camera.float(), WIDEST_ANGLE) * RADIANS_PER_DEGREE;
  if (vec3.length(back) === 0 || across <= 0) return undefined;
  const fov = 2 * Math.atan(Math.tan(across / 2) / ASPECT) / RADIANS_PER_DEGREE;
  const rotation = toQuaternion(quat.rotateZ([], lookRotation(back, [0, 0, 1]), roll));
  return { name, position, rotation, camera: { name, lens: { type: "perspective", fov, aspect: ASPECT } } };
}
