// Cuts a hollow model, such as a bowl or a bin, into convex pieces that leave its inside free.
import { Box, drawnParts, type Node, primitivesOf, vec3 } from "../../../../plugin.ts";
import { facesOf, hullAround, pointAt } from "./hulls.ts";

/** Along the longest side. */
const CELLS = 48;
/** Air that so many of the six directions lead from to a wall lies inside. A ring has four. */
const LEAST_WALLS = 4;
/** As parts of the hull's volume: the inside that makes a model hollow, and that its pieces may still fill. */
const LEAST_INSIDE = 0.1;
const LEFT_INSIDE = 0.02;
const MOST_PIECES = 48;
/** How many places of air, and of the surface, a cut is judged by. */
const MOST_PROBES = 400;

const [UNKNOWN, WALL, AIR] = [0, 1, 2];

interface Piece {
  /** On the surface, end to end. */
  points: number[];
  /** The middles of the cells of air that its hull fills. */
  air: number[][];
  corners: Float32Array;
}

class Grid {
  readonly side: number;
  readonly counts: number[];
  readonly strides: number[];
  readonly cells: Uint8Array;
  readonly #origin: number[];

  /** It has a layer of air all round. */
  constructor({ min, size }: Box) {
    this.side = Math.max(...size) / CELLS;
    this.counts = size.map((length) => Math.floor(length / this.side) + 5);
    this.strides = [1, this.counts[0], this.counts[0] * this.counts[1]];
    this.cells = new Uint8Array(this.strides[2] * this.counts[2]);
    this.#origin = min.map((value) => value - 2.25 * this.side);
  }

  cellOf(point: ArrayLike<number>): number {
    return this.strides.reduce(
      (cell, stride, axis) => cell + stride * Math.floor((point[axis] - this.#origin[axis]) / this.side),
      0,
    );
  }

  placeOf(cell: number, axis: number): number {
    return Math.floor(cell / this.strides[axis]) % this.counts[axis];
  }

  middleOf(cell: number): number[] {
    return this.#origin.map((start, axis) => start + this.side * (this.placeOf(cell, axis) + 0.5));
  }

  /** Marks all that can be reached from outside. */
  flood(): void {
    for (const open = [0]; open.length > 0;) {
      const cell = open.pop()!;
      if (this.cells[cell] !== UNKNOWN) continue;
      this.cells[cell] = AIR;
      for (const stride of this.strides) open.push(cell - stride, cell + stride);
    }
  }

  /** For each cell, in how many of the six directions a wall lies. */
  wallsAround(): Uint8Array {
    const walls = new Uint8Array(this.cells.length);
    for (const [axis, stride] of this.strides.entries()) {
      const count = this.counts[axis];
      for (let start = 0; start < walls.length; start++) {
        if (this.placeOf(start, axis) > 0) continue;
        for (const [first, step] of [[start, stride], [start + (count - 1) * stride, -stride]]) {
          for (let index = 0, passed = 0; index < count; index++) {
            walls[first + index * step] += passed;
            if (this.cells[first + index * step] === WALL) passed = 1;
          }
        }
      }
    }
    return walls;
  }
}

/** Marks the cells that a model's triangles pass through, and gives one point of the surface in each. */
function markWalls(model: Node, grid: Grid): number[] {
  const points: number[] = [];
  const point = [0, 0, 0];
  for (const part of drawnParts(model)) {
    for (const corners of primitivesOf(part)) {
      const [a, b, c] = [0, 3, 6].map((at) => pointAt(corners, at));
      const steps =
        Math.ceil(2 * Math.max(vec3.distance(a, b), vec3.distance(b, c), vec3.distance(c, a)) / grid.side) || 1;
      for (let i = 0; i <= steps; i++) {
        for (let j = 0; i + j <= steps; j++) {
          for (let axis = 0; axis < 3; axis++) {
            point[axis] = a[axis] + (i * (b[axis] - a[axis]) + j * (c[axis] - a[axis])) / steps;
          }
          const cell = grid.cellOf(point);
          if (grid.cells[cell] === UNKNOWN) points.push(...point);
          grid.cells[cell] = WALL;
        }
      }
    }
  }
  return points;
}

/** A piece fills a cell that it only reaches into, or the hull of a rim would pass between two layers as a lid. */
function pieceOf(points: number[], air: number[][], size: number): Piece {
  const corners = hullAround(points, size, 4);
  const faces = facesOf(corners);
  const reach = size / CELLS / 2;
  const isFilled = (middle: number[]): boolean =>
    faces.every(([normal, distance]) => vec3.dot(normal, middle) <= distance + reach);
  return { points, corners, air: air.filter(isFilled) };
}

/** It tries cuts through the middle of its air, and along the walls on either side. */
function halvesOf({ points, air }: Piece, grid: Grid, size: number): Piece[] {
  const { min, max, center } = Box.around(air.flat());
  const probes = air.filter((_, index) => index % Math.ceil(air.length / MOST_PROBES) === 0);
  const sidesOf = (axis: number, at: number): number[][] =>
    [true, false].map((isLow) => points.filter((_, index) => (points[index - index % 3 + axis] < at) === isLow));
  const thinned = (side: number[]): number[] =>
    side.filter((_, index) => Math.floor(index / 3) % Math.ceil(side.length / 3 / MOST_PROBES) === 0);
  const cuts = [0, 1, 2].flatMap((axis) =>
    [center[axis], min[axis] - grid.side / 2, max[axis] + grid.side / 2].flatMap((at) => {
      const sides = sidesOf(axis, at);
      if (sides.some(({ length }) => length < 12)) return [];
      const left = sides.map((side) => pieceOf(thinned(side), probes, size).air.length);
      // Of cuts that free as much, one that shares the rest evenly helps the next most.
      return { sides, cost: left[0] + left[1] + Math.max(...left) / 4 };
    })
  );
  const [best] = cuts.sort((a, b) => a.cost - b.cost);
  return best?.sides.map((side) => pieceOf(side, air, size)) ?? [];
}

/** The corners of each piece, or undefined for a model that holds nothing. `corners` are those of its hull. */
export function hollowPieces(model: Node, corners: Float32Array): Float32Array[] | undefined {
  const box = Box.around(corners);
  const size = Math.max(...box.size);
  const grid = new Grid(box);
  const surface = markWalls(model, grid);
  grid.flood();
  const walls = grid.wallsAround();
  const inside = [...walls.keys()].filter((cell) => grid.cells[cell] === AIR && walls[cell] >= LEAST_WALLS);
  const volume = grid.cells.filter((cell) => cell !== AIR).length + inside.length;
  if (inside.length < LEAST_INSIDE * volume) return undefined;

  // With the hull's own corners, it stands on a floor just as that does.
  const pieces: Piece[] = [{
    points: [...surface, ...corners],
    corners,
    air: inside.map((cell) => grid.middleOf(cell)),
  }];
  while (pieces.length < MOST_PIECES && pieces.reduce((sum, { air }) => sum + air.length, 0) > LEFT_INSIDE * volume) {
    const [worst] = pieces.sort((a, b) => b.air.length - a.air.length);
    const halves = halvesOf(worst, grid, size);
    if (halves.length > 0) pieces.splice(0, 1, ...halves);
    else worst.air = [];
  }
  return pieces.map(({ points }) => hullAround(points, size));
}
