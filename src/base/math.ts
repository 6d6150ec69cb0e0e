import type * as Typed from "gl-matrix";
// Its ES modules, which have no types, load in a quarter of the time of its CommonJS ones, and every thread loads them.
import * as modules from "gl-matrix/esm/index.js";
import { checkArgument } from "./errors.ts";
import { shown } from "./names.ts";

const typed = modules as unknown as typeof Typed;
/** gl-matrix's affine transforms of the plane. */
export const mat2d: typeof Typed.mat2d = typed.mat2d;
/** gl-matrix's 3×3 matrices. */
export const mat3: typeof Typed.mat3 = typed.mat3;
/** gl-matrix's 4×4 matrices. */
export const mat4: typeof Typed.mat4 = typed.mat4;
/** gl-matrix's quaternions. */
export const quat: typeof Typed.quat = typed.quat;
/** gl-matrix's vectors of three numbers. */
export const vec3: typeof Typed.vec3 = typed.vec3;
/** gl-matrix's vectors of four numbers. */
export const vec4: typeof Typed.vec4 = typed.vec4;

/** A point or direction: x, y, z. */
export type Vec3 = readonly [number, number, number];
/** A rotation as a unit quaternion: x, y, z, w. */
export type Quaternion = readonly [number, number, number, number];
/** Sixteen numbers in column-major order, as in glTF and GLSL. */
export type Matrix = readonly number[];
/** Width and height in pixels. */
export type Size = readonly [number, number];

/** What an angle in degrees is multiplied by. */
export const RADIANS_PER_DEGREE: number = Math.PI / 180;

/** The first three numbers of a list. */
export function toVec3(values: ArrayLike<number>): Vec3 {
  return [values[0], values[1], values[2]];
}

/** The first four numbers of a list. */
export function toQuaternion(values: ArrayLike<number>): Quaternion {
  return [values[0], values[1], values[2], values[3]];
}

/** `point + scale * offset`. */
export function addScaled(point: Vec3, offset: Vec3, scale: number): Vec3 {
  return [point[0] + offset[0] * scale, point[1] + offset[1] * scale, point[2] + offset[2] * scale];
}

/** A vector, turned. */
export function rotate(vector: Vec3, rotation: Quaternion): Vec3 {
  return toVec3(vec3.transformQuat([0, 0, 0], vector, rotation));
}

/** A point, moved by a matrix. */
export function transformPoint(point: ArrayLike<number>, matrix: Matrix): Vec3 {
  return toVec3(vec3.transformMat4([0, 0, 0], toVec3(point), matrix));
}

/** A new identity matrix. Plain arrays keep gl-matrix in float64; its own `create` gives float32. */
export function identity(): number[] {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
}

/** The transform that applies `b`, then `a`. */
export function multiply(a: Matrix, b: Matrix): number[] {
  return mat4.multiply(identity(), a, b) as number[];
}

/** The inverse, or the identity for a matrix that has none. */
export function invert(matrix: Matrix): number[] {
  return mat4.invert(identity(), matrix) as number[] | null ?? identity();
}

export function translationOf(matrix: Matrix): Vec3 {
  return [matrix[12], matrix[13], matrix[14]];
}

/** Whether an affine transform turns right hands into left ones, and so reverses the winding of triangles. */
export function isMirrored(m: ArrayLike<number>, at = 0): boolean {
  return m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) -
      m[at + 4] * (m[at + 1] * m[at + 10] - m[at + 2] * m[at + 9]) +
      m[at + 8] * (m[at + 1] * m[at + 6] - m[at + 2] * m[at + 5]) < 0;
}

export function sameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Copies a user's list of numbers, refusing a wrong length, NaN and infinity. */
export function finiteNumbers(what: string, values: ArrayLike<number>, length: 3): [number, number, number];
export function finiteNumbers(what: string, values: ArrayLike<number>, length?: number): number[];
export function finiteNumbers(what: string, values: ArrayLike<number>, length?: number): number[] {
  let valid = typeof values === "object" && values?.length >= 0 && (length ?? values.length) === values.length;
  const copy: number[] = Array(valid ? values.length : 0); // One that grew would keep room for sixteen more.
  for (let i = 0; valid && i < values.length; i++) valid = Number.isFinite(copy[i] = values[i]);
  if (!valid) {
    checkArgument(false, `${what} takes ${length ?? "a list of"} finite numbers, not ${shown(values)}`);
  }
  return copy;
}
