// Spreads the patches' light into a volume that a shader reads with one lookup.
import type { Vec3 } from "../../../plugin.ts";
import { BOUNCED, LIGHT_FLOATS, OPEN, SEEN } from "./light.ts";
import { AREA, NORMAL, PATCH_FLOATS, type Patches } from "./patches.ts";

/** Light is kept this many cells off its surface, so that the two sides of a thin wall do not share it. */
export const LIFT = 1;
/** What a patch counts for in the texels just beyond its own, which a lookup may touch. */
const FAINT = 0.003;

/**
 * Four floats for each cell: light to add, and the part of the sky's light that arrives. The first also puts right the
 * colour of the second.
 */
export function fieldOf([width, height, depth]: Vec3, { count, values }: Patches, light: Float32Array): Float32Array {
  const totals = new Float32Array(width * height * depth), field = new Float32Array(4 * totals.length);
  const [shares, corner, added] = [new Float64Array(12), new Int32Array(3), new Float64Array(3)];
  for (let patch = 0; patch < count; patch++) {
    const at = PATCH_FLOATS * patch, from = LIGHT_FLOATS * patch;
    const open = light[from + OPEN] + light[from + OPEN + 1] + light[from + OPEN + 2];
    const part = open > 0 ? (light[from + SEEN] + light[from + SEEN + 1] + light[from + SEEN + 2]) / open : 1;
    for (let i = 0; i < 3; i++) {
      added[i] = light[from + BOUNCED + i] + light[from + SEEN + i] - part * light[from + OPEN + i];
      const place = values[at + i] + LIFT * values[at + NORMAL + i] - 0.5, whole = Math.floor(place);
      corner[i] = whole - 1;
      for (let step = 0; step < 4; step++) {
        const away = Math.abs(corner[i] + step - place);
        shares[4 * i + step] = Math.max(1 - away, 0) + (away < 1.75 ? FAINT : 0);
      }
    }
    // A surface that is shut in must not darken one that shows beside it.
    const weight = values[at + AREA] * Math.min(1, 0.01 + 10 * part);
    const red = added[0], green = added[1], blue = added[2];
    for (let row = 0; row < 16; row++) {
      const rowShare = weight * shares[4 + (row & 3)] * shares[8 + (row >> 2)];
      if (rowShare === 0) continue;
      const start = corner[0] + width * (corner[1] + (row & 3) + height * (corner[2] + (row >> 2)));
      for (let step = 0, to = 4 * start; step < 4; step++, to += 4) {
        const share = rowShare * shares[step];
        field[to] += share * red, field[to + 1] += share * green, field[to + 2] += share * blue;
        field[to + 3] += share * part;
        totals[start + step] += share;
      }
    }
  }
  for (let cell = 0; cell < totals.length; cell++) {
    if (totals[cell] === 0) field[4 * cell + 3] = 1;
    else for (let at = 4 * cell; at < 4 * cell + 4; at++) field[at] /= totals[cell];
  }
  return field;
}
