// The usual shapes, centred on the origin, with normals and with texture coordinates that show a picture upright.
import { checkArgument } from "../base/errors.ts";
import { toVec3, type Vec3, vec3 } from "../base/math.ts";
import { checkKeys } from "../base/names.ts";
import { Mesh } from "./mesh.ts";

/** A patch of surface, given as the position and normal at u (rightwards) and v (downwards), each from 0 to 1. */
interface Patch {
  columns: number;
  rows: number;
  at(u: number, v: number): [position: Vec3, normal: Vec3];
  /** Texture coordinates, where they are not u and v themselves. */
  uvAt?(position: Vec3): [number, number];
}

const TURN = 2 * Math.PI;

function measures<Measures extends object>(shape: string, given: Partial<Measures>, defaults: Measures): Measures {
  checkKeys(`a ${shape}`, given, Object.keys(defaults));
  return { ...defaults, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

function build(name: string, patches: Patch[]): Mesh {
  const positions: number[] = [];
  const normals: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  for (const { columns, rows, at, uvAt } of patches) {
    const whole = [columns, rows].every((count) => Number.isInteger(count) && count > 0);
    checkArgument(whole, `a ${name} needs a whole number of segments above 0`);
    const first = positions.length / 3;
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [position, normal] = at(column / columns, row / rows);
        positions.push(...position);
        normals.push(...vec3.normalize([0, 0, 0], normal));
        uvs.push(...uvAt?.(position) ?? [column / columns, row / rows]);
        if (row === rows || column === columns) continue;
        const [corner, below] = [row, row + 1].map((line) => first + line * (columns + 1) + column);
        indices.push(corner, below, corner + 1, corner + 1, below, below + 1);
      }
    }
  }
  return new Mesh({ name, positions, normals, uvs, indices, uvOrigin: "top-left" }, { copy: false });
}

/** A flat patch that spans `right` and `down` about a centre. */
function flat(center: Vec3, right: Vec3, down: Vec3, segments = 1): Patch {
  const normal = toVec3(vec3.cross([0, 0, 0], down, right));
  const at = (u: number, v: number): [Vec3, Vec3] => [
    toVec3(center.map((origin, i) => origin + (u - 0.5) * right[i] + (v - 0.5) * down[i])),
    normal,
  ];
  return { columns: segments, rows: segments, at };
}

/** A profile of radius, height and their parts of the normal, swept about Y. The middle of a picture faces +Z. */
function revolved(columns: number, rows: number, profile: (v: number) => [number, number, number, number]): Patch {
  return {
    columns,
    rows,
    at(u, v) {
      const [radius, y, outwards, upwards] = profile(v);
      const x = -Math.sin(TURN * (u % 1));
      const z = -Math.cos(TURN * (u % 1));
      return [[radius * x, y, radius * z], [outwards * x, upwards, outwards * z]];
    },
  };
}

/** A disc that faces up (1) or down (-1), and shows a picture as a box's top or bottom does. */
function cap(segments: number, radius: number, y: number, side: 1 | -1): Patch {
  const diameter = 2 * radius || 1;
  return {
    ...revolved(segments, 1, (v) => [radius * (side > 0 ? v : 1 - v), y, 0, side]),
    uvAt: ([x, , z]) => [0.5 + x / diameter, 0.5 + side * z / diameter],
  };
}

/** A rectangle that faces +Z; 1 by 1 by default. */
export function quad(options: { width?: number; height?: number } = {}): Mesh {
  const { width, height } = measures("quad", options, { width: 1, height: 1 });
  return build("quad", [flat([0, 0, 0], [width, 0, 0], [0, -height, 0])]);
}

/** A floor that faces +Y, cut into `segments` along each side; 1 by 1 by default. */
export function plane(options: { width?: number; depth?: number; segments?: number } = {}): Mesh {
  const { width, depth, segments } = measures("plane", options, { width: 1, depth: 1, segments: 1 });
  return build("plane", [flat([0, 0, 0], [width, 0, 0], [0, 0, depth], segments)]);
}

/** A box with the whole picture on each face; a unit cube by default. */
export function box(options: { width?: number; height?: number; depth?: number } = {}): Mesh {
  const { width, height, depth } = measures("box", options, { width: 1, height: 1, depth: 1 });
  return build(
    "box",
    [1, -1].flatMap((side) => [
      flat([0, 0, side * depth / 2], [side * width, 0, 0], [0, -height, 0]),
      flat([side * width / 2, 0, 0], [0, 0, -side * depth], [0, -height, 0]),
      flat([0, side * height / 2, 0], [width, 0, 0], [0, 0, side * depth]),
    ]),
  );
}

/** A sphere that takes an equirectangular picture; of diameter 1 by default. */
export function sphere(options: { radius?: number; segments?: number } = {}): Mesh {
  const { radius, segments } = measures("sphere", options, { radius: 0.5, segments: 64 });
  return build("sphere", [revolved(segments, Math.ceil(segments / 2), (v) => {
    const outwards = Math.sin(Math.PI * v);
    const upwards = Math.cos(Math.PI * v);
    return [radius * outwards, radius * upwards, outwards, upwards];
  })]);
}

/** The measures of a cylinder or cone. */
export interface RoundOptions {
  /** 0.5 by default. */
  radius?: number;
  /** 1 by default. */
  height?: number;
  /** How many faces go around it; 64 by default. */
  segments?: number;
}

/** A closed cylinder along Y. */
export function cylinder(options: RoundOptions = {}): Mesh {
  const { radius, height, segments } = measures("cylinder", options, { radius: 0.5, height: 1, segments: 64 });
  return build("cylinder", [
    cap(segments, radius, height / 2, 1),
    revolved(segments, 1, (v) => [radius, height * (0.5 - v), 1, 0]),
    cap(segments, radius, -height / 2, -1),
  ]);
}

/** A closed cone that points up. */
export function cone(options: RoundOptions = {}): Mesh {
  const { radius, height, segments } = measures("cone", options, { radius: 0.5, height: 1, segments: 64 });
  // Several rows, since one long triangle cannot follow the normals around the tip.
  return build("cone", [
    revolved(segments, 8, (v) => [radius * v, height * (0.5 - v), height, radius]),
    cap(segments, radius, -height / 2, -1),
  ]);
}

/** A ring that lies flat. `radius` (0.375 by default) reaches the middle of a tube of radius `tube` (0.125). */
export function torus(options: { radius?: number; tube?: number; segments?: number } = {}): Mesh {
  const { radius, tube, segments } = measures("torus", options, { radius: 0.375, tube: 0.125, segments: 64 });
  return build("torus", [revolved(segments, Math.ceil(segments / 2), (v) => {
    const outwards = -Math.cos(TURN * v);
    const upwards = Math.sin(TURN * v);
    return [radius + tube * outwards, tube * upwards, outwards, upwards];
  })]);
}
