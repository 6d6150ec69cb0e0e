// The scene as solid voxels, and rays through them. Lengths here are in cells.
import type { Vec3 } from "../../../plugin.ts";
import { BLOCKS, STEPS } from "./survey.ts";

const NUDGE = 1e-4;
const WIDEST_CUBE = 255;

/**
 * For each octant that a ray can point into and each block, the side of the largest empty cube of blocks that has its
 * near corner there. A ray that leaves a surface crosses open space in a step or two.
 */
function emptyCubes(filled: Uint8Array, [width, height, depth]: number[]): Uint8Array {
  const cubes = new Uint8Array(8 * filled.length).fill(WIDEST_CUBE);
  for (let octant = 0; octant < 8; octant++) {
    const own = cubes.subarray(octant * filled.length);
    const a = octant & 1 ? 1 : -1;
    const b = octant & 2 ? width : -width;
    const c = octant & 4 ? width * height : -width * height;
    for (let k = 1; k < depth - 1; k++) {
      for (let j = 1; j < height - 1; j++) {
        const row = width * ((b > 0 ? height - 1 - j : j) + height * (c > 0 ? depth - 1 - k : k));
        for (let i = 1, at = row + (a > 0 ? width - 2 : 1), before = WIDEST_CUBE; i < width - 1; i++, at -= a) {
          const beside = Math.min(own[at + b], own[at + c], own[at + b + c]);
          own[at] = filled[at] ? 0 : 1 + Math.min(own[at + a], beside, before, WIDEST_CUBE - 1);
          before = beside;
        }
      }
    }
  }
  return cubes;
}

/** A cell is two voxels a side, and a block two cells. */
export class Voxels {
  readonly #size: Vec3;
  readonly #blocks: number[];
  /** For each cell, a bit for each of its voxels that blocks light. */
  readonly #solid: Uint8Array;
  readonly #cubes: Uint8Array;

  constructor(size: Vec3, surfels: Uint8Array) {
    const [width, height, depth] = this.#size = size;
    const [across, up, deep] = this.#blocks = size.map((cells) => cells + 1 >> 1);
    const solid = this.#solid = new Uint8Array(width * height * depth);
    const filled = new Uint8Array(across * up * deep);
    const words = new Uint16Array(surfels.buffer, surfels.byteOffset, surfels.length / 2);
    for (let at = 0; at < words.length; at += 8) {
      if (!(words[at + 3] & BLOCKS)) continue;
      const i = 2 * words[at] / STEPS | 0;
      const j = 2 * words[at + 1] / STEPS | 0;
      const k = 2 * words[at + 2] / STEPS | 0;
      solid[(i >> 1) + width * ((j >> 1) + height * (k >> 1))] |= 1 << (i & 1 | (j & 1) << 1 | (k & 1) << 2);
      filled[(i >> 2) + across * ((j >> 2) + up * (k >> 2))] = 1;
    }
    this.#cubes = emptyCubes(filled, this.#blocks);
  }

  /** The cell that a ray from a surface meets, or -1. `surfaces` holds a place and a normal at `from`. */
  trace(surfaces: Float32Array, from: number, dx: number, dy: number, dz: number): number {
    const solid = this.#solid;
    const cubes = this.#cubes;
    const across = this.#blocks[0];
    const up = this.#blocks[1];
    const width = this.#size[0];
    const height = this.#size[1];
    const depth = this.#size[2];
    const nx = surfaces[from + 3];
    const ny = surfaces[from + 4];
    const nz = surfaces[from + 5];
    // A voxel whose middle is no further than this above the surface may be the surface itself. From here on, lengths
    // are in voxels.
    const skin = 0.5 * (Math.abs(nx) + Math.abs(ny) + Math.abs(nz)) + 0.1;
    const x = 2 * surfaces[from] + skin * nx;
    const y = 2 * surfaces[from + 1] + skin * ny;
    const z = 2 * surfaces[from + 2] + skin * nz;
    const level = (x - 0.5) * nx + (y - 0.5) * ny + (z - 0.5) * nz;
    const perX = 1 / (dx || 1e-12);
    const perY = 1 / (dy || 1e-12);
    const perZ = 1 / (dz || 1e-12);
    const sideX = dx < 0 ? 0 : 1;
    const sideY = dy < 0 ? 0 : 1;
    const sideZ = dz < 0 ? 0 : 1;
    const octant = (sideX + 2 * sideY + 4 * sideZ) * (cubes.length >> 3);
    const end = Math.min(
      (2 * width * sideX - x) * perX,
      (2 * height * sideY - y) * perY,
      (2 * depth * sideZ - z) * perZ,
    );
    for (let t = 0; t < end;) {
      const i = x + t * dx | 0;
      const j = y + t * dy | 0;
      const k = z + t * dz | 0;
      const cube = cubes[octant + (i >> 2) + across * ((j >> 2) + up * (k >> 2))];
      let exitX;
      let exitY;
      let exitZ;
      if (cube > 0) {
        exitX = 4 * ((i >> 2) + (sideX ? cube : 1 - cube));
        exitY = 4 * ((j >> 2) + (sideY ? cube : 1 - cube));
        exitZ = 4 * ((k >> 2) + (sideZ ? cube : 1 - cube));
      } else {
        const cell = (i >> 1) + width * ((j >> 1) + height * (k >> 1));
        const bits = solid[cell];
        if (bits >> (i & 1 | (j & 1) << 1 | (k & 1) << 2) & 1 && i * nx + j * ny + k * nz > level) return cell;
        const shift = bits ? 0 : 1;
        exitX = (i >> shift) + sideX << shift;
        exitY = (j >> shift) + sideY << shift;
        exitZ = (k >> shift) + sideZ << shift;
      }
      const a = (exitX - x) * perX;
      const b = (exitY - y) * perY;
      const c = (exitZ - z) * perZ;
      const nearer = a < b ? a : b;
      const exit = nearer < c ? nearer : c;
      t = (exit > t ? exit : t) + NUDGE;
    }
    return -1;
  }
}
