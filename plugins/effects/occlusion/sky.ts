// Turns the environment into a sun, if it has one, and sets of rays that stand for the rest.
import { type GpuBuffer, type PassContext, Shader, type Vec3 } from "../../../plugin.ts";
import skyGlsl from "./sky.glsl" with { type: "text" };

/** Each set covers the whole sphere. Neighbouring patches take different ones, and are averaged three by three. */
export const SETS = 9;
export const RAYS = 32;
/** A ray is its direction, the light that it stands for, and its solid angle. The last two are over π. */
export const LIGHT = 3;
export const SPREAD = 6;
export const RAY_FLOATS = 7;

export interface Sky {
  /** Set after set. */
  rays: Float32Array;
  /** Its light is what a white surface that faces it gives back. */
  sun?: { direction: Vec3; light: Vec3 };
  /** What a white surface gives back of the rest is about `mean` times 1 plus the dot product of `shape` and its normal. */
  mean: number[];
  shape: number[];
}

const SKY = new Shader({ name: "occlusion sky", compute: skyGlsl });
const COLUMNS = 128;
const ROWS = 64;
const CELLS = COLUMNS * ROWS;
const CELL_SPREAD = 4 / CELLS;
/** A cell is its light and its direction, with a float to spare after each. */
const DIRECTION = 4;
const CELL_FLOATS = 8;
/** The cosines of a sun's radius and of that of its surroundings, which it must outshine. */
const [SUN, AROUND_SUN] = [5, 15].map((degrees) => Math.cos(degrees * Math.PI / 180));
/** Shuffles a set, so that its first few rays already point all ways. */
const SCATTER = 21;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const LEAST_SUN_SHARE = 0.05;
/** Keeps a black sky from dividing by zero. */
const FAINT = 1e-12;

const brightness = (cells: Float32Array, at: number): number => cells[at] + cells[at + 1] + cells[at + 2];

/** Takes a small bright light out of the cells, since rays would blur its shadow. */
function takeSun(cells: Float32Array): Sky["sun"] {
  let peak = 0;
  let total = 0;
  for (let at = 0; at < cells.length; at += CELL_FLOATS) {
    total += brightness(cells, at);
    if (brightness(cells, at) > brightness(cells, peak)) peak = at;
  }
  const own: number[] = [];
  const around: number[] = [];
  for (let at = 0; at < cells.length; at += CELL_FLOATS) {
    let cosine = 0;
    for (let axis = DIRECTION; axis < DIRECTION + 3; axis++) cosine += cells[at + axis] * cells[peak + axis];
    if (cosine > AROUND_SUN) (cosine > SUN ? own : around).push(at);
  }
  const sum = (places: number[], term: (at: number) => number): number => places.reduce((all, at) => all + term(at), 0);
  const [inside, outside] = [own, around].map((places) => sum(places, (at) => brightness(cells, at)));
  if (inside <= LEAST_SUN_SHARE * total || inside < outside) return undefined;
  const centre = [0, 1, 2].map((axis) => sum(own, (at) => brightness(cells, at) * cells[at + DIRECTION + axis]));
  const light = [0, 1, 2].map((channel) => CELL_SPREAD * sum(own, (at) => cells[at + channel]));
  for (const at of own) cells.fill(0, at, at + 3);
  const direction = centre.map((value) => value / Math.hypot(...centre));
  return { direction, light } as unknown as Sky["sun"];
}

/** Where a cell's values are, by its place along two Hilbert curves that lie side by side. */
function alongCurve(step: number): number {
  let x = 0;
  let y = 0;
  for (let side = 1, rest = step; side < ROWS; side *= 2, rest >>= 2) {
    const right = rest >> 1 & 1;
    const upper = (rest ^ right) & 1;
    if (!upper) [x, y] = right ? [side - 1 - y, side - 1 - x] : [y, x];
    x += side * right;
    y += side * upper;
  }
  return CELL_FLOATS * (y * COLUMNS + x + (step < CELLS / 2 ? 0 : ROWS));
}

/** Cuts the curve into pieces that matter equally: half by their light, and half by their size, for what bounces. */
function chooseRays(cells: Float32Array): Float32Array {
  let total = 0;
  for (let at = 0; at < cells.length; at += CELL_FLOATS) total += brightness(cells, at);
  const rays = new Float32Array(SETS * RAYS * RAY_FLOATS);
  for (let step = 0, start = 0; step < CELLS; step++) {
    const at = alongCurve(step);
    const length = SETS * RAYS * (1 / CELLS + (total > 0 ? brightness(cells, at) / total : 1 / CELLS)) / 2;
    for (let piece = Math.floor(start); piece < Math.min(start + length, SETS * RAYS); piece++) {
      const overlap = Math.min(piece + 1, start + length) - Math.max(piece, start);
      // Each run of pieces is dealt from another set, or one set would have the same corner of every run.
      const run = Math.floor(piece / SETS);
      const set = (piece + Math.floor(SETS * run * GOLDEN_RATIO)) % SETS;
      const to = RAY_FLOATS * (set * RAYS + run * SCATTER % RAYS);
      const spread = SETS * CELL_SPREAD * overlap / length;
      rays[to + SPREAD] += spread;
      for (let axis = 0; axis < 3; axis++) {
        rays[to + axis] += overlap * cells[at + DIRECTION + axis];
        rays[to + LIGHT + axis] += spread * cells[at + axis];
      }
    }
    start += length;
  }
  for (let at = 0; at < rays.length; at += RAY_FLOATS) {
    const length = Math.hypot(rays[at], rays[at + 1], rays[at + 2]);
    for (let axis = 0; axis < 3; axis++) rays[at + axis] /= length;
  }
  return rays;
}

/** A clamped cosine is about a quarter plus half the cosine. */
function outline(rays: Float32Array): Pick<Sky, "mean" | "shape"> {
  const mean = [FAINT, FAINT, FAINT];
  const towards = [0, 0, 0];
  for (let at = 0; at < rays.length; at += RAY_FLOATS) {
    for (let i = 0; i < 3; i++) {
      mean[i] += rays[at + LIGHT + i] / 4 / SETS;
      towards[i] += brightness(rays, at + LIGHT) * rays[at + i] / 2 / SETS;
    }
  }
  return { mean, shape: towards.map((value) => value / (mean[0] + mean[1] + mean[2])) };
}

export function readSky({ dispatch }: PassContext, buffer: GpuBuffer): Sky {
  const cells = new Float32Array(CELL_FLOATS * CELLS);
  buffer.write(cells);
  dispatch(SKY, [COLUMNS, ROWS], { SkyCells: buffer });
  buffer.read(cells);
  const sun = takeSun(cells);
  const rays = chooseRays(cells);
  return { sun, rays, ...outline(rays) };
}
