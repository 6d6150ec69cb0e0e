// Finds which patches continue each other's surface, and where a wall stands between them.
import type { Vec3 } from "../../../../plugin.ts";
import { FACET_FLOATS, type Facets } from "./facets.ts";
import { cosineBetween, NORMAL, PATCH_FLOATS, type Patches } from "./patches.ts";
import { type Tracer, unlit } from "./tracer.ts";
import { ALIKE, BROAD, FLAT, SAME_PLANE, WIDE } from "../tuning.ts";

/** A patch has a side towards -X, +X, -Y, +Y, -Z and +Z. The two along its own axis have no neighbour. */
export const SIDES = 6;

export interface Neighbours {
  /** For each side of each patch the next patch, or itself where the surface ends. */
  joined: Int32Array;
  /** Pairs of a patch and a neighbour that something stands between. */
  parted: number[];
}

/** The patch in a cell, or a step of `rise` above or below it, that best continues a patch. It is -1 if none does. */
function continuation({ values, first }: Patches, patch: number, cell: number, rise: number): number {
  const at = PATCH_FLOATS * patch;
  const nx = values[at + NORMAL];
  const ny = values[at + NORMAL + 1];
  const nz = values[at + NORMAL + 2];
  const level = nx * values[at] + ny * values[at + 1] + nz * values[at + 2];
  let best = -1;
  let least = Infinity;
  for (let layer = cell - rise; layer <= cell + rise; layer += rise) {
    for (let other = first[layer]; other < first[layer + 1]; other++) {
      const from = PATCH_FLOATS * other;
      const cosine = nx * values[from + NORMAL] + ny * values[from + NORMAL + 1] + nz * values[from + NORMAL + 2];
      const height = Math.abs(nx * values[from] + ny * values[from + 1] + nz * values[from + 2] - level);
      const misfit = height - cosine + (layer === cell ? 0 : 0.05);
      if (cosine < ALIKE || height > SAME_PLANE || misfit >= least) continue;
      // None can do much better than one in the same plane.
      if (misfit < -0.99) return other;
      best = other;
      least = misfit;
    }
  }
  return best;
}

export function findNeighbours([width, height]: Vec3, patches: Patches, tracer: Tracer): Neighbours {
  const { count, cells, axes, facings } = patches;
  const strides = [1, width, width * height];
  const joined = new Int32Array(SIDES * count);
  const parted: number[] = [];
  for (let patch = 0; patch < count; patch++) {
    const axis = axes[patch];
    const rise = strides[axis];
    const cell = cells[patch];
    const around = facings[cell - rise] | facings[cell] | facings[cell + rise];
    for (let side = 0; side < SIDES; side++) {
      joined[SIDES * patch + side] = patch;
      if (side >> 1 === axis) continue;
      const next = cell + (side & 1 ? 1 : -1) * strides[side >> 1];
      const other = continuation(patches, patch, next, rise);
      if (other < 0) continue;
      // Only a surface that faces another way can stand between them.
      const crossing = (around | facings[next - rise] | facings[next] | facings[next + rise]) & ~(3 << 2 * axis);
      if (crossing && tracer.isHidden(patch, tracer.origins, 3 * other, false)) parted.push(patch, other);
      else joined[SIDES * patch + side] = other;
    }
  }
  return { joined, parted };
}

/** How many patches follow one on a side before the surface ends or turns away, up to `BROAD`. */
function runFrom({ values }: Patches, joined: Int32Array, patch: number, side: number): number {
  let run = 0;
  for (let last = patch; run < BROAD; run++) {
    const next = joined[SIDES * last + side];
    if (next === last || cosineBetween(values, patch, next) < FLAT) break;
    last = next;
  }
  return run;
}

/** Tells the tracer which patches belong to a wall or the like, and which to small things. */
export function markBroad(patches: Patches, { joined }: Neighbours, { broad }: Tracer): void {
  for (let patch = 0; patch < patches.count; patch++) {
    for (let side = 0; side < SIDES && broad[patch]; side += 2) {
      if (side >> 1 === patches.axes[patch]) continue;
      const run = runFrom(patches, joined, patch, side);
      if (run < BROAD && run + runFrom(patches, joined, patch, side + 1) < BROAD) broad[patch] = 0;
    }
  }
}

/** A patch may run under a wall. Its light is that of its origin's side, and must not shine on the other. */
export function cutAtWalls(
  { count }: Patches,
  { owners, values }: Facets,
  { parted }: Neighbours,
  tracer: Tracer,
): void {
  const atWall = new Uint8Array(count);
  for (const patch of parted) atWall[patch] = 1;
  for (let facet = 0; facet < owners.length; facet++) {
    const patch = owners[facet];
    if (atWall[patch] && tracer.isHidden(patch, values, FACET_FLOATS * facet, true)) {
      tracer.targets[facet] = unlit(patch);
    }
  }
}

/** Value `which` of each active patch's `stride`, averaged along its surface. */
export function widely(
  { joined }: Neighbours,
  active: Int32Array,
  values: Float32Array,
  which: number,
  stride: number,
): Float32Array {
  let from = new Float32Array(values.length / stride);
  let to = new Float32Array(from.length);
  for (let i = 0; i < active.length; i++) from[active[i]] = values[stride * active[i] + which];
  for (let side = 0; side < SIDES; side += 2) {
    for (let i = 0; i < active.length; i++) {
      const patch = active[i];
      let sum = from[patch];
      for (let step = 0, before = patch, after = patch; step < WIDE; step++) {
        before = joined[SIDES * before + side];
        after = joined[SIDES * after + side + 1];
        sum += from[before] + from[after];
      }
      to[patch] = sum / (2 * WIDE + 1);
    }
    [from, to] = [to, from];
  }
  return from;
}
