// USD's simple solids, as polygons.
import { NO_INDEX } from "../../mesh_tools/mod.ts";
import type { Prim } from "../stage/prim.ts";
import type { Polygons } from "./polygons.ts";
import type { Primvar } from "./primvars.ts";

/** Points as x, y, z with the solid's axis along z, faces as lists of points, and s, t for each corner. */
type Solid = { points: number[][]; faces: number[][]; uvs: number[][] };
/** A radius and a height. */
type Ring = [number, number];
type Measure = (name: string, usual: number) => number;

const SEGMENTS = 64;
const ARC_STEPS = 16;
const WHOLE_PICTURE = [[0, 0], [1, 0], [1, 1], [0, 1]];

/** Turns an outline, from the bottom of the axis to its top, about the axis. */
function revolve(outline: Ring[]): Solid {
  const round = Array.from({ length: SEGMENTS }, (_, i) => 2 * Math.PI * i / SEGMENTS);
  const points = outline.flatMap(([radius, z]) =>
    round.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle), z])
  );
  // A picture goes once round, and from the bottom of the outline to its top.
  const lengths = [0];
  outline.slice(1).forEach(([radius, z], ring) => {
    lengths.push(lengths[ring] + Math.hypot(radius - outline[ring][0], z - outline[ring][1]));
  });
  const faces = outline.slice(1).flatMap(([radius], ring) =>
    round.map((_, i) => [
      [ring, i],
      ...outline[ring][0] ? [[ring, i + 1]] : [],
      [ring + 1, i + 1],
      ...radius ? [[ring + 1, i]] : [],
    ])
  );
  return {
    points,
    faces: faces.map((face) => face.map(([ring, i]) => SEGMENTS * ring + i % SEGMENTS)),
    uvs: faces.flat().map(([ring, i]) => [i / SEGMENTS, lengths[ring] / lengths.at(-1)!]),
  };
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
    faces: [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]],
    uvs: Array(6).fill(WHOLE_PICTURE).flat(),
  })],
  ["Plane", (measure, axis) => {
    // Its width runs along x, or along z where x is its normal.
    const sizes = [measure("width", 2), measure("length", 2)];
    const points = corners(4, [...axis === "Z" ? sizes : sizes.reverse(), 0]);
    return {
      points,
      faces: [axis === "Z" ? [0, 1, 3, 2] : axis === "Y" ? [1, 3, 2, 0] : [2, 0, 1, 3]],
      uvs: WHOLE_PICTURE,
    };
  }],
  ["Sphere", (measure) => capsule(0, measure("radius", 1), measure("radius", 1))],
  ["Capsule", (measure) => capsule(measure("height", 1), measure("radius", 0.5), measure("radius", 0.5))],
  ["Capsule_1", (measure) => capsule(measure("height", 1), measure("radiusBottom", 0.5), measure("radiusTop", 0.5))],
  ["Cylinder", (measure) => frustum(measure("height", 2), measure("radius", 1), measure("radius", 1))],
  ["Cylinder_1", (measure) => frustum(measure("height", 2), measure("radiusBottom", 1), measure("radiusTop", 1))],
  ["Cone", (measure) => frustum(measure("height", 2), measure("radius", 1), 0)],
]);

export const isSolid = ({ type }: Prim): boolean => SOLIDS.has(type);

/** USD gives its solids no texture coordinates, but RealityKit and Omniverse do, and scenes count on them. */
export type SolidPolygons = Polygons & { uvs: Primvar };

/** Solids that are alike give the same polygons, by way of `known`. */
export function solidOf(prim: Prim, known: Map<string, SolidPolygons>): SolidPolygons {
  const axis = prim.type === "Sphere" ? "Y" : prim.text("axis") ?? "Z";
  const measures = ["size", "width", "length", "height", "radius", "radiusBottom", "radiusTop"];
  return known.getOrInsertComputed([prim.type, axis, ...measures.map((name) => prim.number(name))].join(), () => {
    const { points, faces, uvs } = SOLIDS.get(prim.type)!((name, usual) => Math.abs(prim.number(name) ?? usual), axis);
    const shift = axis === "X" ? 2 : axis === "Y" ? 1 : 0;
    return {
      points: Float32Array.from(points.flatMap((point) => point.map((_, i) => point[(i + shift) % 3]))),
      counts: Int32Array.from(faces, ({ length }) => length),
      indices: Int32Array.from(faces.flat()),
      smoothing: NO_INDEX,
      uvs: { name: "st", values: Float32Array.from(uvs.flat()), size: 2, interpolation: "faceVarying" },
    };
  });
}
