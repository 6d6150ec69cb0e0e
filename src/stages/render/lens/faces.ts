// A curved lens is drawn as one flat picture, or as the faces of a cube, from which each pixel then takes its ray.
import { type Matrix, multiply, type Size } from "../../../base/math.ts";
import { Optics } from "../../../data/optics.ts";
import type { Lens } from "../../../data/view.ts";

/** One flat picture. Its plane is one unit from the camera, with x right and y down. */
export interface Face {
  /** From the lens's axes to its own, both as OpenCV has them, row by row. */
  rows: readonly number[];
  /** The part of its plane that rays meet: the least x and y, and the greatest. */
  bounds: number[];
  /** The most pixels of the lens's picture that one unit of its plane spans. */
  density: number;
}

export interface Rays {
  /** x, y, z and 1 for each pixel that sees anything, bottom row first. */
  directions: Float32Array;
  faces: Face[];
  /** Whether the faces are a cube's, which share the rays between them. */
  cube: boolean;
}

const CUBE = [
  [1, 0, 0, 0, 1, 0, 0, 0, 1],
  [0, 0, -1, 0, 1, 0, 1, 0, 0],
  [-1, 0, 0, 0, 1, 0, 0, 0, -1],
  [0, 0, 1, 0, 1, 0, -1, 0, 0],
  [1, 0, 0, 0, 0, -1, 0, 1, 0],
  [1, 0, 0, 0, 0, 1, 0, -1, 0],
];
/** How far a cube's faces reach past their edges, for colour to fade from one to the next. It is also in the GLSL. */
const OVERLAP = 0.08;
/** The cosines of the widest angles that one face serves. A fisheye would waste most of a wider one. */
const ONE_FACE = { pinhole: Math.cos(1.25), other: Math.cos(0.95) };
/** In focal lengths. Towards a panorama's poles, and behind a fisheye, there is no end to the pixels for one angle. */
const DENSEST = { equirectangular: 1, other: 2 };
/** In sides of the picture. No real lens comes near it, but one whose focal lengths differ wildly would never end. */
const LARGEST_FACE = 16;

function directionsOf(optics: Optics, [width, height]: Size): Float32Array {
  const directions = new Float32Array(4 * width * height);
  for (let row = height - 1, at = 0; row >= 0; row--) {
    for (let column = 0; column < width; column++, at += 4) {
      const ray = optics.rayAt(column, row);
      if (!ray) continue;
      for (let axis = 0; axis < 3; axis++) directions[at + axis] = ray[axis];
      directions[at + 3] = 1;
    }
  }
  return directions;
}

/** Undefined if no ray meets it. */
function faceOf(rows: number[], directions: Float32Array, width: number, reach: number): Face | undefined {
  const plane = new Float32Array(directions.length / 2).fill(NaN);
  const bounds = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < plane.length; at += 2) {
    const a = directions[2 * at];
    const b = directions[2 * at + 1];
    const c = directions[2 * at + 2];
    const z = rows[6] * a + rows[7] * b + rows[8] * c;
    const x = (rows[0] * a + rows[1] * b + rows[2] * c) / z;
    const y = (rows[3] * a + rows[4] * b + rows[5] * c) / z;
    if (!(z > 0 && Math.abs(x) <= reach && Math.abs(y) <= reach)) continue;
    plane[at] = x;
    plane[at + 1] = y;
    bounds[0] = Math.min(bounds[0], x);
    bounds[1] = Math.min(bounds[1], y);
    bounds[2] = Math.max(bounds[2], x);
    bounds[3] = Math.max(bounds[3], y);
  }
  // The least that a step of one pixel, in any direction, moves on the plane: the smaller singular value of the slopes.
  let least = Infinity;
  for (let at = 0, up = 2 * width; at + up < plane.length; at += 2) {
    const a = plane[at + 2] - plane[at];
    const c = plane[at + 3] - plane[at + 1];
    const b = plane[at + up] - plane[at];
    const d = plane[at + up + 1] - plane[at + 1];
    const step = Math.abs(Math.sqrt((a + d) ** 2 + (b - c) ** 2) - Math.sqrt((a - d) ** 2 + (b + c) ** 2)) / 2;
    if (step < least && (at + 2) % up !== 0) least = step;
  }
  return bounds[0] <= bounds[2] ? { rows, bounds, density: 1 / least } : undefined;
}

export function raysOf(lens: Lens, size: Size): Rays {
  const optics = new Optics(lens, size);
  const directions = directionsOf(optics, size);
  const widest = lens.type === "pinhole" ? ONE_FACE.pinhole : ONE_FACE.other;
  const cube = directions.some((z, at) => at % 4 === 2 && z < widest && directions[at + 1] > 0);
  const focal = Math.max(optics.intrinsics.fx, optics.intrinsics.fy);
  const densest = focal * (lens.type === "equirectangular" ? DENSEST.equirectangular : DENSEST.other);
  const faces = (cube ? CUBE : CUBE.slice(0, 1)).flatMap((rows) =>
    faceOf(rows, directions, size[0], cube ? 1 + OVERLAP : Infinity) ?? []
  );
  const densityOf = ({ density, bounds: [left, top, right, bottom] }: Face): number =>
    Math.min(densest, density || focal, LARGEST_FACE * Math.max(...size) / Math.max(right - left, bottom - top));
  return { directions, cube, faces: faces.map((face) => ({ ...face, density: densityOf(face) })) };
}

/** The camera of a face that has `fineness` pixels for each of the lens's, and a few to spare around them. */
export function cameraOf(
  { rows, bounds: [left, top, right, bottom], density }: Face,
  fineness: number,
  toWorld: Matrix,
  spare: number,
): { cameraMatrix: Matrix; lens: Lens & { type: "pinhole" }; size: Size } {
  const focal = fineness * density;
  const side = (span: number): number => Math.ceil(focal * span) + 2 * spare + 1;
  // A node's y and z are the opposite of OpenCV's, before the turn and after it.
  const turn = [0, 1, 2].flatMap((
    own,
  ) => [...[0, 1, 2].map((axis) => (!own === !axis ? 1 : -1) * rows[3 * own + axis]), 0]);
  return {
    cameraMatrix: multiply(toWorld, [...turn, 0, 0, 0, 1]),
    lens: { type: "pinhole", fx: focal, fy: focal, cx: spare - focal * left, cy: spare - focal * top },
    size: [side(right - left), side(bottom - top)],
  };
}
