// Finds places on a node's surface for a callout's dot.
import {
  addScaled,
  type DrawnPart,
  mat4,
  middleOf,
  Node,
  primitivesOf,
  toVec3,
  transformPoint,
  type Vec3,
  vec3,
} from "../../../../plugin.ts";
import { MOST_SPOTS } from "./layers.ts";

/** The steps of the R2 sequence (Roberts 2018, "The Unreasonable Effectiveness of Quasirandom Sequences"). */
const STEPS = [0.7548776662, 0.5698402910];
/** How far a spot is drawn towards its triangle's middle, which keeps it off the edges. */
const INSET = 0.4;
/** Stands for an area of 0. */
const TINY = 1e-30;

type Spot = () => Vec3;

const cornersOf = (numbers: Float64Array): Vec3[] => [0, 3, 6].map((at) => toVec3(numbers.subarray(at, at + 3)));

/** Twice a triangle's area. Points and lines all weigh the same, and next to nothing. */
function weightOf(c: Float64Array): number {
  const normal = vec3.cross([0, 0, 0], [c[3] - c[0], c[4] - c[1], c[5] - c[2]], [
    c[6] - c[0],
    c[7] - c[1],
    c[8] - c[2],
  ]);
  return vec3.length(normal) || TINY;
}

/** A point of a triangle. Each `turn` gives another, so that a few large faces have spots all over. */
function pointWithin([a, b, c]: Vec3[], turn: number): Vec3 {
  const shares = STEPS.map((step) => (0.5 + turn * step) % 1);
  const isBeyond = shares[0] + shares[1] > 1;
  const [toB, toC] = shares.map((share) => (1 - INSET) * (isBeyond ? 1 - share : share) + INSET / 3);
  return addScaled(addScaled(a, addScaled(b, a, -1), toB), addScaled(c, a, -1), toC);
}

/** A part to put spots on. `weight` takes its areas to those in the world. */
interface Surface {
  node: Node;
  /** In the node's own space, unless it is skinned. */
  part: DrawnPart;
  weight: number;
}

/** Also those that are hidden or scaled to nothing, since they may show later. */
function surfacesOf(node: Node): Surface[] {
  const { parts, instances, morphWeights, skin, worldMatrix } = node;
  const drawer = skin ? node : Object.assign(new Node({ instances }), { morphWeights });
  const scale = skin ? 1 : Math.cbrt(Math.abs(mat4.determinant(worldMatrix)));
  return parts.map((part) => ({ node, part: { ...part, node: drawer }, weight: scale * scale || TINY }));
}

/** `primitive` counts through the part's own. */
function spotOn({ node, part }: Surface, primitive: number, corners: Float64Array, turn: number): Spot {
  if (!node.skin) {
    const local = pointWithin(cornersOf(corners), turn);
    return () => transformPoint(local, node.worldMatrix);
  }
  // Its corners are posed again, by a stride that leads straight there.
  return () => {
    const [posed] = primitive === 0 ? primitivesOf(part, 2 ** 31) : primitivesOf(part, primitive).drop(1);
    return pointWithin(cornersOf(posed), turn);
  };
}

/** Gives where some points of its surface now are. They are spread by area, and the nearest to its middle comes first. */
export function spotsOn(node: Node): () => Vec3[] {
  const surfaces = node.walk().flatMap(surfacesOf).toArray();
  let total = 0;
  for (const { part, weight } of surfaces) {
    for (const corners of primitivesOf(part)) total += weight * weightOf(corners);
  }
  const spots: Spot[] = [];
  let passed = 0;
  for (const surface of surfaces) {
    let primitive = 0;
    for (const corners of primitivesOf(surface.part)) {
      passed += surface.weight * weightOf(corners);
      while (spots.length < MOST_SPOTS && (spots.length + 0.5) / MOST_SPOTS * total <= passed) {
        spots.push(spotOn(surface, primitive, corners, spots.length));
      }
      primitive++;
    }
  }
  const middle = middleOf([node]);
  const distances = new Map(spots.map((spot) => [spot, vec3.distance(spot(), middle)]));
  spots.sort((a, b) => distances.get(a)! - distances.get(b)!);
  return () => spots.map((spot) => spot());
}
