// Fills the outlines that a plane leaves in a solid. All points are in the plane, as x and y.
import earcut from "earcut";
import { Box } from "../../../plugin.ts";

type Point = readonly [number, number];

/** Ends that are nearer than this part of the whole are one point, and a gap below the second is a crack to be closed. */
const SAME = 1e-6;
const CRACK = 0.01;
const MOST_OPEN = 2000;

const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
const boxOf = (points: Point[]): Box => Box.around(points.flatMap(([x, y]) => [x, y, 0]));

/** Joins lines end to end, whichever way each runs. A closed chain ends on its first point. */
function chainsOf(ends: Point[], grain: number): Point[][] {
  const keys = ends.map(([x, y]) => `${Math.round(x / grain)} ${Math.round(y / grain)}`);
  const meeting = Map.groupBy(ends.keys().filter((end) => keys[end] !== keys[end ^ 1]), (end) => keys[end]);
  const used = new Uint8Array(ends.length / 2);
  function follow(key: string): Point[] {
    const points: Point[] = [];
    for (let end; (end = meeting.get(key)!.find((each) => !used[each >> 1])) !== undefined; key = keys[end ^ 1]) {
      used[end >> 1] = 1;
      points.push(ends[end ^ 1]);
    }
    return points;
  }
  const chains: Point[][] = [];
  for (const [key, some] of meeting) {
    while (some.some((end) => !used[end >> 1])) chains.push([...follow(key).reverse(), ends[some[0]], ...follow(key)]);
  }
  return chains;
}

/** Faces that were meshed apart need not share their edges' vertices. Gives the chains that are closed, or nearly. */
function loopsOf(chains: Point[][], side: number): Point[][] {
  const crack = CRACK * side;
  const gapOf = (chain: Point[]): number => distance(chain[0], chain.at(-1)!);
  const { loops = [], open = [] } = Object.groupBy(
    chains,
    (chain) => gapOf(chain) <= 2 * SAME * side ? "loops" : "open",
  );
  for (let chain = open.length > MOST_OPEN ? undefined : open.pop(); chain; chain = open.pop()) {
    for (;;) {
      const gaps = open.map((other) =>
        Math.min(distance(chain!.at(-1)!, other[0]), distance(chain!.at(-1)!, other.at(-1)!))
      );
      const least = Math.min(...gaps);
      if (least > crack || (chain.length > 2 && gapOf(chain) <= least)) break;
      const [next] = open.splice(gaps.indexOf(least), 1);
      chain = chain.concat(distance(chain.at(-1)!, next[0]) === least ? next : next.reverse());
    }
    if (gapOf(chain) <= crack) loops.push(chain);
  }
  return loops.filter(({ length }) => length > 3);
}

function isWithin([x, y]: Point, loop: Point[]): boolean {
  let crossings = 0;
  loop.forEach(([ax, ay], at) => {
    const [bx, by] = loop.at(at - 1)!;
    if (ay > y !== by > y && x < ax + (y - ay) / (by - ay) * (bx - ax)) crossings++;
  });
  return crossings % 2 === 1;
}

/** `ends` has two points for each line. Gives three for each triangle. An outline that stays open has none. */
export function capsOf(ends: Point[]): Point[] {
  const side = Math.max(...boxOf(ends).size);
  if (!(side > 0)) return [];
  const loops = loopsOf(chainsOf(ends, SAME * side), side);
  const shapes = loops.map((loop) => ({ loop, box: boxOf(loop), isHole: false, holes: [] as Point[][] }))
    .sort(({ box: a }, { box: b }) => b.size[0] * b.size[1] - a.size[0] * a.size[1]);
  // What lies within a solid is a hole, and what lies within a hole is solid again.
  for (const [index, shape] of shapes.entries()) {
    const holder = shapes.slice(0, index).findLast(({ loop, box }) =>
      [0, 1].every((axis) => box.min[axis] <= shape.box.min[axis] && box.max[axis] >= shape.box.max[axis]) &&
      isWithin(shape.loop[0], loop)
    );
    shape.isHole = holder?.isHole === false;
    if (shape.isHole) holder!.holes.push(shape.loop);
  }
  return shapes.filter(({ isHole }) => !isHole).flatMap(({ loop, holes }) => {
    const points = [loop, ...holes].flat();
    let start = 0;
    const starts = [loop, ...holes].slice(0, -1).map(({ length }) => start += length);
    return earcut(points.flat(), starts).map((index) => points[index]);
  });
}
