// Joins surfels into patches: one for each cell and each of the six ways that a surface in it can face.
import type { Vec3 } from "../../../../plugin.ts";
import { FRONT, STEPS, SURFEL_BYTES } from "../survey.ts";

/** A patch is its place in cells, its normal, its albedo, and how many surfels it has. */
export const NORMAL = 3;
export const ALBEDO = 6;
export const AREA = 9;
export const PATCH_FLOATS = 10;

export interface Patches {
  count: number;
  values: Float32Array;
  /** The cell of each. They are in the order of their cells. */
  cells: Int32Array;
  /** The axis that each faces along. */
  axes: Uint8Array;
  /** Whether each has any of the front of a face. */
  fronts: Uint8Array;
  /** For each cell its first patch, and at the end their count. */
  first: Int32Array;
  /** For each cell, a bit for each way that its patches face: +X, -X, +Y, -Y, +Z and -Z. */
  facings: Uint8Array;
  /** The patch that each surfel went into. */
  owners: Int32Array;
}

export const BITS_SET = Uint8Array.from({ length: 256 }, (_, bits) => bits.toString(2).replaceAll("0", "").length);

/** Of the angle between two patches' normals. */
export function cosineBetween(values: Float32Array, one: number, other: number): number {
  const a = PATCH_FLOATS * one + NORMAL;
  const b = PATCH_FLOATS * other + NORMAL;
  return values[a] * values[b] + values[a + 1] * values[b + 1] + values[a + 2] * values[b + 2];
}

/** Sums are of whole numbers, so the order of the surfels makes no difference. */
export function joinSurfels([width, height, depth]: Vec3, surfels: Uint8Array): Patches {
  const words = new Uint16Array(surfels.buffer, surfels.byteOffset, surfels.length / 2);
  const signed = new Int8Array(surfels.buffer, surfels.byteOffset, surfels.length);
  const keys = new Int32Array(surfels.length / SURFEL_BYTES);
  const facings = new Uint8Array(width * height * depth);
  for (let i = 0; i < keys.length; i++) {
    const cell = (words[8 * i] / STEPS | 0) +
      width * ((words[8 * i + 1] / STEPS | 0) + height * (words[8 * i + 2] / STEPS | 0));
    const at = SURFEL_BYTES * i + 8;
    const x = Math.abs(signed[at]);
    const y = Math.abs(signed[at + 1]);
    const z = Math.abs(signed[at + 2]);
    const axis = x > y && x > z ? 0 : y >= z ? 1 : 2;
    const facing = 2 * axis + (signed[at + axis] < 0 ? 1 : 0);
    keys[i] = cell << 3 | facing;
    facings[cell] |= 1 << facing;
  }
  const first = new Int32Array(facings.length + 1);
  for (let cell = 0; cell < facings.length; cell++) first[cell + 1] = first[cell] + BITS_SET[facings[cell]];

  const count = first[facings.length];
  const fronts = new Uint8Array(count);
  const sums = new Float64Array(PATCH_FLOATS * count);
  const cells = new Int32Array(count);
  const axes = new Uint8Array(count);
  const owners = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    const cell = keys[i] >> 3;
    const facing = keys[i] & 7;
    const patch = first[cell] + BITS_SET[facings[cell] & (1 << facing) - 1];
    owners[i] = patch;
    cells[patch] = cell;
    axes[patch] = facing >> 1;
    // A back that shares a patch with a front is mostly the inside of the same thin solid, so the front alone counts.
    const front = words[8 * i + 3] & FRONT;
    if (front < fronts[patch]) continue;
    if (front > fronts[patch]) {
      for (let to = PATCH_FLOATS * patch; to < PATCH_FLOATS * (patch + 1); to++) sums[to] = 0;
      fronts[patch] = front;
    }
    for (let axis = 0, to = PATCH_FLOATS * patch; axis < 3; axis++, to++) {
      sums[to] += words[8 * i + axis];
      sums[to + NORMAL] += signed[SURFEL_BYTES * i + 8 + axis];
      sums[to + ALBEDO] += surfels[SURFEL_BYTES * i + 12 + axis];
    }
    sums[PATCH_FLOATS * patch + AREA]++;
  }

  const values = new Float32Array(sums.length);
  for (let at = 0; at < sums.length; at += PATCH_FLOATS) {
    const area = values[at + AREA] = sums[at + AREA];
    const length = Math.sqrt(sums[at + NORMAL] ** 2 + sums[at + NORMAL + 1] ** 2 + sums[at + NORMAL + 2] ** 2);
    for (let to = at; to < at + 3; to++) {
      values[to] = (sums[to] / area + 0.5) / STEPS;
      values[to + NORMAL] = sums[to + NORMAL] / length;
      values[to + ALBEDO] = sums[to + ALBEDO] / area / 255;
    }
  }
  return { count, values, cells, axes, fronts, first, facings, owners };
}
