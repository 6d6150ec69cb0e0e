import { checkArgument } from "../base/errors.ts";
import { RADIANS_PER_DEGREE, type Size } from "../base/math.ts";
import { WIDEST_FOV } from "../data/optics.ts";
import type { Lens } from "../data/view.ts";
import { intrinsicsOf } from "../data/viewpoint.ts";
import type { CheckedJob } from "../job/job.ts";

/** A camera's lens as the job changes it. A fisheye spans the angle from bottom to top that the plain one did. */
export function lensFor({ lens: type, distortion: dist, fov }: CheckedJob, plain: Lens, size: Size): Lens {
  if ((type ?? "pinhole") === "pinhole" && !dist?.some(Boolean)) return plain;
  checkArgument(plain.type !== "orthographic", "an orthographic camera takes no `lens` or `distortion`");
  if (plain.type === "fisheye" && type === "fisheye") return { ...plain, dist: dist ?? plain.dist };
  const { near, far } = plain;
  const intrinsics = intrinsicsOf(plain, size);
  if (type === "equirectangular") return { type, near, far };
  if (type !== "fisheye") return { type: "pinhole", ...intrinsics, dist, near, far };
  const half = fov > WIDEST_FOV ? fov / 2 * RADIANS_PER_DEGREE : Math.atan(size[1] / 2 / intrinsics.fy);
  const fy = size[1] / 2 / half;
  return { type, ...intrinsics, fx: fy * intrinsics.fx / intrinsics.fy, fy, dist, near, far };
}
