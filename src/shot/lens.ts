import { checkArgument } from "../base/errors.ts";
import { RADIANS_PER_DEGREE, type Size } from "../base/math.ts";
import { WIDEST_FOV } from "../data/optics.ts";
import type { Lens } from "../data/view.ts";
import { intrinsicsOf } from "../data/viewpoint.ts";
import type { CheckedJob } from "../job/job.ts";

function zoomed(lens: Lens, zoom: number): Lens {
  if ("fx" in lens) return { ...lens, fx: lens.fx * zoom, fy: lens.fy * zoom };
  if (lens.type === "orthographic") return { ...lens, height: lens.height / zoom };
  checkArgument(lens.type === "perspective", "a panorama takes no `zoom`");
  return { ...lens, fov: 2 * Math.atan(Math.tan(lens.fov / 2 * RADIANS_PER_DEGREE) / zoom) / RADIANS_PER_DEGREE };
}

/** A camera's lens as the job changes it. A fisheye spans the angle from bottom to top that the plain one did. */
export function lensFor({ lens: type, distortion: dist, fov, zoom = 1 }: CheckedJob, plain: Lens, size: Size): Lens {
  if (zoom !== 1) return zoomed(plain, zoom);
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
