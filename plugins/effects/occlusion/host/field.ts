// Spreads the patches' light into a volume that a shader reads with one lookup.
import type { Gpu, GpuTexture } from "../../../../plugin.ts";
import { LIGHT_FLOATS, PART } from "./pool.ts";
import type { Geometry } from "./geometry.ts";
import type { PatchLight } from "./light.ts";
import { AREA, NORMAL, PATCH_FLOATS } from "./patches.ts";
import { BURIED_WEIGHT, FAINT_WEIGHT } from "../tuning.ts";

/** There is a volume for surfaces that face each of +X, -X, +Y, -Y, +Z and -Z. */
const VOLUMES = 6;
/** A texel's sums are its four channels and their weight. */
const WEIGHT = 4;
const SUM_FLOATS = 5;
const CELL_FLOATS = VOLUMES * SUM_FLOATS;

const LARGEST_HALF = 0x7bff;
const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** Only the cells near a surface have sums. */
interface Sums {
  /** For each cell, its place among them, from 1. */
  slots: Int32Array;
  values: Float32Array;
  /** How many slots there are, with slot 0. */
  count: number;
}

function spread(
  { size: [width, height, depth], patches: { count, values, axes }, tracer }: Geometry,
  light: PatchLight,
): Sums {
  const slots = new Int32Array(width * height * depth);
  // Pages that are never written take no memory.
  const sums = new Float32Array(CELL_FLOATS * (1 + Math.min(slots.length, 27 * count)));
  const shares = new Float64Array(9);
  const corner = new Int32Array(3);
  let used = 0;
  for (let patch = 0; patch < count; patch++) {
    const at = PATCH_FLOATS * patch;
    for (let i = 0; i < 3; i++) {
      // Light is kept a cell off its surface, which parts the faces of a small thing.
      const place = values[at + i] + values[at + NORMAL + i] - 0.5;
      corner[i] = Math.round(place) - 1;
      for (let step = 0; step < 3; step++) {
        shares[3 * i + step] = Math.max(1 - Math.abs(corner[i] + step - place), FAINT_WEIGHT);
      }
    }
    const first = corner[0] + width * (corner[1] + height * corner[2]);
    const red = light.values[LIGHT_FLOATS * patch];
    const green = light.values[LIGHT_FLOATS * patch + 1];
    const blue = light.values[LIGHT_FLOATS * patch + 2];
    const part = light.values[LIGHT_FLOATS * patch + PART];
    const weight = values[at + AREA] * (light.buried[patch] ? BURIED_WEIGHT : 1);
    // A wall keeps to the volumes that it may read, or its outside would light the inside of the wall that it meets.
    const least = tracer.broad[patch] ? Math.abs(values[at + NORMAL + axes[patch]]) - 0.3 : 0.3;
    for (let axis = 0; axis < 3; axis++) {
      // Where a curved surface passes from one volume to the next, both hold it in full, so no seam shows.
      const normal = values[at + NORMAL + axis];
      const facing = Math.min(1, 5 * (Math.abs(normal) - least));
      if (facing <= 0) continue;
      const volume = SUM_FLOATS * (2 * axis + (normal < 0 ? 1 : 0));
      for (let k = 0; k < 3; k++) {
        for (let j = 0; j < 3; j++) {
          const rowShare = facing * weight * shares[3 + j] * shares[6 + k];
          for (let i = 0, cell = first + width * (j + height * k); i < 3; i++, cell++) {
            if (slots[cell] === 0) slots[cell] = ++used;
            const to = CELL_FLOATS * slots[cell] + volume;
            const share = rowShare * shares[i];
            sums[to] += share * red;
            sums[to + 1] += share * green;
            sums[to + 2] += share * blue;
            sums[to + PART] += share * part;
            sums[to + WEIGHT] += share;
          }
        }
      }
    }
  }
  return { slots, values: sums, count: used + 1 };
}

/** The bits of a half float. A Float16Array would take several times as long. */
function toHalf(value: number): number {
  // This moves the exponent to a half's bias.
  single[0] = value * 2 ** -112;
  return singleBits[0] >> 16 & 0x8000 | Math.min((singleBits[0] & 0x7fffffff) + 0x1000 >> 13, LARGEST_HALF);
}

/** Each slot's six texels, as two words each. */
function texelsOf({ values: sums, count }: Sums, unit: number, roomness: number): Int32Array {
  const texels = new Int32Array(2 * VOLUMES * count);
  // Slot 0 is for cells that nothing is near, which a wire or the rim of a pixel may read. They have all of the sky,
  // but not in a room, where that would glare.
  for (let texel = 0; texel < VOLUMES; texel++) texels[2 * texel + 1] = toHalf(1 - 0.98 * roomness) << 16;
  for (let first = VOLUMES; first < VOLUMES * count; first += VOLUMES) {
    let heaviest = first;
    for (let texel = first; texel < first + VOLUMES; texel++) {
      const at = SUM_FLOATS * texel;
      if (sums[at + WEIGHT] === 0) continue;
      if (sums[at + WEIGHT] > sums[SUM_FLOATS * heaviest + WEIGHT]) heaviest = texel;
      const scale = 1 / (sums[at + WEIGHT] * unit);
      texels[2 * texel] = toHalf(scale * sums[at]) | toHalf(scale * sums[at + 1]) << 16;
      texels[2 * texel + 1] = toHalf(scale * sums[at + 2]) | toHalf(scale * unit * sums[at + PART]) << 16;
    }
    // The best known stands in for the empty ones, which a bent normal may read.
    for (let texel = first; texel < first + VOLUMES; texel++) {
      if (sums[SUM_FLOATS * texel + WEIGHT] > 0) continue;
      texels[2 * texel] = texels[2 * heaviest];
      texels[2 * texel + 1] = texels[2 * heaviest + 1];
    }
  }
  return texels;
}

/** Fills one slice of the two volumes of an axis, which lie side by side. */
function fillSlice(slice: Int32Array, width: number, slots: Int32Array, texels: Int32Array, axis: number): void {
  for (let row = 0; row < slots.length; row += width) {
    for (let x = 0, to = 4 * row; x < width; x++, to += 2) {
      const from = 2 * VOLUMES * slots[row + x] + 4 * axis;
      slice[to] = texels[from];
      slice[to + 1] = texels[from + 1];
      slice[to + 2 * width] = texels[from + 2];
      slice[to + 2 * width + 1] = texels[from + 3];
    }
  }
}

/** Lays the light out as oven.ts says, in `unit`s. */
export function fieldOf(gpu: Gpu, geometry: Geometry, light: PatchLight, unit: number): GpuTexture {
  const [width, height, depth] = geometry.size;
  const sums = spread(geometry, light);
  const texels = texelsOf(sums, unit, light.roomness);
  const size = [2 * width, height] as const;
  const field = gpu.texture({ label: "occlusion", format: "rgba16f", size, layers: 3 * depth, volume: true });
  // An upload takes whole floats and would convert them slowly, so the halves go as the bits of another format.
  const slice = gpu.texture({ label: "occlusion slice", format: "rg32f", size });
  const words = new Int32Array(2 * size[0] * size[1]);
  for (let z = 0; z < depth; z++) {
    for (let axis = 0; axis < 3; axis++) {
      fillSlice(words, width, sums.slots.subarray(width * height * z, width * height * (z + 1)), texels, axis);
      slice.upload(new Float32Array(words.buffer));
      field.paste(slice, [0, 0], axis * depth + z);
    }
  }
  slice.dispose();
  return field;
}
