// Skinning by dual quaternions, as src/stages/render/glsl/dual_skin.glsl does it on the device.
import { isMirrored, mat3, type Matrix, quat, vec3, vec4 } from "../base/math.ts";

/** A joint's transform as a stretch, and then a dual quaternion. */
interface Screw {
  stretch: number[];
  real: number[];
  dual: number[];
}

const screws = new WeakMap<Matrix, Screw>();

function screwOf(matrix: Matrix): Screw {
  const sign = isMirrored(matrix) ? -1 : 1;
  const axes = [0, 4, 8].flatMap((at) => [...vec3.normalize([], matrix.slice(at, at + 3))]);
  const real = [...quat.normalize([], quat.fromMat3([], axes.map((value) => sign * value)))];
  const unturn = mat3.transpose([], mat3.fromQuat([], real));
  return {
    stretch: [...mat3.multiply([], unturn, mat3.fromMat4([], matrix))],
    real,
    dual: [...quat.multiply([], [matrix[12] / 2, matrix[13] / 2, matrix[14] / 2, 0], real)],
  };
}

/** Where some joints together put a point. Their weights sum to one. */
export function dualSkinned(point: number[], influences: [joint: Matrix, weight: number][]): number[] {
  const stretched = [0, 0, 0];
  const real = [0, 0, 0, 0];
  const dual = [0, 0, 0, 0];
  for (const [joint, weight] of influences) {
    const screw = screws.getOrInsertComputed(joint, screwOf);
    const signed = vec4.dot(screw.real, real) < 0 ? -weight : weight;
    vec3.scaleAndAdd(stretched, stretched, vec3.transformMat3([], point, screw.stretch), weight);
    vec4.scaleAndAdd(real, real, screw.real, signed);
    vec4.scaleAndAdd(dual, dual, screw.dual, signed);
  }
  const halfMove = quat.multiply([], dual, quat.invert([], real));
  vec3.transformQuat(stretched, stretched, quat.normalize([], real));
  vec3.scaleAndAdd(stretched, stretched, halfMove, 2);
  return stretched;
}
