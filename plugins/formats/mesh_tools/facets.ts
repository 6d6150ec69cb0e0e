// What is known of triangles before they are shaded: their planes, and which of their corners meet.
import { allocate, type Budget } from "./list.ts";
import { type Attribute, groupBy, weld } from "./weld.ts";

export const after = (corner: number): number => corner % 3 === 2 ? corner - 2 : corner + 1;
export const before = (corner: number): number => corner % 3 === 0 ? corner + 2 : corner - 1;
export const triangleOf = (corner: number): number => corner / 3 >>> 0;

/** The dot product of the vectors at two indices. */
export function dot(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): number {
  return a[3 * i] * b[3 * j] + a[3 * i + 1] * b[3 * j + 1] + a[3 * i + 2] * b[3 * j + 2];
}

/** The triangles of a mesh, and how they meet. */
export interface Facets {
  /** With three indices for each triangle. */
  positions: Attribute;
  /** Each triangle's unit normal, which is zero if it has no area. */
  normals: Float32Array;
  /** Each triangle's. */
  areas: Float64Array;
  /** For each corner, a number that it shares with all others in the same place. */
  points: Uint32Array;
  /** The corners at point p are `members` from `starts[p]` up to `starts[p + 1]`. */
  members: Uint32Array;
  /** Where each point's corners begin in `members`. */
  starts: Uint32Array;
}

/** Each triangle's normal and area, and which corners meet at each point. */
export function facetsOf(positions: Attribute, budget: Budget): Facets {
  const { values, indices } = positions;
  const normals = allocate(Float32Array, indices.length, budget);
  const areas = allocate(Float64Array, indices.length / 3, budget);
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const ux = values[b] - values[a];
    const uy = values[b + 1] - values[a + 1];
    const uz = values[b + 2] - values[a + 2];
    const vx = values[c] - values[a];
    const vy = values[c + 1] - values[a + 1];
    const vz = values[c + 2] - values[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length === 0) continue;
    areas[i / 3] = length / 2;
    normals[i] = x / length;
    normals[i + 1] = y / length;
    normals[i + 2] = z / length;
  }
  const { ids: points, firsts } = weld([positions], budget);
  return { positions, normals, areas, points, ...groupBy(points, firsts.length, budget) };
}
