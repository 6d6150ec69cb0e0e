// Spreads the patches' light into a volume that a shader reads with one lookup.
import type { Vec3 } from "../../../plugin.ts";
import { BOUNCED, LIGHT_FLOATS, OPEN, SEEN } from "./light.ts";
import { AREA, NORMAL, PATCH_FLOATS, type Patches } from "./patches.ts";

/** Light is kept this many cells off its surface, so that the two sides of a thin wall do not share it. */
export const LIFT = 1;
/** What a patch counts for in the texels just beyond its own, which a lookup may touch. */
const FAINT = 0.003;

/** What the other two volumes count for, where a mesh's normals stray from its faces'. */
const BORROWED = 0.002;

/** Divides each texel by its weight. */
function normalise(field: Float32Array, weights: Float32Array): void {
  const cells = weights.length / 3;
  const all = new Float64Array(4);
  for (let cell = 0; cell < cells; cell++) {
    const total = weights[cell] + weights[cell + cells] + weights[cell + 2 * cells];
    if (total === 0) continue;
    for (let i = 0, at = 4 * cell; i < 4; i++, at++) all[i] = field[at] + field[at + 4 * cells] + field[at + 8 * cells];
    for (let texel = cell; texel < weights.length; texel += cells) {
      const scale = 1 / (weights[texel] + BORROWED * total);
      for (let i = 0; i < 4; i++) field[4 * texel + i] = scale * (field[4 * texel + i] + BORROWED * all[i]);
    }
  }
}

/**
 * Three volumes end to end, for surfaces that face along X, Y and Z, so that a wall and its floor do not share light.
 * A texel is light to add, and the part of the sky's light that is hidden. The first puts right the colour of the second.
 */
export function fieldOf([width, height, depth]: Vec3, { count, values }: Patches, light: Float32Array): Float32Array {
  const weights = new Float32Array(3 * width * height * depth);
  const field = new Float32Array(4 * weights.length);
  const shares = new Float64Array(12);
  const corner = new Int32Array(3);
  const added = new Float64Array(3);

  function spread(first: number, weight: number, hidden: number): void {
    const red = added[0];
    const green = added[1];
    const blue = added[2];
    for (let row = 0; row < 16; row++) {
      const rowShare = weight * shares[4 + (row & 3)] * shares[8 + (row >> 2)];
      if (rowShare === 0) continue;
      const start = first + width * ((row & 3) + height * (row >> 2));
      for (let step = 0, to = 4 * start; step < 4; step++, to += 4) {
        const share = rowShare * shares[step];
        if (share === 0) continue;
        field[to] += share * red;
        field[to + 1] += share * green;
        field[to + 2] += share * blue;
        field[to + 3] += share * hidden;
        weights[start + step] += share;
      }
    }
  }

  for (let patch = 0; patch < count; patch++) {
    const at = PATCH_FLOATS * patch;
    const from = LIGHT_FLOATS * patch;
    const open = light[from + OPEN] + light[from + OPEN + 1] + light[from + OPEN + 2];
    const part = open > 0 ? (light[from + SEEN] + light[from + SEEN + 1] + light[from + SEEN + 2]) / open : 1;
    for (let i = 0; i < 3; i++) {
      added[i] = light[from + BOUNCED + i] + light[from + SEEN + i] - part * light[from + OPEN + i];
      const place = values[at + i] + LIFT * values[at + NORMAL + i] - 0.5;
      corner[i] = Math.floor(place) - 1;
      for (let step = 0; step < 4; step++) {
        const away = Math.abs(corner[i] + step - place);
        shares[4 * i + step] = Math.max(1 - away, 0) + (away < 1.6 ? FAINT : 0);
      }
    }
    // A surface that is shut in must not darken one that shows beside it.
    const weight = values[at + AREA] * Math.min(1, 0.01 + 10 * part);
    for (let axis = 0; axis < 3; axis++) {
      // Where a curved surface passes from one volume to the next, both hold it in full, so no seam shows.
      const facing = Math.min(1, 5 * (Math.abs(values[at + NORMAL + axis]) - 0.3));
      const first = corner[0] + width * (corner[1] + height * (corner[2] + depth * axis));
      if (facing > 0) spread(first, facing * weight, 1 - part);
    }
  }
  normalise(field, weights);
  return field;
}
