// Traces sets of rays from the patches and keeps what each ray met, which holds for any light.
import type { Vec3 } from "../../../../plugin.ts";
import type { Geometry } from "./geometry.ts";
import { widely } from "./neighbours.ts";
import { NORMAL, PATCH_FLOATS } from "./patches.ts";
import { PIECES, RAYS, type Rays, SETS, VARIANTS } from "../rays.ts";
import { VOXELS } from "../survey.ts";
import { SKY, unlit } from "./tracer.ts";
import { BAYER, BURIED, OPEN_CLEARANCE } from "../tuning.ts";

/** Stands for a ray that points below its patch, or was not needed. */
export const UNTRACED = -2;

/** A sample is one set of rays from one patch. */
export interface Samples {
  /** For each patch its first sample, and at the end their count. */
  first: Int32Array;
  /** For each sample, which of the directions its rays start at. */
  starts: Uint16Array;
  /** For each ray of each sample, what the tracer said, or `UNTRACED`. */
  hits: Int32Array;
  /** Marks the patches that lie inside a solid, where they see little but the backs of faces. */
  buried: Uint8Array;
  /** For each patch, the mean distance in cells to what its rays met. */
  clearances: Float32Array;
}

/** A patch is given up once this many rays have met little but backs. A back is mostly the inside of a solid. */
const FRONT_TRIES = 8;
const BACK_TRIES = 3;

/** Where the directions of a patch's nth sample start. Tiles of three by three patches have every set between them. */
function startOf([width, height]: Vec3, cell: number, axis: number, nth: number): number {
  const y = (cell / width | 0) % height;
  const u = axis === 0 ? y : cell % width;
  const v = axis === 2 ? y : cell / (width * height) | 0;
  const set = (u % 3 + 3 * (v % 3) + 4 * nth) % SETS;
  const variant = (BAYER[(u / 3 & 3) + 4 * (v / 3 & 3)] + 7 * nth) % VARIANTS;
  return variant * PIECES + set * RAYS;
}

/** Traces one sample, and gives the part of its rays that met the sky or a front. */
function traceSample(
  { patches, tracer }: Geometry,
  { directions }: Rays,
  samples: Samples,
  patch: number,
  nth: number,
): number {
  const { values, fronts } = patches;
  const { first, starts, hits } = samples;
  const sample = first[patch] + nth;
  const nx = values[PATCH_FLOATS * patch + NORMAL];
  const ny = values[PATCH_FLOATS * patch + NORMAL + 1];
  const nz = values[PATCH_FLOATS * patch + NORMAL + 2];
  const tries = nth > 0 ? RAYS : fronts[patch] ? FRONT_TRIES : BACK_TRIES;
  // Patches that give up early must not all have looked the same way.
  const offset = 7 * patch;
  let traced = 0;
  let outside = 0;
  let met = 0;
  let travelled = 0;
  for (let step = 0; step < RAYS && (traced < tries || 4 * outside > traced); step++) {
    const ray = (step + offset) % RAYS;
    const at = 3 * (starts[sample] + ray);
    if (nx * directions[at] + ny * directions[at + 1] + nz * directions[at + 2] <= 0) continue;
    const hit = hits[RAYS * sample + ray] = tracer.trace(patch, directions, at, false);
    traced++;
    if (!tracer.metBack) outside++;
    if (hit === SKY) continue;
    met++;
    travelled += tracer.travelled[0];
  }
  if (nth === 0) samples.clearances[patch] = met > 0 ? travelled / met / VOXELS : OPEN_CLEARANCE;
  return outside / (traced || 1);
}

/** Neighbours are judged together, or only the luckier ones under a roof would count, and it would be too bright. */
function markBuried({ neighbours }: Geometry, outsides: Float32Array, buried: Uint8Array): void {
  const all = new Int32Array(buried.length);
  for (let patch = 0; patch < all.length; patch++) all[patch] = patch;
  const means = widely(neighbours, all, outsides, 0, 1);
  for (let patch = 0; patch < all.length; patch++) buried[patch] = means[patch] <= BURIED ? 1 : 0;
}

/** A ray from the open that meets a buried patch has met the part of it that sticks out, which is not dark. */
function avoidBuried({ patches: { fronts }, tracer: { broad } }: Geometry, { first, hits, buried }: Samples): void {
  for (let patch = 0; patch < buried.length; patch++) {
    if (buried[patch]) continue;
    for (let ray = RAYS * first[patch]; ray < RAYS * first[patch + 1]; ray++) {
      const hit = hits[ray];
      // No ray slips through a broad surface, so the back of one that is met is truly seen.
      if (hit >= 0 && buried[hit] && (fronts[hit] || !broad[hit])) hits[ray] = unlit(hit);
    }
  }
}

/** Takes `counts` samples of each patch. The first of each is copied from `earlier`, if that is given. */
export function takeSamples(geometry: Geometry, rays: Rays, counts: Uint8Array, earlier?: Samples): Samples {
  const { size, patches: { count, cells, axes } } = geometry;
  const first = new Int32Array(count + 1);
  for (let patch = 0; patch < count; patch++) first[patch + 1] = first[patch] + counts[patch];
  const outsides = new Float32Array(count);
  const samples = {
    first,
    starts: new Uint16Array(first[count]),
    hits: new Int32Array(RAYS * first[count]).fill(UNTRACED),
    buried: earlier?.buried ?? new Uint8Array(count),
    clearances: earlier?.clearances ?? new Float32Array(count),
  };
  for (let patch = 0; patch < count; patch++) {
    for (let nth = 0; nth < counts[patch]; nth++) {
      samples.starts[first[patch] + nth] = startOf(size, cells[patch], axes[patch], nth);
      if (!earlier || nth > 0) outsides[patch] = traceSample(geometry, rays, samples, patch, nth);
      else samples.hits.set(earlier.hits.subarray(RAYS * patch, RAYS * (patch + 1)), RAYS * first[patch]);
    }
  }
  if (!earlier) markBuried(geometry, outsides, samples.buried);
  avoidBuried(geometry, samples);
  return samples;
}
