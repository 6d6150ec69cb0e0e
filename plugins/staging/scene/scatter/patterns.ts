// Paints floors that repeat without a seam. It runs on a loader, which keeps what it has made.
import { noise, type Pixels } from "../../../../plugin.ts";

/** sRGB from 0 to 1, at a place from 0 to 1. */
type Pattern = (u: number, v: number, seed: number) => number[];

const SIDE = 512;

const fraction = (value: number): number => value - Math.floor(value);
const shaded = (color: number[], factor: number): number[] => color.map((value) => value * factor);
const lot = (seed: number, x: number, y: number): number => noise(seed, x + 4099 * y);

/** Smooth, from -0.5 to 0.5, with whole numbers of cells across and down. */
function cloud(u: number, v: number, across: number, down: number, seed: number): number {
  const [x, y] = [u * across, v * down];
  const [s, t] = [x, y].map(fraction).map((part) => part * part * (3 - 2 * part));
  const at = (right: number, below: number): number =>
    lot(seed, (Math.floor(x) + right) % across, (Math.floor(y) + below) % down);
  return (at(0, 0) * (1 - s) + at(1, 0) * s) * (1 - t) + (at(0, 1) * (1 - s) + at(1, 1) * s) * t - 0.5;
}

/** Clouds from some number of cells down to single pixels, each fainter than the last. */
function mottle(u: number, v: number, cells: number, seed: number): number {
  let sum = 0;
  for (let strength = 1; cells <= SIDE; cells *= 2, strength *= 0.68) {
    sum += strength * cloud(u, v, cells, cells, seed + cells);
  }
  return sum;
}

/** How far a place is from the nearest of some lines, in parts of the picture. */
const fromLines = (place: number, count: number): number => Math.abs(fraction(place * count + 0.5) - 0.5) / count;
const joint = (distance: number, width: number): number => Math.min(1, distance / width) ** 2;

const PATTERNS: Record<string, Pattern> = {
  planks(u, v, seed) {
    const count = 4 + 2 * (seed % 3);
    const plank = Math.floor(v * count);
    const along = fraction(u + lot(seed, plank, 0));
    const grain = cloud(along, v, 3, 96, seed + plank) + 0.6 * cloud(along, v, 12, 256, seed) +
      cloud(along, v, 2, 16, plank);
    const gap = joint(Math.min(fromLines(v, count), fromLines(along, 1)), 0.003);
    const wood = [[0.72, 0.55, 0.37], [0.52, 0.35, 0.22], [0.8, 0.7, 0.55]][seed % 3];
    return shaded(wood, (0.85 + 0.25 * lot(seed, plank, 1) + 0.22 * grain) * (0.45 + 0.55 * gap));
  },
  tiles(u, v, seed) {
    const count = [2, 4, 8][seed % 3];
    const [column, row] = [u, v].map((place) => Math.floor(place * count));
    const tone = 0.72 + 0.12 * lot(seed, column, row) - (count === 8 ? 0.25 * ((column + row) % 2) : 0);
    const gap = joint(Math.min(fromLines(u, count), fromLines(v, count)), 0.006);
    return shaded([1, 0.98, 0.94], gap * (tone + 0.12 * mottle(u, v, 4, seed)) + (1 - gap) * 0.35);
  },
  concrete(u, v, seed) {
    const pit = Math.max(0, cloud(u, v, 160, 160, seed) - 0.38);
    return shaded([1, 0.99, 0.96], 0.45 + 0.1 * (seed % 3) + 0.2 * mottle(u, v, 2, seed) - 1.5 * pit);
  },
  terrazzo(u, v, seed) {
    const chips = [24, 48, 96].map((cells) =>
      cloud(u, v, cells, cells, seed + cells) + cloud(u, v, 2 * cells, 2 * cells, seed) / 2
    );
    const chip = chips.findIndex((height) => height > 0.33);
    const color = chip < 0
      ? shaded([1, 0.98, 0.95], 0.75 - 0.2 * (seed % 3))
      : [0, 1, 2].map((channel) => 0.15 + 0.55 * lot(seed, chip, 0) + 0.15 * lot(seed, chip, channel + 1));
    return shaded(color, 1 + 0.1 * mottle(u, v, 8, seed));
  },
  cloth(u, v, seed) {
    const thread = cloud(u, v, 256, 24, seed) + cloud(u, v, 24, 256, seed + 1);
    const bands = seed % 3 * 4;
    const plaid = [u, v].filter((place) => bands > 0 && fraction(place * bands) < 0.5).length;
    const dye = [[0.45, 0.5, 0.56], [0.75, 0.7, 0.6], [0.55, 0.62, 0.55]][seed % 3];
    return shaded(dye, 1 - 0.14 * plaid + 0.25 * thread + 0.1 * mottle(u, v, 4, seed));
  },
};

/** `name` ends in a pattern's name and a number, as in "floor/tiles/2". */
export function paintPattern(name: string): Pixels {
  const [, kind, seed] = name.split("/");
  const data = new Uint8ClampedArray(4 * SIDE * SIDE).fill(255);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const color = PATTERNS[kind]((at % SIDE + 0.5) / SIDE, (Math.floor(at / SIDE) + 0.5) / SIDE, Number(seed));
    data.set(shaded(color, 255), 4 * at);
  }
  return { width: SIDE, height: SIDE, data: new Uint8Array(data.buffer) };
}
