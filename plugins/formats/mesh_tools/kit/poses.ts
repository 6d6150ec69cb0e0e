// Transforms as lists of numbers, which signals can carry.
import { compose, decompose, type Matrix, quat, toQuaternion, toVec3, type Transform } from "../../../../plugin.ts";

/** A position, a quaternion and a scale, end to end. */
export type Pose = readonly number[];

/** A pose as a node holds it. */
export function transformOf(pose: Pose): Transform {
  return { position: toVec3(pose), rotation: toQuaternion(pose.slice(3)), scale: toVec3(pose.slice(7)) };
}

/** A pose's column-major matrix. */
export function matrixOf(pose: Pose): number[] {
  return compose(transformOf(pose));
}

/** The pose that is nearest to a matrix. */
export function poseOf(matrix: Matrix): Pose {
  const { position, rotation, scale } = decompose(matrix);
  return [...position, ...rotation, ...scale];
}

/** Part of the way from one pose to another, turning the short way. */
export function mixPoses(from: Pose, to: Pose, share: number): Pose {
  const mixed = from.map((value, i) => value + share * (to[i] - value));
  return mixed.toSpliced(3, 4, ...quat.slerp([0, 0, 0, 1], from.slice(3, 7), to.slice(3, 7), share));
}
