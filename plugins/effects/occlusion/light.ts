// Works out the light on each patch: what it sees of the sky, and what other patches give back to it.
import type { Vec3 } from "../../../plugin.ts";
import { ALBEDO, AREA, NORMAL, PATCH_FLOATS, type Patches } from "./patches.ts";
import { LIGHT, RAY_FLOATS, RAYS, type Sky, SPREAD } from "./sky.ts";
import type { Voxels } from "./voxels.ts";

/** A patch's light is what reaches it of the sky, what would with nothing in the way, and what bounces to it. */
export const SEEN = 0;
export const OPEN = 3;
export const BOUNCED = 6;
export const LIGHT_FLOATS = 9;
/** Each is one bounce or more, since a patch passes its new light on at once. */
const ROUNDS = 6;
/** The back of a face is mostly the inside of a solid. It is taken for that once this many rays have met only backs. */
const BACK_TRIES = 5;
/** Patches whose normals have a greater cosine, and that are nearer to each other's plane in cells, are one surface. */
const ALIKE = 0.75;
const SAME_PLANE = 0.7;

/** For each patch, from `first` on, the patches that its rays met and how much of its light each decides. */
interface Links {
  first: Int32Array;
  patches: Int32Array;
  weights: Float32Array;
}

/** The patch of a cell that most faces a ray, or -1 if the ray met the back of them all. */
function patchFacing({ first, values }: Patches, cell: number, dx: number, dy: number, dz: number): number {
  let best = -1;
  let least = 0.3;
  for (let patch = first[cell]; patch < first[cell + 1]; patch++) {
    const at = PATCH_FLOATS * patch + NORMAL;
    const cosine = dx * values[at] + dy * values[at + 1] + dz * values[at + 2];
    if (cosine < least) {
      best = patch;
      least = cosine;
    }
  }
  return best;
}

function traceSky([width, height]: Vec3, patches: Patches, voxels: Voxels, { rays }: Sky, light: Float32Array): Links {
  const { count, values, cells, axes, fronts } = patches;
  const first = new Int32Array(count + 1);
  const met = new Int32Array(count * RAYS);
  const weights = new Float32Array(met.length);
  for (let patch = 0, link = 0; patch < count; first[++patch] = link) {
    const cell = cells[patch];
    const from = PATCH_FLOATS * patch;
    const to = LIGHT_FLOATS * patch;
    const x = cell % width;
    const y = (cell / width | 0) % height;
    const z = cell / (width * height) | 0;
    const set = (axes[patch] === 0 ? y : x) % 3 + 3 * ((axes[patch] === 2 ? y : z) % 3);
    const nx = values[from + NORMAL];
    const ny = values[from + NORMAL + 1];
    const nz = values[from + NORMAL + 2];
    let whole = 0;
    let tried = 0;
    let tries = fronts[patch] ? RAYS : BACK_TRIES;
    for (let ray = RAY_FLOATS * RAYS * set, end = ray + RAY_FLOATS * RAYS; ray < end; ray += RAY_FLOATS) {
      const dx = rays[ray];
      const dy = rays[ray + 1];
      const dz = rays[ray + 2];
      const cosine = nx * dx + ny * dy + nz * dz;
      if (cosine <= 0) continue;
      const traced = tries-- > 0;
      const hit = traced ? voxels.trace(values, from, dx, dy, dz) : 0;
      whole += cosine * rays[ray + SPREAD];
      if (traced) tried = whole;
      for (let channel = 0; channel < 3; channel++) {
        light[to + OPEN + channel] += cosine * rays[ray + LIGHT + channel];
        if (hit < 0) light[to + SEEN + channel] += cosine * rays[ray + LIGHT + channel];
      }
      const other = hit < 0 || !traced ? -1 : patchFacing(patches, hit, dx, dy, dz);
      if (hit < 0 || other >= 0 && fronts[other]) tries = RAYS;
      if (other >= 0) {
        met[link] = other;
        weights[link++] = cosine * rays[ray + SPREAD];
      }
    }
    for (let own = first[patch]; own < link; own++) weights[own] *= whole / tried;
  }
  return { first, patches: met, weights };
}

/** The light that each patch gets straight from the sky and the sun. */
function directLight({ count, values }: Patches, voxels: Voxels, { sun }: Sky, light: Float32Array): Float32Array {
  const direct = new Float32Array(3 * count);
  const [dx, dy, dz] = sun?.direction ?? [0, 0, 0];
  for (let patch = 0, from = 0; patch < count; patch++, from += PATCH_FLOATS) {
    const cosine = dx * values[from + NORMAL] + dy * values[from + NORMAL + 1] + dz * values[from + NORMAL + 2];
    const sunlit = cosine > 0 && voxels.trace(values, from, dx, dy, dz) < 0;
    for (let channel = 0; channel < 3; channel++) {
      direct[3 * patch + channel] = light[LIGHT_FLOATS * patch + SEEN + channel] +
        (sunlit ? cosine * sun!.light[channel] : 0);
    }
  }
  return direct;
}

function bounce({ count, values }: Patches, links: Links, direct: Float32Array, light: Float32Array): void {
  const { first, patches, weights } = links;
  const leaving = new Float32Array(3 * count);
  for (let at = 0; at < leaving.length; at++) {
    leaving[at] = direct[at] * values[PATCH_FLOATS * (at / 3 | 0) + ALBEDO + at % 3];
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (let patch = 0; patch < count; patch++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let link = first[patch]; link < first[patch + 1]; link++) {
        const from = 3 * patches[link];
        const weight = weights[link];
        red += weight * leaving[from];
        green += weight * leaving[from + 1];
        blue += weight * leaving[from + 2];
      }
      const to = LIGHT_FLOATS * patch + BOUNCED;
      light[to] = red;
      light[to + 1] = green;
      light[to + 2] = blue;
      for (let i = 0; i < 3; i++) {
        leaving[3 * patch + i] = values[PATCH_FLOATS * patch + ALBEDO + i] * (direct[3 * patch + i] + light[to + i]);
      }
    }
  }
}

/** Averages each patch with its neighbours on the same surface, which between them have every set of rays. */
function smooth([width, height]: Vec3, { count, values, cells, first }: Patches, light: Float32Array): Float32Array {
  const result = new Float32Array(light.length);
  for (let patch = 0; patch < count; patch++) {
    const at = PATCH_FLOATS * patch;
    const to = LIGHT_FLOATS * patch;
    const nx = values[at + NORMAL];
    const ny = values[at + NORMAL + 1];
    const nz = values[at + NORMAL + 2];
    const level = nx * values[at] + ny * values[at + 1] + nz * values[at + 2];
    let total = 0;
    for (let row = 0; row < 9; row++) {
      const middle = cells[patch] + width * (row % 3 - 1 + height * ((row / 3 | 0) - 1));
      for (let other = first[middle - 1]; other < first[middle + 2]; other++) {
        const from = PATCH_FLOATS * other;
        const area = values[from + AREA];
        if (nx * values[from + NORMAL] + ny * values[from + NORMAL + 1] + nz * values[from + NORMAL + 2] < ALIKE) {
          continue;
        }
        if (Math.abs(nx * values[from] + ny * values[from + 1] + nz * values[from + 2] - level) > SAME_PLANE) continue;
        for (let i = 0; i < LIGHT_FLOATS; i++) result[to + i] += area * light[LIGHT_FLOATS * other + i];
        total += area;
      }
    }
    for (let i = 0; i < LIGHT_FLOATS; i++) result[to + i] /= total;
  }
  return result;
}

export function lightPatches(size: Vec3, patches: Patches, voxels: Voxels, sky: Sky): Float32Array {
  const light = new Float32Array(LIGHT_FLOATS * patches.count);
  const links = traceSky(size, patches, voxels, sky, light);
  bounce(patches, links, directLight(patches, voxels, sky, light), light);
  return smooth(size, patches, light);
}
