import type * as Typed from "gl-matrix";
// Its ES modules, which have no types, load in a quarter of the time of its CommonJS ones, and every thread loads them.
import * as modules from "gl-matrix/esm/index.js";
import { checkArgument } from "./errors.ts";
import { shown } from "./names.ts";

export const { mat3, mat4, quat, vec3 } = modules as unknown as typeof Typed;

/** A point or direction: x, y, z. */
export type Vec3 = readonly [number, number, number];
/** A rotation as a unit quaternion: x, y, z, w. */
export type Quaternion = readonly [number, number, number, number];
/** Sixteen numbers in column-major order, as in glTF and GLSL. */
export type Matrix = readonly number[];
/** Width and height in pixels. */
export type Size = readonly [number, number];

export const RADIANS_PER_DEGREE = Math.PI / 180;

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
export function finiteNumbers(what: string, values: ArrayLike<number>, length?: number): number[] {
  let valid = typeof values === "object" && values?.length >= 0 && (length ?? values.length) === values.length;
  const copy: number[] = Array(valid ? values.length : 0); // One that grew would keep room for sixteen more.
  for (let i = 0; valid && i < values.length; i++) valid = Number.isFinite(copy[i] = values[i]);
  if (!valid) {
    checkArgument(false, `${what} takes ${length ?? "a list of"} finite numbers, not ${shown(values)}`);
  }
  return copy;
}
