// Carries primvars and skins from a cage to its finest level.
import { allocate, type Attribute, type Budget, NO_INDEX, weld } from "../../mesh_tools/mod.ts";
import { type Cage, tally, topologyOf } from "./cage.ts";
import { interpolate, refine, type Refinement } from "./catmull_clark.ts";

/** `size` joints and weights for each point. */
export interface Skin {
  joints: Uint16Array;
  weights: Float32Array;
  size: number;
}

/** Blending makes points follow more joints than those of the cage do. */
const FEWEST_INFLUENCES = 4;

/** The cage cut along a primvar's seams, with the points pinned that the rule of interpolation keeps linear. */
function cutAlongSeams(cage: Cage, ids: Uint32Array, firsts: Uint32Array, rule: string, budget: Budget): Cage {
  const origins = firsts.map((corner) => cage.points[corner]);
  const pointSharpness = Float32Array.from(origins, (point) => cage.pointSharpness[point]);
  const cut = { ...cage, points: ids, pointSharpness };
  if (rule === "none") return cut;
  if (rule === "all") {
    pointSharpness.fill(Infinity);
    return { ...cut, edgeSharpness: cage.edgeSharpness.map(() => Infinity) };
  }
  const faceCounts = tally(ids, firsts.length, budget);
  const regionCounts = tally(origins, cage.pointSharpness.length, budget);
  origins.forEach((point, id) => {
    const isJunction = rule !== "cornersOnly" && regionCounts[point] > 2;
    if (faceCounts[id] === 1 || isJunction) pointSharpness[id] = Infinity;
  });
  if (rule !== "boundaries") return cut;
  const topology = topologyOf(cut, budget);
  topology.firsts.forEach((corner, edge) => {
    if (topology.seconds[edge] === NO_INDEX) pointSharpness[ids[corner]] = Infinity;
  });
  return cut;
}

/** A primvar is subdivided as a mesh of its own, whose borders are its seams. Its faces come in the same order. */
export function refineAttribute(
  attribute: Attribute,
  rule: string,
  cage: Cage,
  levels: number,
  budget: Budget,
): Attribute {
  const { size } = attribute;
  const numbers = allocate(Float32Array, cage.pointSharpness.length, budget).map((_, point) => point);
  const { ids, firsts } = weld([{ values: numbers, size: 1, indices: cage.points }, attribute], budget);
  const values = allocate(Float32Array, size * firsts.length, budget)
    .map((_, i) => attribute.values[size * attribute.indices[firsts[Math.floor(i / size)]] + i % size] ?? 0);
  const refinement = refine(cutAlongSeams(cage, ids, firsts, rule, budget), levels, budget);
  return { values: interpolate(refinement, values, size, budget), size, indices: refinement.cage.points };
}

/** Each new point follows the joints that weigh most among its sources. */
export function refineSkin({ levels }: Refinement, given: Skin, budget: Budget): Skin {
  const size = Math.max(given.size, FEWEST_INFLUENCES);
  let old = given;
  for (const { oldCount, starts, sources, weights } of levels) {
    const length = size * (starts.length - 1);
    const skin = {
      joints: allocate(Uint16Array, length, budget),
      weights: allocate(Float32Array, length, budget),
      size,
    };
    for (let point = 0; point + 1 < starts.length; point++) {
      const sums = new Map<number, number>();
      for (let term = starts[point]; term < starts[point + 1]; term++) {
        const from = sources[term] < oldCount ? old : skin;
        const first = from.size * (from === old ? sources[term] : sources[term] - oldCount);
        for (let i = first; i < first + from.size; i++) {
          sums.set(from.joints[i], (sums.get(from.joints[i]) ?? 0) + weights[term] * from.weights[i]);
        }
      }
      const heaviest = [...sums].sort((a, b) => b[1] - a[1]).slice(0, size);
      const total = heaviest.reduce((sum, [, weight]) => sum + weight, 0) || 1;
      heaviest.forEach(([joint, weight], i) => {
        skin.joints[size * point + i] = joint;
        skin.weights[size * point + i] = weight / total;
      });
    }
    old = skin;
  }
  return old;
}
