import { quat, type Quaternion, RADIANS_PER_DEGREE, toQuaternion, toVec3, type Vec3, vec3 } from "../base/math.ts";

/** The rotation by `z`, then `x`, then `y` degrees about the fixed axes: roll, pitch, then yaw, as in Unity. */
export function euler(x: number, y: number, z: number): Quaternion {
  const rotation = [0, 0, 0, 1];
  quat.rotateY(rotation, rotation, y * RADIANS_PER_DEGREE);
  quat.rotateX(rotation, rotation, x * RADIANS_PER_DEGREE);
  return toQuaternion(quat.rotateZ(rotation, rotation, z * RADIANS_PER_DEGREE));
}

/** The degrees from which `euler` makes a rotation. */
export function anglesOf([x, y, z, w]: Quaternion): Vec3 {
  const pitch = Math.max(-1, Math.min(1, 2 * (w * x - y * z)));
  // Straight up or down, yaw and roll turn about one axis.
  const isLocked = Math.abs(pitch) > 1 - 1e-12;
  const yaw = isLocked
    ? Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))
    : Math.atan2(2 * (w * y + x * z), 1 - 2 * (x * x + y * y));
  const roll = isLocked ? 0 : Math.atan2(2 * (w * z + x * y), 1 - 2 * (x * x + z * z));
  return toVec3([Math.asin(pitch), yaw, roll].map((angle) => angle / RADIANS_PER_DEGREE + 0));
}

/** The rotation that takes +Z to `back`, with +Y as near `up` as can be. */
export function lookRotation(back: Vec3, up: Vec3): Quaternion {
  const z = vec3.normalize([0, 0, 0], back);
  const x = vec3.cross([0, 0, 0], vec3.normalize([0, 0, 0], up), z);
  // Looking straight along `up`, continue as a camera that rose from the front would.
  if (vec3.length(x) < 1e-9) vec3.cross(x, Math.abs(z[2]) < 0.9 ? [0, 0, z[1] < 0 ? 1 : -1] : [0, 1, 0], z);
  vec3.normalize(x, x);
  const y = vec3.cross([0, 0, 0], z, x);
  return toQuaternion(quat.fromMat3([0, 0, 0, 1], [...x, ...y, ...z]));
}
