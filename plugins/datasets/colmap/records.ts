// What a COLMAP model keeps of each frame: its camera, and a coarse grid of its depth and colour.
import {
  BacklotError,
  type Camera,
  type DatasetFrame,
  type OpenCvCamera,
  type PosedFrame,
  quote,
  type Samples,
  type Size,
} from "../../../plugin.ts";
import { openCvOf } from "../objects/tools.ts";
import { toColmap } from "./lenses.ts";
import type { ColmapJob } from "./mod.ts";

/** Every `step`th pixel of the box around what is drawn. */
export interface Grid {
  left: number;
  top: number;
  step: number;
  columns: number;
  rows: number;
}

export interface ColmapRecord {
  frame: number;
  /** Frames of one moment show the same pose. */
  moment: number;
  name: string;
  size: Size;
  camera: OpenCvCamera;
  grid: Grid;
  /** In base64: a float, and three bytes, for each of the grid's pixels. */
  depths: string;
  colors: string;
}

/** The grids of all frames are in memory together. Each has this many pixels for each point that it should give. */
const PIXELS_A_POINT = 16;
const LEAST_PIXELS = 48 ** 2;
const MOST_PIXELS = 512 ** 2;

export function checkCamera(camera: Camera, size: Size): void {
  toColmap(openCvOf(camera, size), size);
}

/** COLMAP's text has no way to escape a name. Its binary files, which it reads first, hold any. */
export function checkName({ files: { color }, shot }: PosedFrame): void {
  if (/\p{Cc}/u.test(color)) {
    throw new BacklotError("INVALID_ARGUMENT", `COLMAP cannot name the picture ${quote(color)}`);
  }
  if (color.includes(" ")) shot.warn("its pictures' names have spaces, so only COLMAP's binary files can be read");
}

function gridOver(depth: Samples, [width, height]: Size, pixels: number): Grid {
  let left = width;
  let top = height;
  let right = -1;
  let bottom = -1;
  for (let y = 0; y < height; y++) {
    const row = depth.subarray(y * width, (y + 1) * width);
    const first = row.findIndex(Boolean);
    if (first < 0) continue;
    left = Math.min(left, first);
    top = Math.min(top, y);
    right = Math.max(right, row.findLastIndex(Boolean));
    bottom = y;
  }
  if (bottom < 0) return { left: 0, top: 0, step: 1, columns: 0, rows: 0 };
  const across = right - left + 1;
  const down = bottom - top + 1;
  const step = Math.ceil(Math.sqrt(across * down / pixels));
  return { left, top, step, columns: Math.ceil(across / step), rows: Math.ceil(down / step) };
}

export function recordOf(drawn: DatasetFrame, { points }: ColmapJob): ColmapRecord {
  const { frame, count, time, size, camera, files, shot, arrays: { color, depth } } = drawn;
  const grid = gridOver(depth, size, Math.min(MOST_PIXELS, Math.max(LEAST_PIXELS, PIXELS_A_POINT * points / count)));
  const { left, top, step, columns, rows } = grid;
  const depths = new Float32Array(columns * rows);
  const colors = new Uint8Array(3 * columns * rows);
  for (let cell = 0; cell < depths.length; cell++) {
    const pixel = (top + step * Math.floor(cell / columns)) * size[0] + left + step * (cell % columns);
    depths[cell] = depth[pixel];
    colors.set(color.subarray(4 * pixel, 4 * pixel + 3), 3 * cell);
  }
  return {
    frame,
    size,
    grid,
    camera: camera.toOpenCV(size),
    moment: shot.animation === null && !shot.plan.span ? 0 : time,
    name: files.color.replace(/^images\//, ""),
    depths: new Uint8Array(depths.buffer).toBase64(),
    colors: colors.toBase64(),
  };
}
