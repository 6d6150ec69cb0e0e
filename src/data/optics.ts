// Where any lens shows a point, and what it sees at a pixel. Points are in OpenCV's axes: x right, y down, z forwards.
import type { Size, Vec3 } from "../base/math.ts";
import type { Lens } from "./view.ts";
import { type Intrinsics, intrinsicsOf } from "./viewpoint.ts";

/** How many coefficients of distortion each lens has. */
export const COEFFICIENTS = { pinhole: 8, fisheye: 4 };
/** In radians from the axis. A pinhole's picture of anything wider would be endless. */
const WIDEST = { pinhole: 1.55, fisheye: Math.PI };
const FOLD_STEPS = 1024;
const HALVINGS = 48;
const NEWTON_STEPS = 20;
/** In focal lengths. */
const CONVERGED = 1e-10;
const SLOPE_STEP = 1e-7;

/** Whether it bends straight lines, so that no matrix can stand for it. */
export function isCurved(lens: Lens): boolean {
  return lens.type === "pinhole" ? lens.dist?.some(Boolean) ?? false : !("fov" in lens || "height" in lens);
}

export class Optics {
  readonly intrinsics: Intrinsics;
  /** Always eight. */
  readonly coefficients: readonly number[];
  /** The angle from the axis, in radians, past which the distortion's polynomial folds back and shows nothing true. */
  readonly widest: number = Math.PI;
  readonly #type: Lens["type"];

  constructor(lens: Lens, size: Size) {
    this.#type = lens.type;
    this.intrinsics = intrinsicsOf(lens, size);
    const dist = "fx" in lens && lens.dist || [];
    this.coefficients = Array.from({ length: COEFFICIENTS.pinhole }, (_, index) => dist[index] ?? 0);
    if (!("fx" in lens) || !isCurved(lens)) return;
    const step = WIDEST[lens.type] / FOLD_STEPS;
    let steps = 1;
    while (steps < FOLD_STEPS && this.#radiusAt((steps + 1) * step) > this.#radiusAt(steps * step)) steps++;
    this.widest = steps * step;
  }

  /** The pixel of a point, which may lie outside the picture. Undefined where the lens cannot see. */
  project([x, y, z]: Vec3): [number, number] | undefined {
    const off = Math.hypot(x, y);
    const angle = Math.atan2(off, z);
    if (angle > this.widest) return undefined;
    if (this.#type === "orthographic") return this.#toPixel(x, y);
    if (this.#type === "equirectangular") return this.#toPixel(Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z)));
    if (this.#type !== "fisheye") return z > 0 ? this.#toPixel(...this.#distort(x / z, y / z)) : undefined;
    const scale = off > 0 ? this.#radiusAt(angle) / off : 0;
    return this.#toPixel(scale * x, scale * y);
  }

  /** The point at a pixel that has this value in the depth pass. */
  unproject(column: number, row: number, depth: number): Vec3 | undefined {
    const { fx, fy, cx, cy } = this.intrinsics;
    if (this.#type === "orthographic") return [(column - cx) / fx, (row - cy) / fy, depth];
    const ray = this.rayAt(column, row);
    const distance = ray && this.#type !== "equirectangular" ? depth / ray[2] : depth;
    return ray && [distance * ray[0], distance * ray[1], distance * ray[2]];
  }

  /** The unit vector that a pixel looks along. Undefined outside the circle that the lens fills. */
  rayAt(column: number, row: number): Vec3 | undefined {
    const { fx, fy, cx, cy, skew } = this.intrinsics;
    const y = (row - cy) / fy;
    const x = (column - cx - skew * y) / fx;
    if (this.#type === "equirectangular") return [Math.cos(y) * Math.sin(x), Math.sin(y), Math.cos(y) * Math.cos(x)];
    const radius = Math.sqrt(x * x + y * y);
    if (radius === 0) return [0, 0, 1];
    if (this.#type !== "fisheye") return this.#undistort(x, y, radius);
    if (radius > this.#radiusAt(this.widest)) return undefined;
    const angle = this.#angleAt(radius);
    const scale = Math.sin(angle) / radius;
    return [scale * x, scale * y, Math.cos(angle)];
  }

  #toPixel(x: number, y: number): [number, number] {
    const { fx, fy, cx, cy, skew } = this.intrinsics;
    return [fx * x + skew * y + cx, fy * y + cy];
  }

  /** What radial distortion multiplies by, at the square of a pinhole's radius or of a fisheye's angle. */
  #stretch(square: number): number {
    const k = this.coefficients;
    if (this.#type === "fisheye") return 1 + square * (k[0] + square * (k[1] + square * (k[2] + square * k[3])));
    return (1 + square * (k[0] + square * (k[1] + square * k[4]))) /
      (1 + square * (k[5] + square * (k[6] + square * k[7])));
  }

  /** How many focal lengths from the centre an angle shows, less any tangential distortion. */
  #radiusAt(angle: number): number {
    const ideal = this.#type === "fisheye" ? angle : Math.tan(angle);
    return ideal * this.#stretch(ideal * ideal);
  }

  /** Newton's steps, with a halving in place of any that would leave the part where the radius grows. */
  #angleAt(radius: number): number {
    let low = 0;
    let high = Math.min(this.widest, WIDEST[this.#type === "fisheye" ? "fisheye" : "pinhole"]);
    let angle = Math.min(high, this.#type === "fisheye" ? radius : Math.atan(radius));
    for (let step = 0; step < HALVINGS; step++) {
      const here = this.#radiusAt(angle);
      const error = here - radius;
      if (Math.abs(error) < CONVERGED) break;
      if (error > 0) high = angle;
      else low = angle;
      angle -= error * SLOPE_STEP / (this.#radiusAt(angle + SLOPE_STEP) - here);
      if (!(angle > low && angle < high)) angle = (low + high) / 2;
    }
    return angle;
  }

  #distort(x: number, y: number): [number, number] {
    const p1 = this.coefficients[2];
    const p2 = this.coefficients[3];
    const square = x * x + y * y;
    const stretch = this.#stretch(square);
    return [
      x * stretch + 2 * p1 * x * y + p2 * (square + 2 * x * x),
      y * stretch + p1 * (square + 2 * y * y) + 2 * p2 * x * y,
    ];
  }

  /** The radial part is undone first, which leaves Newton's method little to do. */
  #undistort(wantedX: number, wantedY: number, radius: number): Vec3 | undefined {
    const start = this.widest < Math.PI ? Math.tan(this.#angleAt(radius)) / radius : 1;
    for (let step = 0, x = start * wantedX, y = start * wantedY; step < NEWTON_STEPS; step++) {
      const [atX, atY] = this.#distort(x, y);
      const errorX = atX - wantedX;
      const errorY = atY - wantedY;
      if (Math.abs(errorX) + Math.abs(errorY) < 10 * CONVERGED) {
        const z = 1 / Math.sqrt(1 + x * x + y * y);
        return z >= Math.cos(this.widest) ? [x * z, y * z, z] : undefined;
      }
      const right = this.#distort(x + SLOPE_STEP, y);
      const below = this.#distort(x, y + SLOPE_STEP);
      const a = right[0] - atX;
      const b = below[0] - atX;
      const c = right[1] - atY;
      const d = below[1] - atY;
      const scale = SLOPE_STEP / (a * d - b * c);
      x -= scale * (d * errorX - b * errorY);
      y -= scale * (a * errorY - c * errorX);
    }
  }
}

/** In degrees. A fisheye may see more than this, but is placed as if it did not. */
export const WIDEST_FOV = 170;
