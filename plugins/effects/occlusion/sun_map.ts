// Draws the scene's depths as the sun sees them.
import {
  boundsOf,
  Box,
  createViewpoint,
  type Gpu,
  type GpuTexture,
  identity,
  type Matrix,
  multiply,
  type PassContext,
} from "../../../plugin.ts";
import { SUN_CASTERS } from "./selections.ts";
import type { Sun } from "./sky.ts";

/** From clip space to a map's coordinates. */
const TO_MAP = [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1];

export interface SunMap {
  /** The caller disposes of it. */
  depths: GpuTexture;
  /** From the world. */
  matrix: Matrix;
  /** The side of a texel in the world. */
  texel: number;
}

export function drawSunMap(gpu: Gpu, { view, drawScene }: PassContext, region: Box, sun: Sun | undefined): SunMap {
  const side = sun ? Math.min(4096, Math.max(1024, 2 * Math.max(...view.size))) : 1;
  const depths = gpu.texture({ label: "sun", size: [side, side], format: "depth" });
  if (!sun) return { depths, matrix: identity(), texel: 0 };
  const up = Math.abs(sun.direction[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1];
  const camera = [0, 0, 0, 0, ...up, 0, ...sun.direction, 0, ...region.center, 1];
  const lens = { type: "orthographic", height: 1, near: 0, far: 1 } as const;
  const turned = createViewpoint(camera, lens, [1, 1]).view;
  const [x, y] = new Box().addBox(region, turned).size;
  const height = 1.02 * Math.max(x, y) || 1;
  const { min, max } = boundsOf(view.drawables, turned);
  const fitted = { ...lens, height, near: -max[2] - height, far: height - min[2] };
  const viewpoint = createViewpoint(camera, fitted, [1, 1]);
  drawScene({ ...SUN_CASTERS, depth: depths, viewpoint });
  return { depths, matrix: [TO_MAP, viewpoint.projection, viewpoint.view].reduce(multiply), texel: height / side };
}
