import type { MeshData } from "../../../plugin.ts";
import { allocate, type Budget } from "./list.ts";
import type { Piece } from "./meshes.ts";
import { normalize } from "./normals.ts";
import { boundsOf } from "./positions.ts";

const SAMPLES = 31;
/** On a surface, the fourth nearest point is about one spacing away, whether points lie in a grid or at random. */
const NEIGHBOUR = 4;
/** Discs this many spacings wide close most gaps. */
const OVERLAP = 1.7;
/** As a fraction of the cloud's diagonal, so that a few points stay points. */
const LARGEST = 0.025;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const DARKEST = [0.02, 0.03, 0.06];
const LIGHTEST = [0.52, 0.55, 0.6];

function neighbourDistance(positions: Float32Array, point: number): number {
  const [x, y, z] = positions.subarray(3 * point, 3 * point + 3);
  const nearest = new Float64Array(NEIGHBOUR).fill(Infinity);
  for (let i = 0; i < positions.length; i += 3) {
    const dx = positions[i] - x;
    const dy = positions[i + 1] - y;
    const dz = positions[i + 2] - z;
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared === 0 || squared >= nearest[NEIGHBOUR - 1]) continue;
    let place = NEIGHBOUR - 1;
    for (; place > 0 && nearest[place - 1] > squared; place--) nearest[place] = nearest[place - 1];
    nearest[place] = squared;
  }
  return Math.sqrt(nearest[NEIGHBOUR - 1]);
}

/** A diameter at which a cloud's points merge into a surface, from the median spacing round a few of them. */
export function pointSize(positions: Float32Array): number {
  const distances = Float64Array.from(
    { length: SAMPLES },
    (_, i) => neighbourDistance(positions, Math.floor(i * GOLDEN_RATIO % 1 * positions.length / 3)),
  );
  return Math.min(OVERLAP * distances.sort()[SAMPLES >> 1], LARGEST * Math.hypot(...boundsOf(positions).sizes));
}

/** Greys that lighten along the diagonal. Unlit points of one colour would show only their outline. */
function gradient(positions: Float32Array, budget: Budget): Float32Array {
  const { least, sizes } = boundsOf(positions);
  const [start, span] = [least, sizes].map(([x, y, z]) => x + y + z);
  const colors = allocate(Float32Array, positions.length, budget);
  for (let i = 0; i < positions.length; i += 3) {
    const along = span > 0 ? (positions[i] + positions[i + 1] + positions[i + 2] - start) / span : 0.5;
    for (let j = 0; j < 3; j++) colors[i + j] = DARKEST[j] + along * along * (LIGHTEST[j] - DARKEST[j]);
  }
  return colors;
}

/** A point cloud. Its normals are kept if most of them point somewhere. */
export function buildCloud(
  { positions, normals, colors }: Pick<MeshData, "positions" | "normals" | "colors">,
  budget: Budget,
): Piece {
  const lit = normals && normalize(normals) > positions.length / 6;
  const shading = lit ? { normals, colors } : { colors: colors ?? gradient(positions, budget) };
  return { part: 0, mesh: { topology: "points", positions, ...shading } };
}
