// Exporters make a surface two-sided by listing it twice, back to back, often with another material behind. Drawn from
// both sides, the two would fight. They need not be cut into the same triangles, so they are found by their overlap.
import { after, before, dot, type Facets, triangleOf } from "./facets.ts";
import { allocate, type Budget } from "./list.ts";

/** Not quite -1, since a bent quad's two sides may be cut along different diagonals. */
export const COS_OPPOSED = -0.85;
/** The work at a point grows with the square of its corners. */
export const MOST_CORNERS = 128;

/** Positive if, seen from the front of a corner's triangle, the edge to `to` lies anticlockwise of that to `from`. */
function turn({ positions: { values, indices }, normals }: Facets, corner: number, from: number, to: number): number {
  const at = 3 * indices[corner];
  const a = 3 * indices[from];
  const b = 3 * indices[to];
  const normal = 3 * triangleOf(corner);
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    sum += normals[normal + axis] * ((values[a + u] - values[at + u]) * (values[b + v] - values[at + v]) -
      (values[a + v] - values[at + v]) * (values[b + u] - values[at + u]));
  }
  return sum;
}

/** Whether two corners at one point, whose triangles face opposite ways, cover some of the same angle. */
const overlaps = (facets: Facets, a: number, b: number): boolean =>
  turn(facets, a, after(a), after(b)) > 0 && turn(facets, a, before(b), before(a)) > 0;

/** Those of the candidates that have another candidate against their back at each corner. */
function keepBacked(facets: Facets, candidates: Uint8Array, budget: Budget): Uint8Array {
  const { normals, points, members, starts } = facets;
  const backed = allocate(Uint8Array, candidates.length, budget);
  for (let triangle = 0; triangle < backed.length; triangle++) {
    let agreed = 0;
    let crowded = 0;
    for (let corner = 3 * triangle; candidates[triangle] && corner < 3 * triangle + 3; corner++) {
      let place = starts[points[corner]];
      const end = starts[points[corner] + 1];
      // The middle of a large fan leaves it to the other corners.
      if (end - place > MOST_CORNERS) {
        crowded++;
        continue;
      }
      for (; place < end; place++) {
        const other = triangleOf(members[place]);
        const opposed = candidates[other] && dot(normals, triangle, normals, other) < COS_OPPOSED;
        if (opposed && overlaps(facets, corner, members[place])) break;
      }
      if (place === end) break;
      agreed++;
    }
    backed[triangle] = Number(agreed > 0 && agreed + crowded === 3);
  }
  return backed;
}

/** 1 for each triangle whose back is covered by others, if any is. */
export function findBacked(facets: Facets, budget: Budget): Uint8Array | undefined {
  const covered = keepBacked(facets, allocate(Uint8Array, facets.areas.length, budget).fill(1), budget);
  // A triangle that noise has turned over is covered too, but it does not cover its neighbours in return.
  const backed = covered.includes(1) ? keepBacked(facets, covered, budget) : undefined;
  return backed?.includes(1) ? backed : undefined;
}
