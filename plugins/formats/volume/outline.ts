// Finds what a style shows of a volume, so that framing leaves out its empty margin.
import { Box, vec3 } from "../../../plugin.ts";
import type { Facts } from "./facts.ts";
import { peaksOf, type Values } from "./voxels.ts";

/** A coarse copy of a volume, as `peaksOf` makes it. */
export interface Cells extends Values {
  /** In voxels. */
  side: number;
}

/** The voxels whose value, or its magnitude, is above some value. */
export interface Filling {
  above: number;
  magnitude: boolean;
}

/** What a camera should hold. All of it is plain data, so that an unchanged one is quickly told. */
export interface Subject extends Filling {
  /** Where each of the scene's axes is cut, in metres, if it is. */
  cuts: (number | null)[];
  overlay?: Filling;
}

const CELLS_A_SIDE = 48;
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [bits & 1, bits >> 1 & 1, bits >> 2]);

export function summarise(values: Values): Cells {
  const side = Math.ceil(Math.max(values.width, values.height, values.depth) / CELLS_A_SIDE);
  return { ...peaksOf(values, side, 0), side };
}

/** The corners of the filled stretch of each row of cells, in the scene. */
function filledPoints({ cells, grid, toScene }: Facts, { above, magnitude }: Filling): number[] {
  const { width, height, depth, side, data } = cells;
  const points: number[] = [];
  const corner = [0, 0, 0];
  for (let row = 0; row < height * depth; row++) {
    const isFilled = (i: number): boolean => data[4 * (row * width + i) + Number(magnitude)] > above;
    let first = 0;
    let last = width - 1;
    while (first <= last && !isFilled(first)) first++;
    if (first > last) continue;
    while (!isFilled(last)) last--;
    for (const [i, j, k] of CORNERS) {
      corner[0] = Math.min(side * (i ? last + 1 : first), grid[0]);
      corner[1] = Math.min(side * (row % height + j), grid[1]);
      corner[2] = Math.min(side * (Math.floor(row / height) + k), grid[2]);
      points.push(...vec3.transformMat4(corner, corner, toScene));
    }
  }
  return points;
}

/** Empty if nothing shows, which leaves the whole volume to be framed. */
export function outlineOf(scan: Facts, subject: Subject, overlay?: Facts): Float32Array {
  // An overlay is drawn only within its scan.
  const withinScan = (place: number, index: number): number => {
    const middle = scan.center[index % 3];
    const half = scan.size[index % 3] / 2;
    return Math.min(Math.max(place, middle - half), middle + half);
  };
  const laidOver = overlay ? filledPoints(overlay, subject.overlay!).map(withinScan) : [];
  const points = Float32Array.from(filledPoints(scan, subject).concat(laidOver));
  if (points.length === 0 || subject.cuts.every((cut) => cut === null)) return points;

  // Each slice is framed by the breadth of all the anatomy, so that the scale is the same wherever it lies.
  const { corners } = Box.around(points);
  const slices = subject.cuts.flatMap((cut, axis) => cut === null ? [] : corners.map((at) => at.with(axis, cut)));
  return Float32Array.from(slices.flat());
}
