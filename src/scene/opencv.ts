// Cameras as computer vision writes them: x right, y down, z forwards, and pixel = K (R X + t).
import { checkArgument } from "../base/errors.ts";
import {
  finiteNumbers,
  quat,
  type Quaternion,
  type Size,
  toQuaternion,
  toVec3,
  type Vec3,
  vec3,
} from "../base/math.ts";
import { checkChoice, quote } from "../base/names.ts";
import { COEFFICIENTS, isCurved } from "../data/optics.ts";
import type { Lens } from "../data/view.ts";
import { intrinsicsOf, openCvViewOf } from "../data/viewpoint.ts";

/** A camera in OpenCV's terms. Matrices are lists of rows, and (0, 0) is the centre of the top left pixel. */
export interface OpenCvCamera {
  /** The 3 by 3 intrinsics, in pixels. */
  K: readonly (readonly number[])[];
  /** The 3 by 3 rotation from the world to the camera. */
  R: readonly (readonly number[])[];
  /** The translation from the world to the camera. */
  t: readonly number[];
  /** `"pinhole"` by default. An equirectangular camera's K gives pixels per radian, and is not read. */
  projection?: "pinhole" | "orthographic" | "fisheye" | "equirectangular";
  /** OpenCV's k1, k2, p1, p2, k3, k4, k5 and k6, or a fisheye's k1 to k4. Those that are left out are 0. */
  dist?: readonly number[];
}

/** OpenCV's y and z are the opposite of a node's. */
const AXIS_SIGNS = [1, -1, -1];
/** Allows for a rotation that was printed with four decimals. */
const ROTATION_TOLERANCE = 1e-3;

function rows(name: string, matrix: OpenCvCamera["K"]): number[][] {
  const values = finiteNumbers(name, Array.isArray(matrix) ? matrix.flat() : matrix as never, 9);
  return [0, 3, 6].map((start) => values.slice(start, start + 3));
}

/** What calibration tools call the coefficients of a lens's distortion. */
const DISTORTION = /^(dist|D$|[kp][1-6]$|radial|tangential)/i;
const PROJECTIONS = ["pinhole", "perspective", "orthographic", "fisheye", "equirectangular"] as const;

/** A picture without the distortion that its calibration has would be wrong by many pixels. */
export function checkNoStrayDistortion(record: object): void {
  const isSet = (value: unknown): boolean =>
    value instanceof Object ? Object.values(value).some(isSet) : typeof value === "number" && value !== 0;
  const [name] =
    Object.entries(record).find(([key, value]) => key !== "dist" && DISTORTION.test(key) && isSet(value)) ??
      [];
  checkArgument(
    !name,
    `${
      quote(name)
    } looks like a lens's distortion, which is read from "dist" alone: [k1, k2, p1, p2, k3, k4, k5, k6], ` +
      'or [k1, k2, k3, k4] with "projection": "fisheye"',
  );
}

/** OpenCV's own arrays are nested, and padded with zeros for the terms that a calibration left out. */
function distortionOf({ dist }: OpenCvCamera): { dist?: number[] } {
  const all = finiteNumbers('"dist"', Array.isArray(dist) ? dist.flat() : dist ?? []);
  return all.some(Boolean) ? { dist: all.slice(0, all.findLastIndex(Boolean) + 1) } : {};
}

function lensOf(camera: OpenCvCamera): Lens {
  const projection = checkChoice("a projection", camera.projection ?? "pinhole", PROJECTIONS);
  if (projection === "equirectangular") return { type: projection };
  const [[fx, skew, cx], [zero, fy, cy], last] = rows("K", camera.K);
  checkArgument(
    zero === 0 && String(last) === "0,0,1",
    "K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], row by row",
  );
  return { type: projection === "fisheye" ? projection : "pinhole", fx, fy, cx, cy, skew, ...distortionOf(camera) };
}

export function fromOpenCv(camera: OpenCvCamera): { position: Vec3; rotation: Quaternion; lens: Lens } {
  checkNoStrayDistortion(camera);
  const { R, t } = camera;
  const lens = lensOf(camera);
  const axes = rows("R", R);
  const proper = vec3.distance(vec3.cross([0, 0, 0], axes[0], axes[1]), axes[2]) < ROTATION_TOLERANCE &&
    axes.every((axis) => Math.abs(vec3.length(axis) - 1) < ROTATION_TOLERANCE);
  checkArgument(proper, "R must be a rotation: orthonormal, and with no mirroring");
  const offset = finiteNumbers("t", Array.isArray(t) ? t.flat() : t, 3);
  return {
    position: toVec3([0, 1, 2].map((i) => -axes.reduce((sum, axis, row) => sum + axis[i] * offset[row], 0))),
    rotation: toQuaternion(quat.fromMat3(
      [0, 0, 0, 1],
      axes.flatMap((axis, row) => axis.map((value) => AXIS_SIGNS[row] * value)),
    )),
    lens,
  };
}

export function toOpenCv(worldMatrix: readonly number[], lens: Lens, size: Size): OpenCvCamera {
  const { fx, fy, cx, cy, skew } = intrinsicsOf(lens, size);
  const view = openCvViewOf(worldMatrix);
  // Adding 0 turns -0 into 0.
  const entry = (row: number, column: number): number => view[4 * column + row] + 0;
  return {
    K: [[fx, skew, cx], [0, fy, cy], [0, 0, 1]],
    R: [0, 1, 2].map((row) => [0, 1, 2].map((column) => entry(row, column))),
    t: [0, 1, 2].map((row) => entry(row, 3)),
    ...isCurved(lens) && { projection: lens.type as OpenCvCamera["projection"] },
    ...isCurved(lens) && "fx" in lens && { dist: paddedDistortion(lens.type, lens.dist) },
  };
}

/** To a length that OpenCV takes. */
function paddedDistortion(type: "pinhole" | "fisheye", dist: readonly number[] = []): number[] {
  const length = type === "fisheye" ? COEFFICIENTS.fisheye : dist.length <= 5 ? 5 : COEFFICIENTS.pinhole;
  return Array.from({ length }, (_, index) => dist[index] ?? 0);
}
