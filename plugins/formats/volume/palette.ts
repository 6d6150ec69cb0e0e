// Gives each label of a volume a colour.
import type { Vec3, Voxels } from "../../../plugin.ts";

/** layer.glsl finds a label's texel as `slotOf` does. */
const SIDE = 256;
const slotOf = (label: number): number => (label ^ label >>> 16) & 0xffff;
/** With more labels than this, some colours are alike whatever is done. */
const MOST_SPACED = 150;
const TRIES = 48;

/** Irrational steps keep neighbouring numbers far apart. Labels 1, 2 and 3 are red, green and violet. */
function colorOf(number: number): Vec3 {
  const part = (step: number): number => ((number - 1) * step + 1) % 1;
  const hue = part(0.381966011);
  const saturation = 0.95 - 0.45 * part(0.118033989);
  const value = 1 - 0.25 * part(0.414213562);
  const channel = (turn: number): number => {
    const pure = Math.min(Math.max(Math.abs((hue + turn) % 1 * 6 - 3) - 1, 0), 1);
    return Math.round(255 * value * (1 - saturation * (1 - pure)));
  };
  return [channel(0), channel(2 / 3), channel(1 / 3)];
}

/** Brightness counts for little, since shading changes it too. */
function distance(a: Vec3, b: Vec3): number {
  const brightA = Math.max(...a);
  const brightB = Math.max(...b);
  return Math.hypot(...a.map((part, i) => 255 * (part / brightA - b[i] / brightB)), (brightA - brightB) / 2);
}

/**
 * A label's colour follows from its number, so that it is the same from file to file. It takes another only where that
 * would be too like the colour of a lower label in the file.
 */
export function paletteFor(values: Float32Array): Voxels {
  const present = new Uint8Array(SIDE * SIDE);
  for (let i = 0; i < values.length; i++) present[slotOf(Math.floor(values[i] + 0.5))] = 1;
  const slots: number[] = [];
  for (let slot = 0; slot < present.length; slot++) if (present[slot]) slots.push(slot);

  const data = new Uint8Array(4 * SIDE * SIDE);
  const spaced: Vec3[] = [];
  const taken = new Set<number>();
  const room = Math.min(100, 260 / Math.sqrt(slots.length));
  const roomAround = (color: Vec3): number => {
    if (slots.length > MOST_SPACED) return taken.has(color[0] << 16 | color[1] << 8 | color[2]) ? 0 : room;
    return Math.min(room, ...spaced.map((other) => distance(color, other)));
  };
  for (const slot of slots) {
    let color = colorOf(slot);
    for (let turn = 1; turn < TRIES && roomAround(color) < room; turn++) {
      const other = colorOf(slot + turn * present.length);
      if (roomAround(other) > roomAround(color)) color = other;
    }
    // Zero is the background, and leaves its colour to others.
    if (slot > 0) spaced.push(color);
    taken.add(color[0] << 16 | color[1] << 8 | color[2]);
    data.set(color, 4 * slot);
  }
  return { width: SIDE, height: SIDE, depth: 1, data };
}
