// A mask as polygons that run along the edges of its pixels, and so cover just those.
import type { Size } from "../../../../plugin.ts";
import type { Mask } from "./mask.ts";

/** Corners, with (0, 0) at the top left corner of the picture. */
export type Polygon = [x: number, y: number][];

/** Right, down, left and up. */
const STEPS = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/** From a corner to the pixel on the right of each step. */
const ON_RIGHT = [[0, 0], [-1, 0], [-1, -1], [0, -1]];

/** Clockwise around each piece, and anticlockwise around each hole. Each begins at the left end of its top edge. */
export function outlinesOf({ counts }: Pick<Mask, "counts">, [, height]: Size): Polygon[] {
  const runs: [start: number, end: number][] = [];
  for (let run = 0, start = 0; run < counts.length; start += counts[run++]) {
    if (run % 2 === 1) runs.push([start, start + counts[run]]);
  }
  if (runs.length === 0) return [];
  // It spans only the mask's columns. Bit 0 says that a pixel is set, and bit 1 that its top edge has been passed.
  const left = Math.floor(runs[0][0] / height);
  const width = Math.ceil(runs.at(-1)![1] / height) - left;
  const pixels = new Uint8Array(width * height);
  for (const [start, end] of runs) pixels.fill(1, start - left * height, end - left * height);
  const isSet = (x: number, y: number): boolean =>
    x >= 0 && x < width && y >= 0 && y < height && pixels[x * height + y] > 0;

  function follow(firstX: number, firstY: number): Polygon {
    const corners: Polygon = [];
    let [x, y, heading] = [firstX, firstY, 0];
    do {
      if (heading === 0) pixels[x * height + y] |= 2;
      x += STEPS[heading][0];
      y += STEPS[heading][1];
      const has = (way: number): boolean => isSet(x + ON_RIGHT[way % 4][0], y + ON_RIGHT[way % 4][1]);
      const turn = !has(heading) ? 1 : has(heading + 3) ? 3 : 0;
      if (turn > 0) corners.push([x + left, y]);
      heading = (heading + turn) % 4;
    } while (x !== firstX || y !== firstY || heading !== 0);
    return corners;
  }

  const outlines: Polygon[] = [];
  for (let at = 0; at < pixels.length; at++) {
    const y = at % height;
    if (pixels[at] === 1 && (y === 0 || pixels[at - 1] === 0)) outlines.push(follow((at - y) / height, y));
  }
  return outlines;
}

/** Below 0 for a hole. */
function areaOf(polygon: Polygon): number {
  return polygon.reduce((sum, [x, y], at) => sum + x * (polygon[(at + 1) % polygon.length][1] - y), 0);
}

function holds(polygon: Polygon, x: number, y: number): boolean {
  const crosses = ([edge, from]: number[], at: number): boolean =>
    edge > x && (from < y) !== (polygon[(at + 1) % polygon.length][1] < y);
  return polygon.filter(crosses).length % 2 === 1;
}

/** One polygon, which reaches each of the others by a line that it runs both ways, and which so covers nothing. */
export function joined([first, ...others]: Polygon[]): Polygon {
  return others.reduce((whole, other) => {
    const [x, y] = other[0];
    const distances = whole.map((corner) => (corner[0] - x) ** 2 + (corner[1] - y) ** 2);
    const nearest = distances.reduce((best, distance, at) => distance < distances[best] ? at : best, 0);
    return whole.slice(0, nearest + 1).concat(other, [other[0]], whole.slice(nearest));
  }, first);
}

/** One for each piece. Readers take the union of an object's polygons, so a hole is joined to what lies around it. */
export function polygonsOf(mask: Pick<Mask, "counts">, size: Size): Polygon[] {
  const outlines = outlinesOf(mask, size).map((polygon) => ({
    polygon,
    area: areaOf(polygon),
    holes: [] as Polygon[],
  }));
  const pieces = outlines.filter(({ area }) => area > 0).sort((a, b) => a.area - b.area);
  for (const { polygon: hole } of outlines.filter(({ area }) => area < 0)) {
    // Its first corner ends a top edge, below which lies a pixel of its piece.
    const [x, y] = hole[0];
    pieces.find(({ polygon }) => holds(polygon, x - 0.5, y + 0.5))!.holes.push(hole);
  }
  return pieces.reverse().map(({ polygon, holes }) => joined([polygon, ...holes]));
}
