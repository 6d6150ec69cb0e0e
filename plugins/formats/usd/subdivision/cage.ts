// A control mesh, and which of its faces meet at each edge.
import { allocate, type Budget, groupBy, NO_INDEX } from "../../mesh_tools/mod.ts";

export interface Cage {
  /** The corners of face f run from `starts[f]` up to `starts[f + 1]`. */
  starts: Uint32Array;
  /** The point at each corner. */
  points: Uint32Array;
  /** For how many levels the edge from each corner to the next stays sharp. */
  edgeSharpness: Float32Array;
  /** The same for each point. */
  pointSharpness: Float32Array;
}

export interface Topology {
  /** By corner: its face, its neighbours in that face, and the edge to the next. */
  faces: Uint32Array;
  next: Uint32Array;
  previous: Uint32Array;
  edges: Uint32Array;
  /** By edge: the corners that it leaves from in its two faces. A border has no second. */
  firsts: Uint32Array;
  seconds: Uint32Array;
  /** By edge. It is infinite unless exactly two faces meet there. */
  sharpness: Float32Array;
}

export function topologyOf({ starts, points, edgeSharpness, pointSharpness }: Cage, budget: Budget): Topology {
  const list = (): Uint32Array => allocate(Uint32Array, points.length, budget);
  const faces = list();
  const next = list();
  const previous = list();
  const lows = list();
  for (let face = 0; face + 1 < starts.length; face++) {
    for (let corner = starts[face]; corner < starts[face + 1]; corner++) {
      faces[corner] = face;
      next[corner] = corner + 1 < starts[face + 1] ? corner + 1 : starts[face];
      previous[next[corner]] = corner;
      lows[corner] = Math.min(points[corner], points[next[corner]]);
    }
  }

  const edges = list();
  const firsts = list();
  const seconds = list().fill(NO_INDEX);
  const sharpness = allocate(Float32Array, points.length, budget).fill(Infinity);
  /** For each point, the latest edge that has it as its higher end. */
  const latest = allocate(Uint32Array, pointSharpness.length, budget).fill(NO_INDEX);
  let count = 0;
  for (const corner of groupBy(lows, pointSharpness.length, budget).members) {
    const high = Math.max(points[corner], points[next[corner]]);
    const edge = latest[high];
    if (edge === NO_INDEX || lows[firsts[edge]] !== lows[corner]) {
      firsts[count] = corner;
      latest[high] = count++;
    } else {
      sharpness[edge] = seconds[edge] === NO_INDEX ? edgeSharpness[corner] : Infinity;
      seconds[edge] = corner;
    }
    edges[corner] = latest[high];
  }
  return { faces, next, previous, edges, firsts: firsts.subarray(0, count), seconds, sharpness };
}

/** How many times each of some numbers occurs. */
export function tally(numbers: Uint32Array, count: number, budget: Budget): Uint32Array {
  const counts = allocate(Uint32Array, count, budget);
  for (const number of numbers) counts[number]++;
  return counts;
}

/** A normal for each corner, which it shares with the corners round its point as far as the nearest sharp edges. */
export function normalsOf(
  cage: Cage,
  positions: Float32Array,
  budget: Budget,
): { values: Float32Array; indices: Int32Array } {
  const { points } = cage;
  const { next, previous, firsts, seconds, sharpness } = topologyOf(cage, budget);
  const fans = allocate(Int32Array, points.length, budget).map((_, corner) => corner);
  const fanOf = (corner: number): number => {
    while (fans[corner] !== corner) corner = fans[corner] = fans[fans[corner]];
    return corner;
  };
  firsts.forEach((first, edge) => {
    const second = seconds[edge];
    // Faces that wind in opposite ways have opposite normals.
    if (sharpness[edge] >= 1 || points[first] === points[second]) return;
    fans[fanOf(first)] = fanOf(next[second]);
    fans[fanOf(second)] = fanOf(next[first]);
  });

  const values = allocate(Float32Array, 3 * points.length, budget);
  for (let corner = 0; corner < points.length; corner++) {
    const here = 3 * points[corner];
    const ahead = 3 * points[next[corner]];
    const behind = 3 * points[previous[corner]];
    const fan = fans[corner] = fanOf(corner);
    for (let x = 0; x < 3; x++) {
      const y = (x + 1) % 3;
      const z = (x + 2) % 3;
      values[3 * fan + x] +=
        (positions[ahead + y] - positions[here + y]) * (positions[behind + z] - positions[here + z]) -
        (positions[ahead + z] - positions[here + z]) * (positions[behind + y] - positions[here + y]);
    }
  }
  return { values, indices: fans };
}
