// USD's simple solids, as polygons.
import { NO_INDEX } from "../../mesh_tools/mod.ts";
import type { Prim } from "../stage/prim.ts";
import type { Polygons } from "./polygons.ts";

/** Points as x, y, z with the solid's axis along z, and faces as lists of points. */
type Solid = { points: number[][]; faces: number[][] };
/** A radius and a height. */
type Ring = [number, number];
type Measure = (name: string, usual: number) => number;

const SEGMENTS = 64;
const ARC_STEPS = 16;

/** Turns an outline, from the bottom of the axis to its top, about the axis. */
function revolve(outline: Ring[]): Solid {
  const round = Array.from({ length: SEGMENTS }, (_, i) => 2 * Math.PI * i / SEGMENTS);
  const points = outline.flatMap(([radius, z]) =>
    round.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle), z])
  );
  const faces = outline.slice(1).flatMap(([radius], ring) =>
    round.map((_, i) => {
      const [here, next] = [i, (i + 1) % SEGMENTS].map((segment) => SEGMENTS * ring + segment);
      return [here, ...outline[ring][0] ? [next] : [], next + SEGMENTS, ...radius ? [here + SEGMENTS] : []];
    })
  );
  return { points, faces };
}

/** A quarter of a circle, from a pole to the equator. */
const arc = (radius: number, centre: number, side: number): Ring[] =>
  Array.from({ length: ARC_STEPS + 1 }, (_, step) => {
    const angle = Math.PI / 2 * step / ARC_STEPS;
    return [radius * Math.sin(angle), centre + side * radius * Math.cos(angle)];
  });

const capsule = (height: number, bottom: number, top: number): Solid =>
  revolve([...arc(bottom, -height / 2, -1), ...arc(top, height / 2, 1).reverse().slice(height ? 0 : 1)]);

/** The side has several rings, since one long triangle cannot follow the normals round a tip. */
function frustum(height: number, bottom: number, top: number): Solid {
  const side = [0, 0.5, 0.75, 0.9, 0.98, 1].map((up): Ring => [(1 - up) * bottom + up * top, height * (up - 0.5)]);
  return revolve([[0, -height / 2], ...side, ...top ? [[0, height / 2] as Ring] : []]);
}

/** Corner i lies on the far side along each axis whose bit is set. */
const corners = (count: number, sizes: number[]): number[][] =>
  Array.from({ length: count }, (_, i) => sizes.map((size, axis) => size * ((i >> axis & 1) - 0.5)));

const SOLIDS = new Map<string, (measure: Measure, axis: string) => Solid>([
  ["Cube", (measure) => ({
    points: corners(8, [0, 1, 2].map(() => measure("size", 2))),
    faces: [[4, 5, 7, 6], [0, 2, 3, 1], [1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4]],
  })],
  ["Plane", (measure, axis) => {
    // Its width runs along x, or along z where x is its normal.
    const sizes = [measure("width", 2), measure("length", 2)];
    return { points: corners(4, [...axis === "Z" ? sizes : sizes.reverse(), 0]), faces: [[0, 1, 3, 2]] };
  }],
  ["Sphere", (measure) => capsule(0, measure("radius", 1), measure("radius", 1))],
  ["Capsule", (measure) => capsule(measure("height", 1), measure("radius", 0.5), measure("radius", 0.5))],
  ["Capsule_1", (measure) => capsule(measure("height", 1), measure("radiusBottom", 0.5), measure("radiusTop", 0.5))],
  ["Cylinder", (measure) => frustum(measure("height", 2), measure("radius", 1), measure("radius", 1))],
  ["Cylinder_1", (measure) => frustum(measure("height", 2), measure("radiusBottom", 1), measure("radiusTop", 1))],
  ["Cone", (measure) => frustum(measure("height", 2), measure("radius", 1), 0)],
]);

export const isSolid = ({ type }: Prim): boolean => SOLIDS.has(type);

/** Solids that are alike give the same polygons, by way of `known`. */
export function solidOf(prim: Prim, known: Map<string, Polygons>): Polygons {
  const axis = prim.text("axis") ?? "Z";
  const measures = ["size", "width", "length", "height", "radius", "radiusBottom", "radiusTop"];
  return known.getOrInsertComputed([prim.type, axis, ...measures.map((name) => prim.number(name))].join(), () => {
    const { points, faces } = SOLIDS.get(prim.type)!((name, usual) => Math.abs(prim.number(name) ?? usual), axis);
    const shift = axis === "X" ? 2 : axis === "Y" ? 1 : 0;
    return {
      points: Float32Array.from(points.flatMap((point) => point.map((_, i) => point[(i + shift) % 3]))),
      counts: Int32Array.from(faces, ({ length }) => length),
      indices: Int32Array.from(faces.flat()),
      smoothing: NO_INDEX,
    };
  });
}
