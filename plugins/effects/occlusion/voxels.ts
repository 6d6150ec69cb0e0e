// The scene as solid voxels, and rays through them. Lengths here are in cells.
import type { Vec3 } from "../../../plugin.ts";
import { STEPS } from "./survey.ts";

const NUDGE = 1e-4;

export class Voxels {
  readonly #size: Vec3;
  /** For each cell, a bit for each of its eight voxels that blocks light. */
  readonly #solid: Uint8Array;
  /** For each cell, the fewest steps along the axes that lead to one with something in it. */
  readonly #clearance: Uint8Array;

  constructor(size: Vec3, surfels: Uint8Array) {
    const [width, height, depth] = this.#size = size, slice = width * height;
    const solid = this.#solid = new Uint8Array(slice * depth);
    const clearance = this.#clearance = new Uint8Array(solid.length).fill(250);
    const words = new Uint16Array(surfels.buffer, surfels.byteOffset, surfels.length / 2);
    for (let at = 0; at < words.length; at += 8) {
      if (!words[at + 3]) continue;
      const x = 2 * words[at] / STEPS | 0, y = 2 * words[at + 1] / STEPS | 0, z = 2 * words[at + 2] / STEPS | 0;
      const cell = (x >> 1) + (y >> 1) * width + (z >> 1) * slice;
      solid[cell] |= 1 << (x & 1 | (y & 1) << 1 | (z & 1) << 2);
      clearance[cell] = 0;
    }
    // Running over the end of a row can only make a clearance smaller, which is safe.
    for (let cell = slice; cell < solid.length; cell++) {
      const nearest = Math.min(clearance[cell - 1], clearance[cell - width], clearance[cell - slice]);
      if (nearest < clearance[cell]) clearance[cell] = nearest + 1;
    }
    for (let cell = solid.length - 1; cell >= 0; cell--) {
      if (cell + slice >= solid.length) clearance[cell] = Math.min(clearance[cell], 1);
      else {
        const nearest = Math.min(clearance[cell + 1], clearance[cell + width], clearance[cell + slice]);
        if (nearest < clearance[cell]) clearance[cell] = nearest + 1;
      }
    }
  }

  /** The cell that a ray from a surface meets, or -1. `surfaces` holds a place and a normal at `from`. */
  trace(surfaces: Float32Array, from: number, dx: number, dy: number, dz: number): number {
    const solid = this.#solid, clearance = this.#clearance;
    const width = this.#size[0], height = this.#size[1], depth = this.#size[2];
    const nx = surfaces[from + 3], ny = surfaces[from + 4], nz = surfaces[from + 5];
    // A voxel whose middle is no further than this above the surface may be the surface itself.
    const skin = 0.25 * (Math.abs(nx) + Math.abs(ny) + Math.abs(nz)) + 0.05;
    const x0 = surfaces[from] + skin * nx, y0 = surfaces[from + 1] + skin * ny, z0 = surfaces[from + 2] + skin * nz;
    const level = x0 * nx + y0 * ny + z0 * nz;
    const perX = 1 / (dx || NUDGE), perY = 1 / (dy || NUDGE), perZ = 1 / (dz || NUDGE);
    const sideX = dx < 0 ? 0 : 1, sideY = dy < 0 ? 0 : 1, sideZ = dz < 0 ? 0 : 1;
    const perStep = 1 / (Math.abs(dx) + Math.abs(dy) + Math.abs(dz));
    for (let t = 0;;) {
      const x = x0 + t * dx, y = y0 + t * dy, z = z0 + t * dz;
      if (!(x >= 2 && y >= 2 && z >= 2 && x < width - 2 && y < height - 2 && z < depth - 2)) return -1;
      const i = 2 * x | 0, j = 2 * y | 0, k = 2 * z | 0;
      const cell = (i >> 1) + width * ((j >> 1) + height * (k >> 1)), free = clearance[cell];
      if (free > 3) {
        t += (free - 2.5) * perStep;
        continue;
      }
      let exitX = (i >> 1) + sideX, exitY = (j >> 1) + sideY, exitZ = (k >> 1) + sideZ;
      if (free === 0) {
        const filled = solid[cell] >> (i & 1 | (j & 1) << 1 | (k & 1) << 2) & 1;
        if (filled && (i + 0.5) * nx + (j + 0.5) * ny + (k + 0.5) * nz > 2 * level) return cell;
        exitX = (i + sideX) / 2, exitY = (j + sideY) / 2, exitZ = (k + sideZ) / 2;
      }
      const a = (exitX - x) * perX, b = (exitY - y) * perY, c = (exitZ - z) * perZ;
      t += (a < b ? (a < c ? a : c) : b < c ? b : c) + NUDGE;
    }
  }
}
