// From a camera's matrix and lens to the matrices that draw with it. No GL: any thread may use it.
import {
  identity,
  mat4,
  type Matrix,
  RADIANS_PER_DEGREE,
  type Size,
  transformPoint,
  translationOf,
  type Vec3,
  vec3,
} from "../base/math.ts";
import type { Lens, Viewpoint } from "./view.ts";

/** A pinhole camera in pixels, with (0, 0) at the centre of the top left pixel, as in OpenCV. */
export interface Intrinsics {
  /** The focal length across. */
  fx: number;
  /** The focal length down. */
  fy: number;
  /** Where the axis meets the picture. */
  cx: number;
  /** Where the axis meets the picture. */
  cy: number;
  /** Usually 0. */
  skew: number;
}

/** The focal lengths are pixels per scene unit for an orthographic lens, and per radian for an equirectangular one. */
export function intrinsicsOf(lens: Lens, [width, height]: Size): Intrinsics {
  if ("fx" in lens) return { fx: lens.fx, fy: lens.fy, cx: lens.cx, cy: lens.cy, skew: lens.skew ?? 0 };
  const centred = { cx: (width - 1) / 2, cy: (height - 1) / 2, skew: 0 };
  if (lens.type === "equirectangular") return { fx: width / (2 * Math.PI), fy: height / Math.PI, ...centred };
  const span = lens.type === "perspective" ? 2 * Math.tan(lens.fov / 2 * RADIANS_PER_DEGREE) : lens.height;
  const focal = Math.min(height, lens.aspect ? width / lens.aspect : height) / span;
  return { fx: focal, fy: focal, ...centred };
}

/** The lens that gives the same view in a picture of another size. */
export function resizedLens(lens: Lens, [fromWidth, fromHeight]: Size, [width, height]: Size): Lens {
  if (!("fx" in lens) || (width === fromWidth && height === fromHeight)) return lens;
  const across = width / fromWidth;
  const down = height / fromHeight;
  const { fx, fy, cx, cy, skew = 0 } = lens;
  const centre = { cx: (cx + 0.5) * across - 0.5, cy: (cy + 0.5) * down - 0.5 };
  return { ...lens, ...centre, fx: fx * across, fy: fy * down, skew: skew * across };
}

/** From the world to a camera's space. Any scale in the camera's matrix is ignored, as glTF says. */
export function viewMatrixOf(camera: Matrix): Matrix {
  const eye = translationOf(camera);
  const z = vec3.normalize([0, 0, 0], camera.slice(8, 11));
  const x = vec3.cross([0, 0, 0], camera.slice(4, 7), z);
  const y = vec3.cross([0, 0, 0], z, vec3.normalize(x, x));
  return mat4.transpose(identity(), [
    ...[x, y, z].flatMap((axis) => [...axis, -vec3.dot(axis, eye)]),
    0,
    0,
    0,
    1,
  ]) as number[];
}

/** The same to a camera's axes as OpenCV has them, with y down and z forwards. */
export function openCvViewOf(camera: Matrix): Matrix {
  return viewMatrixOf(camera).map((value, index) => index % 4 === 1 || index % 4 === 2 ? -value : value);
}

/** Half the height of a full-frame sensor, in metres. */
const HALF_SENSOR = 0.012;

/** The radius of a full-frame lens at an f-number, and the depth that is sharp. `focus` is a depth, or a point. */
export function thinLensOf(
  { view, projection, orthographic }: Viewpoint,
  fStop: number | undefined,
  focus: number | Vec3,
): { radius: number; focus: number } {
  const depth = typeof focus === "number" ? focus : -transformPoint(focus, view)[2];
  const radius = fStop && !orthographic ? HALF_SENSOR * projection[5] / (2 * fStop) : 0;
  return { radius, focus: depth > 0 ? depth : 1e29 };
}

/** A camera with reversed depth. `near` is needed, and so is `far` unless it is a perspective one. */
export function createViewpoint(camera: Matrix, lens: Lens & { near: number }, size: Size): Viewpoint {
  const { fx, fy, cx, cy, skew } = intrinsicsOf(lens, size);
  const [width, height] = size;
  const { near, far = Infinity } = lens;
  const orthographic = lens.type === "orthographic";
  const projection = identity();
  projection[0] = 2 * fx / width;
  projection[4] = -2 * skew / width;
  projection[5] = 2 * fy / height;
  if (orthographic) {
    projection[10] = 1 / (far - near);
    projection[14] = far / (far - near);
  } else {
    projection[8] = 1 - (2 * cx + 1) / width;
    projection[9] = (2 * cy + 1) / height - 1;
    projection[10] = near / (far - near);
    projection[11] = -1;
    projection[14] = near / (1 - near / far);
    projection[15] = 0;
  }
  return { position: translationOf(camera), view: viewMatrixOf(camera), projection, orthographic };
}
