// Convolves a panorama with a lobe by summing over all of it, coarsely where the lobe is flat and finely where it is
// not. Unlike random sampling it has no noise, so a small sun leaves no speckles.
import type { Lobe } from "./lobes.ts";
import { HEIGHT, type Panorama, WIDTH } from "./panorama.ts";
import { type Direction, octahedralCell, panoramaDirection } from "./sphere.ts";

/** A cell holds its light, its solid angle, and the direction of the centre of its brightness. */
const RED = 0;
const GREEN = 1;
const BLUE = 2;
const SOLID_ANGLE = 3;
const X = 4;
const Y = 5;
const Z = 6;
const FIELDS = 7;
const FINEST = 7;
const COARSEST = 3;
/** A cell is opened while it spans more than this part of its distance from the lobe's axis, plus the lobe's width. */
const OPENING = 0.3;
/** Gives a black cell a centre too. */
const FAINT = 1e-12;

/** Level n is an octahedral map with 2ⁿ cells a side. */
export class LightTree {
  readonly #levels: Float64Array[] = [];
  readonly #stack = new Int32Array(2 * (4 ** COARSEST + 4 * FINEST));

  constructor({ rgb }: Panorama) {
    const cells = this.#levels[FINEST] = new Float64Array(FIELDS * 4 ** FINEST);
    const columns = Array.from({ length: WIDTH }, (_, column) => panoramaDirection((column + 0.5) / WIDTH, 0.5));
    for (let row = 0, pixel = 0; row < HEIGHT; row++) {
      const [radius, y] = panoramaDirection(0.5, (row + 0.5) / HEIGHT);
      for (let column = 0; column < WIDTH; column++, pixel += 3) {
        const x = radius * columns[column][0];
        const z = radius * columns[column][2];
        const at = FIELDS * octahedralCell(x, y, z, 2 ** FINEST);
        const brightness = radius * (rgb[pixel] + rgb[pixel + 1] + rgb[pixel + 2] + FAINT);
        for (let channel = 0; channel < 3; channel++) cells[at + channel] += radius * rgb[pixel + channel];
        cells[at + SOLID_ANGLE] += radius;
        cells[at + X] += brightness * x;
        cells[at + Y] += brightness * y;
        cells[at + Z] += brightness * z;
      }
    }
    for (let level = FINEST; level >= COARSEST; level--) this.#finish(level);
  }

  /** Writes at `target[at]` the average light under a lobe about a direction. */
  average([x, y, z]: Direction, lobe: Lobe, target: Float32Array, at: number): void {
    const stack = this.#stack;
    const widthSquared = lobe.width ** 2;
    let top = 0;
    let red = 0;
    let green = 0;
    let blue = 0;
    let total = 0;
    for (let cell = 0; cell < 4 ** COARSEST; cell++) stack[top++] = cell << 4 | COARSEST;
    while (top > 0) {
      const level = stack[--top] & 15;
      const cell = stack[top] >> 4;
      const cells = this.#levels[level];
      const from = FIELDS * cell;
      const span = 3.545 / (1 << level); // The root of 4π.
      const cosine = x * cells[from + X] + y * cells[from + Y] + z * cells[from + Z];
      if (cosine < lobe.horizon - span) continue;
      if (level < FINEST && span * span > OPENING * OPENING * (2 - 2 * cosine + widthSquared)) {
        const first = (cell >> level << level + 2) + 2 * (cell & (1 << level) - 1);
        const side = 2 << level;
        stack[top++] = first << 4 | level + 1;
        stack[top++] = first + 1 << 4 | level + 1;
        stack[top++] = first + side << 4 | level + 1;
        stack[top++] = first + side + 1 << 4 | level + 1;
      } else if (cosine > lobe.horizon) {
        const weight = lobe.height(cosine);
        red += weight * cells[from + RED];
        green += weight * cells[from + GREEN];
        blue += weight * cells[from + BLUE];
        total += weight * cells[from + SOLID_ANGLE];
      }
    }
    target[at] = red / total;
    target[at + 1] = green / total;
    target[at + 2] = blue / total;
  }

  /** Adds a level's cells into the next coarser one, then makes their directions unit vectors. */
  #finish(level: number): void {
    const cells = this.#levels[level];
    const side = 2 ** level;
    const parents = this.#levels[level - 1] = new Float64Array(cells.length / 4);
    for (let cell = 0; cell < side * side; cell++) {
      const from = FIELDS * cell;
      const to = FIELDS * ((cell >> level + 1) * side / 2 + (cell % side >> 1));
      for (let field = 0; field < FIELDS; field++) parents[to + field] += cells[from + field];
      const length = Math.hypot(cells[from + X], cells[from + Y], cells[from + Z]) || 1;
      for (const axis of [X, Y, Z]) cells[from + axis] /= length;
    }
  }
}
