// Reads the environment as a sun, if it has one, and equal cells that hold the rest.
import { type GpuBuffer, type PassContext, Shader, toVec3, type Vec3 } from "../../../plugin.ts";
import skyGlsl from "./sky.glsl" with { type: "text" };

export const COLUMNS = 128;
export const ROWS = 64;
export const CELLS = COLUMNS * ROWS;
/** A cell's solid angle over π. */
export const CELL_SPREAD = 4 / CELLS;
/** A cell is its light and its direction, with a float to spare after each. */
export const DIRECTION = 4;
export const CELL_FLOATS = 8;

export interface Sun {
  direction: Vec3;
  /** What a white surface that faces it gives back. */
  light: Vec3;
}

/** In the environment's own axes, whatever its rotation. */
export interface Sky {
  /** Row after row, from the bottom. */
  cells: Float32Array;
  sun?: Sun;
  /** What a white surface gives back of the cells is about `mean` times 1 plus the dot product of `shape` and its normal. */
  mean: Vec3;
  shape: Vec3;
}

const SKY = new Shader({ name: "occlusion sky", compute: skyGlsl });
/** The cosines of a sun's radius and of that of its surroundings, which it must outshine. */
const [SUN, AROUND_SUN] = [5, 15].map((degrees) => Math.cos(degrees * Math.PI / 180));
const LEAST_SUN_SHARE = 0.05;
/** Keeps a black sky from dividing by zero. */
const FAINT = 1e-12;

/** The sum of the three channels from `at` on. */
export const brightness = (values: Float32Array, at: number): number => values[at] + values[at + 1] + values[at + 2];

/** From the axes of an environment that is rotated by `degrees` to the world's. */
export function toWorld([x, y, z]: Vec3, degrees: number): Vec3 {
  const cosine = Math.cos(degrees * Math.PI / 180);
  const sine = Math.sin(degrees * Math.PI / 180);
  return [cosine * x + sine * z, y, cosine * z - sine * x];
}

export function sunInWorld({ sun }: Sky, degrees: number): Sun | undefined {
  return sun && { direction: toWorld(sun.direction, degrees), light: sun.light };
}

/** The mean light on a white surface that faces every way, sun and all, with its channels summed. */
export function levelOf({ mean, sun }: Sky): number {
  return mean.reduce((sum, value, channel) => sum + value + (sun?.light[channel] ?? 0) / 4, 0);
}

/** Takes a small bright light out of the cells, since rays would blur its shadow. */
function takeSun(cells: Float32Array): Sun | undefined {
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
  return { direction: toVec3(centre.map((value) => value / Math.hypot(...centre))), light: toVec3(light) };
}

/** A clamped cosine is about a quarter plus half the cosine. */
function outline(cells: Float32Array): Pick<Sky, "mean" | "shape"> {
  const mean = [FAINT, FAINT, FAINT];
  const towards = [0, 0, 0];
  for (let at = 0; at < cells.length; at += CELL_FLOATS) {
    for (let i = 0; i < 3; i++) {
      mean[i] += CELL_SPREAD * cells[at + i] / 4;
      towards[i] += CELL_SPREAD * brightness(cells, at) * cells[at + DIRECTION + i] / 2;
    }
  }
  return { mean: toVec3(mean), shape: toVec3(towards.map((value) => value / (mean[0] + mean[1] + mean[2]))) };
}

export function readSky({ dispatch, view }: PassContext, buffer: GpuBuffer): Sky {
  const cells = new Float32Array(CELL_FLOATS * CELLS);
  buffer.write(cells);
  const unturned = [1, 0, view.environment!.intensity, 0];
  dispatch(SKY, [COLUMNS, ROWS], { SkyCells: buffer, uEnvironmentSettings: unturned });
  buffer.read(cells);
  const sun = takeSun(cells);
  return { cells, sun, ...outline(cells) };
}
