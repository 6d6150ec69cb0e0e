// Matrices as files give them, and as nodes hold them.
import { mat4, quat, vec3 } from "../../gl_matrix.ts";
import { type AssetNode, identity, type Matrix } from "../../../plugin.ts";

export const RADIANS_PER_DEGREE = Math.PI / 180;
/** The cosine between two axes above which they are not square. Files round their matrices. */
const LEAST_SHEAR = 1e-3;

/** A position, a quaternion and a scale, end to end. */
export type Pose = readonly number[];

export function placed(pose: Pose): Pick<AssetNode, "position" | "rotation" | "scale"> {
  return { position: pose.slice(0, 3), rotation: pose.slice(3, 7), scale: pose.slice(7, 10) } as never;
}

export function matrixOf(pose: Pose): number[] {
  const { position, rotation, scale } = placed(pose);
  return mat4.fromRotationTranslationScale(identity(), rotation!, position!, scale!) as number[];
}

const columnsOf = (matrix: Matrix): number[][] => [0, 4, 8].map((start) => matrix.slice(start, start + 3));

/** The nearest pose. A mirror goes into X. */
export function poseOf(matrix: Matrix): Pose {
  const axes = columnsOf(matrix);
  const scale = axes.map((axis) => vec3.length(axis));
  if (mat4.determinant(matrix) < 0) scale[0] *= -1;
  axes.forEach((axis, i) => vec3.scale(axis, axis, scale[i] && 1 / scale[i]));
  axes.forEach((axis, i) => scale[i] || vec3.cross(axis, axes[(i + 1) % 3], axes[(i + 2) % 3]));
  const rotation = quat.fromMat3([0, 0, 0, 1], [...axes[0], ...axes[1], ...axes[2]]);
  return [matrix[12], matrix[13], matrix[14], ...quat.normalize(rotation, rotation), ...scale];
}

const AXIS_PAIRS = [[0, 1], [0, 2], [1, 2]];

export function isSheared(matrix: Matrix): boolean {
  const axes = columnsOf(matrix).map((axis) => vec3.normalize(axis, axis));
  return AXIS_PAIRS.some(([a, b]) => Math.abs(vec3.dot(axes[a], axes[b])) > LEAST_SHEAR);
}

/** Part of the way from one pose to another, turning the short way. */
export function mixPoses(from: Pose, to: Pose, share: number): Pose {
  const mixed = from.map((value, i) => value + share * (to[i] - value));
  return mixed.toSpliced(3, 4, ...quat.slerp([0, 0, 0, 1], from.slice(3, 7), to.slice(3, 7), share));
}
