// Files skin and morph a mesh's control points, each of which becomes several vertices.
import { BacklotError, type MeshData, type MorphTarget } from "../../../../plugin.ts";
import { allocate, type Budget, groupBy, NumberList, sequence, weld } from "../mod.ts";

/** The weakest beyond these are dropped. */
const MOST_INFLUENCES = 16;
const MOST_JOINTS = 65535;

/** How strongly each joint pulls each control point. */
export class Influences {
  /** How far each control point is skinned by dual quaternions, from 0 to 1. Without these, all are linear. */
  dualShares: Float32Array | undefined;
  readonly #points: NumberList<Uint32Array>;
  readonly #joints: NumberList<Uint32Array>;
  readonly #weights: NumberList<Float32Array>;
  #byPoint: ReturnType<typeof groupBy> | undefined;

  /** Points that no joint pulls follow one more joint, after the `jointCount` that the file has. */
  constructor(readonly pointCount: number, readonly jointCount: number, readonly budget: Budget) {
    if (jointCount > MOST_JOINTS) {
      throw new BacklotError("UNSUPPORTED", `a skin has ${jointCount} joints, more than ${MOST_JOINTS}`);
    }
    this.#points = new NumberList(Uint32Array, budget);
    this.#joints = new NumberList(Uint32Array, budget);
    this.#weights = new NumberList(Float32Array, budget);
  }

  /** Passes over what is out of range, as programs leave it when a mesh is edited after skinning. */
  add(point: number, joint: number, weight: number): void {
    if (!(point >= 0 && point < this.pointCount && joint >= 0 && joint < this.jointCount)) return;
    if (!(weight > 0 && Math.fround(weight) < Infinity)) return;
    this.#points.push(point);
    this.#joints.push(joint);
    this.#weights.push(weight);
  }

  /** The joints and weights of vertices that came from some points. */
  of(origins: Float32Array): Pick<MeshData, "joints" | "weights" | "dualShares"> {
    const allJoints = this.#joints.view();
    const allWeights = this.#weights.view();
    const { members, starts } = this.#byPoint ??= this.#group();
    const most = origins.reduce((most, point) => Math.max(most, starts[point + 1] - starts[point]), 1);
    const width = Math.min(most, MOST_INFLUENCES);
    const joints = allocate(Uint16Array, width * origins.length, this.budget);
    const weights = allocate(Float32Array, joints.length, this.budget);
    origins.forEach((point, vertex) => {
      const count = Math.min(width, starts[point + 1] - starts[point]);
      if (count === 0) {
        joints[width * vertex] = this.jointCount;
        weights[width * vertex] = 1;
      }
      for (let i = 0; i < count; i++) {
        joints[width * vertex + i] = allJoints[members[starts[point] + i]];
        weights[width * vertex + i] = allWeights[members[starts[point] + i]];
      }
    });
    const { dualShares } = this;
    if (!dualShares) return { joints, weights };
    this.budget.reserve(origins.byteLength);
    return { joints, weights, dualShares: origins.map((point) => dualShares[point]) };
  }

  #group(): ReturnType<typeof groupBy> {
    const { members, starts } = groupBy(this.#points.view(), this.pointCount, this.budget);
    const weights = this.#weights.view();
    for (let point = 0; point < this.pointCount; point++) {
      if (starts[point + 1] - starts[point] <= MOST_INFLUENCES) continue;
      members.subarray(starts[point], starts[point + 1]).sort((a, b) => weights[b] - weights[a]);
    }
    return { members, starts };
  }
}

/** The unit normal of each group of vertices, from the triangles round it. */
function groupNormals(positions: Float32Array, indices: ArrayLike<number>, groups: Uint32Array): Float32Array {
  const sums = new Float32Array(positions.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const area = (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      for (let corner = at; corner < at + 3; corner++) sums[3 * groups[indices[corner]] + axis] += area;
    }
  }
  for (let at = 0; at < sums.length; at += 3) {
    const length = Math.hypot(sums[at], sums[at + 1], sums[at + 2]);
    for (let i = at; i < at + 3; i++) sums[i] = sums[i] / length || 0;
  }
  return sums;
}

/** Targets from the offsets of control points. Files seldom say how normals change, so that follows from the shape. */
export function morphTargets(
  { positions, normals, indices, topology }: MeshData,
  origins: Float32Array,
  shapes: Float32Array[],
  budget: Budget,
): MorphTarget[] {
  const each = sequence(origins.length, budget);
  // Vertices that differ only in their texture coordinates keep one normal.
  const groups = normals && topology === "triangles"
    ? weld([{ values: origins, size: 1, indices: each }, { values: normals, size: 3, indices: each }], budget).ids
    : undefined;
  const before = groups && groupNormals(positions, indices!, groups);
  return shapes.map((shape) => {
    // The triangles count too, since each target goes through them all.
    budget.reserve(2 * positions.byteLength + indices!.byteLength);
    const offsets = positions.map((_, i) => shape[3 * origins[i / 3 >>> 0] + i % 3]);
    if (offsets.every((offset) => offset === 0)) return {};
    if (!groups) return { positions: offsets };
    const after = groupNormals(positions.map((value, i) => value + offsets[i]), indices!, groups);
    const turns = positions.map((_, i) => {
      const at = 3 * groups[i / 3 >>> 0] + i % 3;
      return after[at] - before![at];
    });
    return { positions: offsets, normals: turns };
  });
}
