import { allocate, type Budget } from "./list.ts";
import { cutOutline, turn } from "./outlines.ts";

/** Writes a polygon's outline as it looks along the axis that it faces most, running anticlockwise. */
function flatten(positions: Float32Array, vertices: Uint32Array, start: number, size: number, outline: number[]): void {
  const first = 3 * vertices[start];
  let axis = 0;
  let largest = 0;
  for (let candidate = 0; candidate < 3; candidate++) {
    const u = (candidate + 1) % 3;
    const v = (candidate + 2) % 3;
    let area = 0;
    for (let i = start + 2; i < start + size; i++) {
      const a = 3 * vertices[i - 1];
      const b = 3 * vertices[i];
      area += (positions[a + u] - positions[first + u]) * (positions[b + v] - positions[first + v]) -
        (positions[a + v] - positions[first + v]) * (positions[b + u] - positions[first + u]);
    }
    if (Math.abs(area) > Math.abs(largest)) {
      axis = candidate;
      largest = area;
    }
  }
  outline.length = 2 * size;
  for (let i = 0; i < size; i++) {
    outline[2 * i] = positions[3 * vertices[start + i] + (axis + 1) % 3] * Math.sign(largest);
    outline[2 * i + 1] = positions[3 * vertices[start + i] + (axis + 2) % 3];
  }
}

/** Whether the first corner sees all the others, so that a fan from it covers the outline exactly. */
function makesFan(outline: number[]): boolean {
  for (let i = 2; i < outline.length / 2; i++) if (turn(outline, 0, i - 1, i) < 0) return false;
  return true;
}

/**
 * Cuts polygons, whose vertices follow one another in one list, into triangles that wind as they do.
 * Gives the place in that list of each triangle's corners, and the polygon that each triangle came from.
 */
export function triangulate(
  positions: Float32Array,
  vertices: Uint32Array,
  sizes: Uint32Array,
  budget: Budget,
): { corners: Uint32Array; polygons: Uint32Array } {
  const most = sizes.reduce((sum, size) => sum + Math.max(0, size - 2), 0);
  const corners = allocate(Uint32Array, 3 * most, budget);
  const polygons = allocate(Uint32Array, most, budget);
  const outline: number[] = [];
  let count = 0;
  let polygon = 0;
  let start = 0;
  const add = (a: number, b: number, c: number): void => {
    corners[3 * count] = start + a;
    corners[3 * count + 1] = start + b;
    corners[3 * count + 2] = start + c;
    polygons[count++] = polygon;
  };
  for (; polygon < sizes.length; start += sizes[polygon++]) {
    const size = sizes[polygon];
    if (size > 3) flatten(positions, vertices, start, size, outline);
    if (size <= 3 || makesFan(outline)) {
      for (let i = 2; i < size; i++) add(0, i - 1, i);
      continue;
    }
    const cut = size === 4 ? [1, 2, 3, 1, 3, 0] : cutOutline(outline);
    for (let i = 0; i < cut.length; i += 3) add(cut[i], cut[i + 1], cut[i + 2]);
  }
  return { corners: corners.subarray(0, 3 * count), polygons: polygons.subarray(0, count) };
}
