// Cameras as computer vision writes them: x right, y down, z forwards, and pixel = K (R X + t).
import { checkArgument } from "../base/errors.ts";
import { finiteNumbers, quat, type Quaternion, type Size, type Vec3, vec3 } from "../base/math.ts";
import { quote } from "../base/names.ts";
import type { Lens } from "../data/view.ts";
import { intrinsicsOf, viewMatrixOf } from "../data/viewpoint.ts";

/** A camera in OpenCV's terms. Matrices are lists of rows, and (0, 0) is the centre of the top left pixel. */
export interface OpenCvCamera {
  /** The 3 by 3 intrinsics, in pixels. */
  K: readonly (readonly number[])[];
  /** The 3 by 3 rotation from the world to the camera. */
  R: readonly (readonly number[])[];
  /** The translation from the world to the camera. */
  t: readonly number[];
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

/** A picture without the distortion that its calibration has would be wrong by many pixels. */
export function checkUndistorted(record: object): void {
  const isSet = (value: unknown): boolean =>
    value instanceof Object ? Object.values(value).some(isSet) : typeof value === "number" && value !== 0;
  const [name] = Object.entries(record).find(([key, value]) => DISTORTION.test(key) && isSet(value)) ?? [];
  checkArgument(
    !name,
    `${quote(name)} is a lens's distortion, which is not drawn. Give the undistorted camera, without it.`,
  );
}

export function fromOpenCv(camera: OpenCvCamera): { position: Vec3; rotation: Quaternion; lens: Lens } {
  checkUndistorted(camera);
  const { K, R, t } = camera;
  const [[fx, skew, cx], [zero, fy, cy], last] = rows("K", K);
  checkArgument(
    zero === 0 && String(last) === "0,0,1",
    "K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], row by row",
  );
  const axes = rows("R", R);
  const proper = vec3.distance(vec3.cross([0, 0, 0], axes[0], axes[1]), axes[2]) < ROTATION_TOLERANCE &&
    axes.every((axis) => Math.abs(vec3.length(axis) - 1) < ROTATION_TOLERANCE);
  checkArgument(proper, "R must be a rotation: orthonormal, and with no mirroring");
  const offset = finiteNumbers("t", Array.isArray(t) ? t.flat() : t, 3);
  return {
    position: [0, 1, 2].map((i) => -axes.reduce((sum, axis, row) => sum + axis[i] * offset[row], 0)) as never,
    rotation: quat.fromMat3(
      [0, 0, 0, 1],
      axes.flatMap((axis, row) => axis.map((value) => AXIS_SIGNS[row] * value)),
    ) as never,
    lens: { type: "pinhole", fx, fy, cx, cy, skew },
  };
}

export function toOpenCv(worldMatrix: readonly number[], lens: Lens, size: Size): OpenCvCamera {
  const { fx, fy, cx, cy, skew } = intrinsicsOf(lens, size);
  const view = viewMatrixOf(worldMatrix);
  // Adding 0 turns -0 into 0.
  const entry = (row: number, column: number): number => AXIS_SIGNS[row] * view[4 * column + row] + 0;
  return {
    K: [[fx, skew, cx], [0, fy, cy], [0, 0, 1]],
    R: [0, 1, 2].map((row) => [0, 1, 2].map((column) => entry(row, column))),
    t: [0, 1, 2].map((row) => entry(row, 3)),
  };
}
