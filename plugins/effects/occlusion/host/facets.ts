// Keeps one surfel for each voxel and each way that a surface in it faces. Rays meet these, and not the voxels' boxes,
// which would thicken everything and close the gaps in a heap.
import { BITS_SET, type Patches } from "./patches.ts";
import { BLOCKS, FRONT, STEPS, SURFEL_BYTES, VOXELS } from "../survey.ts";

/** A facet is its place in voxels, and its normal. */
export const FACET_FLOATS = 6;

export interface Facets {
  values: Float32Array;
  /** The patch that each belongs to. */
  owners: Int32Array;
  /** Whether each is on the front of a face. */
  fronts: Uint8Array;
  /** For each cell, a bit for each of its voxels that has facets. */
  solid: Uint8Array;
  /** For each cell, how many solid voxels come before it. */
  voxelsBefore: Int32Array;
  /** For each solid voxel its first facet, and at the end their count. */
  first: Int32Array;
}

const VOXEL_STEPS = STEPS / VOXELS;

/** The place of a bit among those that are set. */
export const rankOf = (bits: number, bit: number): number => BITS_SET[bits & (1 << bit) - 1];

function runningCounts(masks: Uint8Array): Int32Array {
  const before = new Int32Array(masks.length + 1);
  for (let i = 0; i < masks.length; i++) before[i + 1] = before[i] + BITS_SET[masks[i]];
  return before;
}

/** Surfels come in no fixed order, so a tie is settled by their places and normals. */
function comesFirst(longs: Int32Array, one: number, other: number): boolean {
  for (let i = 0; i < 3; i++) {
    if (longs[4 * one + i] !== longs[4 * other + i]) return longs[4 * one + i] < longs[4 * other + i];
  }
  return false;
}

export function facetsOf({ cells, axes, first: firstPatch, owners }: Patches, surfels: Uint8Array): Facets {
  const longs = new Int32Array(surfels.buffer, surfels.byteOffset, surfels.length / 4);
  const words = new Uint16Array(surfels.buffer, surfels.byteOffset, surfels.length / 2);
  const signed = new Int8Array(surfels.buffer, surfels.byteOffset, surfels.length);
  const blockers = new Int32Array(owners.length);
  const corners = new Uint8Array(owners.length);
  const solid = new Uint8Array(firstPatch.length - 1);
  let count = 0;
  for (let i = 0; i < owners.length; i++) {
    if (!(words[8 * i + 3] & BLOCKS)) continue;
    blockers[count++] = i;
    for (let axis = 0; axis < 3; axis++) corners[i] |= (words[8 * i + axis] / VOXEL_STEPS & 1) << axis;
    solid[cells[owners[i]]] |= 1 << corners[i];
  }
  const voxelsBefore = runningCounts(solid);

  // A bit for each patch of its cell that a voxel has a part of.
  const shares = new Uint8Array(voxelsBefore[solid.length]);
  const keys = new Int32Array(count);
  for (let k = 0; k < count; k++) {
    const patch = owners[blockers[k]];
    const cell = cells[patch];
    const voxel = voxelsBefore[cell] + rankOf(solid[cell], corners[blockers[k]]);
    shares[voxel] |= 1 << patch - firstPatch[cell];
    keys[k] = voxel << 3 | patch - firstPatch[cell];
  }
  const first = runningCounts(shares);

  // The outermost is the one that shows.
  const chosen = new Int32Array(first[shares.length]).fill(-1);
  for (let k = 0; k < count; k++) {
    const i = blockers[k];
    const facet = first[keys[k] >> 3] + rankOf(shares[keys[k] >> 3], keys[k] & 7);
    const rival = chosen[facet];
    const axis = axes[owners[i]];
    const lead = rival < 0 ? 1 : (words[8 * i + axis] - words[8 * rival + axis]) * signed[SURFEL_BYTES * i + 8 + axis];
    if (lead > 0 || lead === 0 && comesFirst(longs, i, rival)) chosen[facet] = i;
  }

  const values = new Float32Array(FACET_FLOATS * chosen.length);
  const fronts = new Uint8Array(chosen.length);
  const facetOwners = new Int32Array(chosen.length);
  for (let facet = 0; facet < chosen.length; facet++) {
    fronts[facet] = words[8 * chosen[facet] + 3] & FRONT;
    facetOwners[facet] = owners[chosen[facet]];
    for (let axis = 0; axis < 3; axis++) {
      values[FACET_FLOATS * facet + axis] = (words[8 * chosen[facet] + axis] + 0.5) / VOXEL_STEPS;
      values[FACET_FLOATS * facet + 3 + axis] = signed[SURFEL_BYTES * chosen[facet] + 8 + axis] / 127;
    }
  }
  return { values, owners: facetOwners, fronts, solid, voxelsBefore, first };
}
