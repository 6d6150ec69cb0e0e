// Rays through the facets. Lengths here are in voxels: a cell is two a side, and a block four.
import type { Vec3 } from "../../../../plugin.ts";
import { emptyCubes } from "./empty_cubes.ts";
import { FACET_FLOATS, type Facets, rankOf } from "./facets.ts";
import { NORMAL, PATCH_FLOATS, type Patches } from "./patches.ts";
import { VOXELS } from "../survey.ts";
import { BEHIND, LIFT, NUDGE, SEALING_REACH, SKIN, TIGHT_REACH } from "../tuning.ts";

/** What a ray meets when it leaves the scene. */
export const SKY = -1;
/** Codes a patch that a ray met on a side whose light is unknown, and decodes it again. */
export const unlit = (patch: number): number => -3 - patch;

/** Where each patch's rays start: above its middle, and clear of all its facets. */
function originsOf({ count, values }: Patches, facets: Facets): Float32Array {
  const heights = new Float32Array(count);
  for (let facet = 0; facet < facets.owners.length; facet++) {
    const patch = facets.owners[facet];
    let height = 0;
    for (let axis = 0, at = PATCH_FLOATS * patch; axis < 3; axis++, at++) {
      height += (facets.values[FACET_FLOATS * facet + axis] - VOXELS * values[at]) * values[at + NORMAL];
    }
    if (height > heights[patch]) heights[patch] = height;
  }
  const origins = new Float32Array(3 * count);
  for (let patch = 0; patch < count; patch++) {
    for (let axis = 0, at = PATCH_FLOATS * patch; axis < 3; axis++, at++) {
      origins[3 * patch + axis] = VOXELS * values[at] + (heights[patch] + LIFT) * values[at + NORMAL];
    }
  }
  return origins;
}

export class Tracer {
  /** For each patch, where its rays start. */
  readonly origins: Float32Array;
  /** For each facet, what a ray that meets its front is told. */
  readonly targets: Int32Array;
  /** For each patch, whether it is part of a broad surface. All are taken to be until that is known. */
  readonly broad: Uint8Array;
  /** Whether the last ray met the back of a face, as it does from inside a solid. */
  metBack = false;
  /** About how far the last ray went before it met something. */
  readonly travelled = new Float32Array(1);
  readonly #fronts: Uint8Array;
  readonly #size: Vec3;
  readonly #blocks: number[];
  readonly #patches: Float32Array;
  readonly #facets: Facets;
  readonly #cubes: Uint8Array;
  /** The direction and the length of a ray between two points. */
  readonly #segment = new Float32Array(4);

  constructor(size: Vec3, patches: Patches, facets: Facets) {
    this.#size = size;
    this.#patches = patches.values;
    this.#facets = facets;
    this.#fronts = patches.fronts;
    this.origins = originsOf(patches, facets);
    // The light of a patch that has both is that of its front.
    this.targets = facets.owners.map((patch, facet) =>
      facets.fronts[facet] < patches.fronts[patch] ? unlit(patch) : patch
    );
    this.broad = new Uint8Array(patches.count).fill(1);
    const [across, up, deep] = this.#blocks = size.map((cells) => cells + 1 >> 1);
    const filled = new Uint8Array(across * up * deep);
    const { values } = facets;
    for (let at = 0; at < values.length; at += FACET_FLOATS) {
      filled[(values[at] >> 2) + across * ((values[at + 1] >> 2) + up * (values[at + 2] >> 2))] = 1;
    }
    this.#cubes = emptyCubes(filled, this.#blocks);
  }

  /** Whether anything stands between a patch's origin and the point at `at`, which is lifted if it is `onSurface`. */
  isHidden(patch: number, points: Float32Array, at: number, onSurface: boolean): boolean {
    const segment = this.#segment;
    for (let axis = 0; axis < 3; axis++) {
      const lift = onSurface ? LIFT * this.#patches[PATCH_FLOATS * patch + NORMAL + axis] : 0;
      segment[axis] = points[at + axis] + lift - this.origins[3 * patch + axis];
    }
    segment[3] = Math.sqrt(segment[0] ** 2 + segment[1] ** 2 + segment[2] ** 2) + NUDGE;
    for (let axis = 0; axis < 3; axis++) segment[axis] /= segment[3];
    return this.trace(patch, segment, 0, true) !== SKY;
  }

  /**
   * The patch that a ray from a patch meets, `unlit` of it, or `SKY`. The direction is at `at`, and is followed by a
   * length if the ray `ends`. Numbers come in arrays, since V8 would box each one for a call.
   */
  trace(patch: number, directions: Float32Array, at: number, ends: boolean): number {
    const { solid, voxelsBefore, first, values, owners, fronts } = this.#facets;
    const cubes = this.#cubes;
    const across = this.#blocks[0];
    const up = this.#blocks[1];
    const width = this.#size[0];
    const height = this.#size[1];
    const depth = this.#size[2];
    const dx = directions[at];
    const dy = directions[at + 1];
    const dz = directions[at + 2];
    const nx = this.#patches[PATCH_FLOATS * patch + NORMAL];
    const ny = this.#patches[PATCH_FLOATS * patch + NORMAL + 1];
    const nz = this.#patches[PATCH_FLOATS * patch + NORMAL + 2];
    const x = this.origins[3 * patch];
    const y = this.origins[3 * patch + 1];
    const z = this.origins[3 * patch + 2];
    const perX = 1 / (dx || 1e-12);
    const perY = 1 / (dy || 1e-12);
    const perZ = 1 / (dz || 1e-12);
    const sideX = dx < 0 ? 0 : 1;
    const sideY = dy < 0 ? 0 : 1;
    const sideZ = dz < 0 ? 0 : 1;
    const octant = (sideX + 2 * sideY + 4 * sideZ) * (cubes.length >> 3);
    const end = ends ? directions[at + 3] : Math.min(
      (2 * width * sideX - x) * perX,
      (2 * height * sideY - y) * perY,
      (2 * depth * sideZ - z) * perZ,
    ) - NUDGE;
    // No light may get into a solid, or its inside would cost as much as its outside.
    const isInside = this.#fronts[patch] === 0;
    this.metBack = false;
    for (let t = 0; t < end;) {
      const i = x + t * dx | 0;
      const j = y + t * dy | 0;
      const k = z + t * dz | 0;
      const cube = cubes[octant + (i >> 2) + across * ((j >> 2) + up * (k >> 2))];
      let exitX;
      let exitY;
      let exitZ;
      if (cube > 0) {
        exitX = 4 * ((i >> 2) + (sideX ? cube : 1 - cube));
        exitY = 4 * ((j >> 2) + (sideY ? cube : 1 - cube));
        exitZ = 4 * ((k >> 2) + (sideZ ? cube : 1 - cube));
      } else {
        const cell = (i >> 1) + width * ((j >> 1) + height * (k >> 1));
        const bits = solid[cell];
        const corner = i & 1 | (j & 1) << 1 | (k & 1) << 2;
        if (bits >> corner & 1) {
          const voxel = voxelsBefore[cell] + rankOf(bits, corner);
          let met = SKY;
          let nearest = end;
          for (let facet = first[voxel], last = first[voxel + 1]; facet < last; facet++) {
            const from = FACET_FLOATS * facet;
            const toX = values[from] - x;
            const toY = values[from + 1] - y;
            const toZ = values[from + 2] - z;
            if (toX * nx + toY * ny + toZ * nz < SKIN - LIFT) continue;
            const cosine = dx * values[from + 3] + dy * values[from + 4] + dz * values[from + 5];
            const distance = (toX * values[from + 3] + toY * values[from + 4] + toZ * values[from + 5]) / cosine;
            const rank = cosine < 0 ? distance : distance + BEHIND;
            if (!(distance > 0 && rank < nearest)) continue;
            const reach = isInside || this.broad[owners[facet]] ? SEALING_REACH : TIGHT_REACH;
            const isNear = Math.abs(distance * dx - toX) < reach && Math.abs(distance * dy - toY) < reach &&
              Math.abs(distance * dz - toZ) < reach;
            if (!isNear) continue;
            nearest = rank;
            this.metBack = cosine >= 0 || fronts[facet] === 0;
            met = cosine < 0 ? this.targets[facet] : unlit(owners[facet]);
          }
          if (met !== SKY) {
            this.travelled[0] = nearest;
            return met;
          }
        }
        const shift = bits ? 0 : 1;
        exitX = (i >> shift) + sideX << shift;
        exitY = (j >> shift) + sideY << shift;
        exitZ = (k >> shift) + sideZ << shift;
      }
      const a = (exitX - x) * perX;
      const b = (exitY - y) * perY;
      const c = (exitZ - z) * perZ;
      const nearer = a < b ? a : b;
      const exit = nearer < c ? nearer : c;
      t = (exit > t ? exit : t) + NUDGE;
    }
    return SKY;
  }
}
