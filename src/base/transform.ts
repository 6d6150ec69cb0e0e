// Between matrices, as files give them, and the position, rotation and scale that nodes hold.
import { identity, mat3, mat4, quat, type Quaternion, toQuaternion, toVec3, type Vec3, vec3 } from "./math.ts";

/** Scales, then rotates, then moves. */
export interface Transform {
  /** Where the origin goes. */
  position: Vec3;
  /** As a unit quaternion. */
  rotation: Quaternion;
  /** Along each axis. A mirror is a negative X. */
  scale: Vec3;
}

const AXIS_PAIRS = [[0, 1], [0, 2], [1, 2]];
/** An axis this much shorter than the longest has collapsed. */
const COLLAPSED = 1e-12;

const axesOf = (matrix: ArrayLike<number>): number[][] =>
  [0, 4, 8].map((at) => [matrix[at], matrix[at + 1], matrix[at + 2]]);

/** The column-major matrix of a transform. */
export function compose(
  { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }: Partial<Transform>,
): number[] {
  return mat4.fromRotationTranslationScale(identity(), rotation, position, scale) as number[];
}

/** Whether the cosine between any two of a matrix's axes passes a tolerance, which allows for a file's rounding. */
export function isSheared(matrix: ArrayLike<number>, tolerance: number): boolean {
  const axes = axesOf(matrix).map((axis) => vec3.normalize(axis, axis));
  return AXIS_PAIRS.some(([a, b]) => Math.abs(vec3.dot(axes[a], axes[b])) > tolerance);
}

/** Points a collapsed axis anywhere across the other two. */
function makeUpAxis(axis: number[], next: number[], last: number[]): void {
  if (vec3.length(vec3.cross(axis, next, last)) === 0) {
    const known = vec3.length(next) > 0 ? next : last;
    vec3.cross(axis, known, Math.abs(known[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]);
  }
  vec3.normalize(axis, axis);
}

/** Takes a column-major matrix apart. It is exact unless that is sheared, and even then like matrices give like results. */
export function decompose(matrix: ArrayLike<number>): Transform {
  const axes = axesOf(matrix);
  const scale = axes.map((axis) => vec3.length(axis));
  if (mat3.determinant(axes.flat()) < 0) scale[0] = -scale[0];
  const longest = Math.max(...scale.map(Math.abs));
  const hasCollapsed = scale.map((length) => Math.abs(length) <= COLLAPSED * longest);
  axes.forEach((axis, i) => vec3.scale(axis, axis, hasCollapsed[i] ? 0 : 1 / scale[i]));
  for (const [i, axis] of axes.entries()) {
    if (hasCollapsed[i]) makeUpAxis(axis, axes[(i + 1) % 3], axes[(i + 2) % 3]);
  }
  const rotation = quat.fromMat3([0, 0, 0, 1], axes.flat());
  return {
    position: [matrix[12], matrix[13], matrix[14]],
    rotation: toQuaternion(quat.normalize(rotation, rotation)),
    scale: toVec3(scale),
  };
}
