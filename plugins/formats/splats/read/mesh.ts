// The mesh that stands for a cloud: the canvas that shows it, the discs that cast its shadow, and its outline.
import { Box, type MeshData } from "../../../../plugin.ts";
import { CANVAS_VERTICES } from "../shader.ts";
import { CROWD, quantile, type Sample } from "./samples.ts";

/** In the body's radii. The near plane is set by the bounds, so they must not follow a stray to any distance. */
const FURTHEST = 30;

/** Points two deviations out from each splat. The haze of a few large ones does not count. */
function outlineOf(body: Sample[]): Float32Array {
  const largest = body.length < CROWD ? Infinity : quantile(body, 0.75, ({ scales }) => scales[2]);
  const outline = new Float32Array(18 * body.length);
  body.forEach(({ position, scales }, index) => {
    for (let side = 0, at = 18 * index; side < 6; side++, at += 3) {
      outline.set(position, at);
      outline[at + (side >> 1)] += (side & 1 ? 2 : -2) * Math.min(scales[2], largest);
    }
  });
  return outline;
}

/** `min` and `max` hold all the splats. Each sample of the body stands for `share` of them. */
export function meshFor(body: Sample[], min: number[], max: number[], share: number): MeshData {
  const outline = outlineOf(body);
  const { center, size } = Box.around(outline);
  const radius = Math.hypot(...size) / 2;
  // Blended meshes are sorted by the middle of their bounds, so that is kept at the body's.
  const reach = center.map((at, i) => Math.min(Math.max(max[i] - at, at - min[i]), FURTHEST * radius));
  const vertices = CANVAS_VERTICES + 3 * body.length;
  const positions = new Float32Array(3 * vertices);
  const discRadius = new Float32Array(vertices);
  for (let i = 0; i < 3 * CANVAS_VERTICES; i++) positions[i] = center[i % 3] + (i % 6 < 3 ? -1 : 1) * reach[i % 3];
  // Each disc hides as much light as the splats that it was drawn from, but is not much wider than the gaps.
  const widest = 4 * radius / Math.sqrt(body.length);
  body.forEach(({ position, opacity, scales }, index) => {
    for (let vertex = CANVAS_VERTICES + 3 * index, corner = 0; corner < 3; corner++, vertex++) {
      positions.set(position, 3 * vertex);
      discRadius[vertex] = Math.min(Math.sqrt(2 * share * opacity * scales[1] * scales[2]), widest);
    }
  });
  return { positions, attributes: { discRadius }, outline };
}
