// The view's camera as camera.glsl reads it.
import { thinLensOf, type UniformValue, type Vec3, type View } from "../../../plugin.ts";
import type { PathSettings } from "./settings.ts";

export function cameraValues(
  { viewpoint, size, tile }: View,
  centre: Vec3,
  { fStop, focus }: PathSettings,
): Record<string, UniformValue> {
  const { position, view, projection: p, orthographic } = viewpoint;
  const uEye = position.map((value, axis) => value - centre[axis]);
  const uCameraAxes = [0, 1, 2].flatMap((axis) => [view[axis], view[axis + 4], view[axis + 8]]);
  // The projection undone, for a step across, a step up, and the picture's corner.
  const [shiftX, shiftY] = orthographic ? [-p[12], -p[13]] : [p[8], p[9]];
  const undone = (x: number, y: number): number[] => [(x - p[4] * y / p[5]) / p[0], y / p[5], 0];
  const uPixelToCamera = [...undone(2 / size[0], 0), ...undone(0, 2 / size[1]), ...undone(shiftX - 1, shiftY - 1)];
  const near = orthographic ? (p[14] - 1) / p[10] : p[14] / (1 + p[10]);
  const far = Math.min(p[14] / p[10], 1e29);
  const lens = thinLensOf(viewpoint, fStop, focus ?? centre);
  const uLens = [near, far, lens.focus, lens.radius];
  return { uCorner: [tile.x, tile.y], uEye, uCameraAxes, uPixelToCamera, uParallel: +orthographic, uLens };
}
