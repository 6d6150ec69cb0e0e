// A node has a position, a rotation and a scale, and USD has matrices. Their numbers are in the same order as here.
import { mat3, mat4, quat, vec3 } from "../../../gl_matrix.ts";
import { type AssetNode, identity, type Matrix } from "../../../../plugin.ts";
import { addPlaced } from "../../mesh_tools/mod.ts";

export type Pose = Required<Pick<AssetNode, "position" | "rotation" | "scale">>;

/** As the cosine between two axes. Matrices that were written with few digits are a little off too. */
const LEAST_SHEAR = 1e-4;
const PAIRS = [[0, 1], [0, 2], [1, 2]];

const axesOf = (matrix: ArrayLike<number>): number[][] =>
  [0, 4, 8].map((at) => [matrix[at], matrix[at + 1], matrix[at + 2]]);

function rotationOf(axes: number[][]): Pose["rotation"] {
  const rotation = quat.fromMat3([0, 0, 0, 1], axes.flat());
  return quat.normalize(rotation, rotation) as never;
}

export function matrixOf({ position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }: AssetNode): number[] {
  return mat4.fromRotationTranslationScale(identity(), rotation, position, scale) as number[];
}

export function isSheared(matrix: ArrayLike<number>): boolean {
  const axes = axesOf(matrix).map((axis) => vec3.normalize(axis, axis));
  return PAIRS.some(([a, b]) => Math.abs(vec3.dot(axes[a], axes[b])) > LEAST_SHEAR);
}

/** Exact unless it is sheared. Like matrices give like poses even then, so keyframes can be made of them. */
export function poseOf(matrix: ArrayLike<number>): Pose {
  const axes = axesOf(matrix), scale = axes.map((axis) => vec3.length(axis));
  if (mat3.determinant(axes.flat()) < 0) scale[0] = -scale[0];
  const longest = Math.max(...scale.map(Math.abs));
  const isFlat = scale.map((length) => Math.abs(length) <= 1e-12 * longest);
  axes.forEach((axis, i) => vec3.scale(axis, axis, isFlat[i] ? 0 : 1 / scale[i]));
  // An axis that has collapsed may point anywhere across the others.
  for (const [i, axis] of axes.entries()) {
    if (!isFlat[i]) continue;
    const [next, last] = [axes[(i + 1) % 3], axes[(i + 2) % 3]];
    const known = vec3.length(next) > 0 ? next : last;
    if (vec3.length(vec3.cross(axis, next, last)) === 0) {
      vec3.cross(axis, known, Math.abs(known[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]);
    }
    vec3.normalize(axis, axis);
  }
  return { position: [matrix[12], matrix[13], matrix[14]], rotation: rotationOf(axes), scale: scale as never };
}

/** One pose, or for a shear a parent's and a child's. */
export function posesOf(matrix: Matrix): AssetNode[] {
  if (!isSheared(matrix)) return [poseOf(matrix)];
  const nodes: AssetNode[] = [];
  const { children: _, ...outer } = nodes[addPlaced(nodes, {}, matrix)];
  return [outer, ...nodes.slice(0, -1)];
}
