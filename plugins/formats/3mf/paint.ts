// Slicers keep what is painted on a triangle as a tree of ever smaller triangles, in hex digits read from the last.
// A digit's low two bits count the sides that are halved. Its high two name the corner that the cut is relative to or,
// where no side is halved, the filament; 3 there means that further digits add to it.
import { invalid } from "../../../plugin.ts";

/** The weights of a triangle's corners. */
export type Point = readonly [number, number, number];

const WHOLE: Point[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const DEEPEST = 64;

const between = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2];

/** In the order in which they are stored. */
function cut([a, b, c]: Point[], sides: number): Point[][] {
  const ab = between(a, b);
  const bc = between(b, c);
  const ca = between(c, a);
  if (sides === 1) return [[bc, c, a], [a, b, bc]];
  if (sides === 2) return [[b, c, ca], [ab, b, ca], [a, ab, ca]];
  return [[ab, bc, ca], [bc, c, ca], [ab, b, bc], [a, ab, ca]];
}

/** Gives each patch with its filament, counted from 1. It is 0 where nothing is painted. */
export function readPaint(code: string, patch: (filament: number, corners: Point[]) => void): void {
  const damaged = (): never => invalid("the painting on a triangle is damaged");
  let at = code.length;
  const digit = (): number => {
    const value = parseInt(code[--at], 16);
    return value >= 0 ? value : damaged();
  };
  const read = (corners: Point[], depth: number): void => {
    if (depth > DEEPEST) damaged();
    const first = digit();
    const sides = first & 3;
    let high = first >> 2;
    if (sides > 0) {
      const turned = corners.map((_, i) => corners[(i + high) % 3]);
      return cut(turned, sides).forEach((piece) => read(piece, depth + 1));
    }
    for (let more = high === 3 ? 15 : 0; more === 15;) high += more = digit();
    patch(high, corners);
  };
  read(WHOLE, 0);
}
