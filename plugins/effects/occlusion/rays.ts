// Cuts the sky into pieces, each of which one ray stands for.
import { brightness, CELL_FLOATS, CELL_SPREAD, CELLS, COLUMNS, DIRECTION, ROWS, type Sky, toWorld } from "./sky.ts";

/** Each set covers the whole sphere. Neighbouring patches take different ones, and are averaged three by three. */
export const SETS = 9;
export const RAYS = 32;
export const PIECES = SETS * RAYS;
/** Each piece has this many directions to choose from, so that an average over more patches gains from them. */
export const VARIANTS = 16;
/** A piece's light is its three channels and its solid angle, all over π. */
export const SPREAD = 3;
export const PIECE_FLOATS = 4;

export interface Rays {
  /** In the world: variant after variant, and in each, set after set. */
  directions: Float32Array;
  /** Which part of which cell of the sky belongs to which piece. */
  parts: { cell: number; piece: number; share: number }[];
}

/** Shuffles a set, so that its first few rays already point all ways. */
const SCATTER = 21;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** A cell, by its place along two Hilbert curves that lie side by side. */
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
  return y * COLUMNS + x + (step < CELLS / 2 ? 0 : ROWS);
}

/** Each run of pieces is dealt from another set, or one set would have the same corner of every run. */
function deal(place: number): number {
  const run = Math.floor(place / SETS);
  const set = (place + Math.floor(SETS * run * GOLDEN_RATIO)) % SETS;
  return set * RAYS + run * SCATTER % RAYS;
}

/**
 * Cuts the curve into pieces that matter equally: half by their light, and half by their size, for what bounces.
 * The cells are those of a sky that is rotated by `degrees`.
 */
function chooseRays(cells: Float32Array, degrees: number): Rays {
  let total = 0;
  for (let at = 0; at < cells.length; at += CELL_FLOATS) total += brightness(cells, at);
  const directions = new Float32Array(3 * VARIANTS * PIECES);
  const parts: Rays["parts"] = [];
  for (let step = 0, start = 0, ray = 0; step < CELLS; step++) {
    const cell = alongCurve(step);
    const at = CELL_FLOATS * cell;
    const length = PIECES * (1 / CELLS + (total > 0 ? brightness(cells, at) / total : 1 / CELLS)) / 2;
    const end = start + length;
    for (let place = Math.floor(start); place < Math.min(end, PIECES); place++) {
      parts.push({ cell, piece: deal(place), share: (Math.min(place + 1, end) - Math.max(place, start)) / length });
    }
    for (; ray + 0.5 < VARIANTS * end; ray++) {
      const place = Math.floor(ray / VARIANTS);
      const variant = (ray + 7 * place) % VARIANTS;
      const from = at + DIRECTION;
      const direction = toWorld([cells[from], cells[from + 1], cells[from + 2]], degrees);
      directions.set(direction, 3 * (variant * PIECES + deal(place)));
    }
    start = end;
  }
  return { directions, parts };
}

const lastChosen = new WeakMap<Sky, { rotation: number | "turning"; rays: Rays }>();

/** For a sky that is rotated by so many degrees, or for a whole turn from 0. A moving scene asks again each frame. */
export function raysFor(sky: Sky, rotation: number | "turning"): Rays {
  if (lastChosen.get(sky)?.rotation !== rotation) {
    const rays = rotation === "turning" ? chooseRays(averagedOverTurn(sky.cells), 0) : chooseRays(sky.cells, rotation);
    lastChosen.set(sky, { rotation, rays });
  }
  return lastChosen.get(sky)!.rays;
}

/** The light of each piece, once the sky has turned `degrees` further than the rays were chosen for. */
export function lightOfPieces({ parts }: Rays, cells: Float32Array, degrees = 0): Float32Array {
  const shift = Math.round(COLUMNS * degrees / 360);
  const pieces = new Float32Array(PIECE_FLOATS * PIECES);
  for (const { cell, piece, share } of parts) {
    const from = CELL_FLOATS * (cell - cell % COLUMNS + (cell + shift) % COLUMNS);
    const spread = SETS * CELL_SPREAD * share;
    for (let channel = 0; channel < 3; channel++) {
      pieces[PIECE_FLOATS * piece + channel] += spread * cells[from + channel];
    }
    pieces[PIECE_FLOATS * piece + SPREAD] += spread;
  }
  return pieces;
}

/** The sky as a whole turn averages it, for rays that must serve every rotation. */
function averagedOverTurn(cells: Float32Array): Float32Array {
  const averaged = cells.slice();
  for (let row = 0; row < cells.length; row += CELL_FLOATS * COLUMNS) {
    const end = row + CELL_FLOATS * COLUMNS;
    for (let channel = 0; channel < 3; channel++) {
      let sum = 0;
      for (let at = row + channel; at < end; at += CELL_FLOATS) sum += cells[at];
      for (let at = row + channel; at < end; at += CELL_FLOATS) averaged[at] = sum / COLUMNS;
    }
  }
  return averaged;
}
