// The convex shape by which a model collides.
import { Box, forEachVertex, identity, type Matrix, type Node, vec3 } from "../../../../plugin.ts";
import { RAPIER } from "./rapier.ts";

/** How far the model may jut out of its hull, as a part of its size or of the unit. A finer hull is slower. */
export const HULL_ERROR = 0.002;
/** A flat or thin model is thickened by this part of its size, since a solver needs a volume. */
const LEAST_THICKNESS = 0.004;
const MOST_ROUNDS = 12;

type Point = [number, number, number];

export interface Hull {
  /** In units, about the copy's origin. */
  points: Float32Array;
  /** Of a ball about that origin that holds it. */
  radius: number;
  /** Of a hollow model: the corners of the convex pieces that collide in its place. */
  pieces?: Float32Array[];
}

/** Its outward normal, and its distance from the origin along that. */
export type Face = [Point, number];

export const pointAt = (points: ArrayLike<number>, at: number): Point => [points[at], points[at + 1], points[at + 2]];
const minus = (a: Point, b: Point): Point => vec3.subtract([0, 0, 0], a, b) as Point;
const across = (a: Point, b: Point): Point => vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], a, b)) as Point;

function furthestBy(points: number[], measure: (point: Point) => number): Point {
  let best = 0;
  let most = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    const value = measure(pointAt(points, at));
    if (value > most) {
      best = at;
      most = value;
    }
  }
  return pointAt(points, best);
}

/** Three axes, of which the first runs along the points and the second across them, even if they lie in a line. */
function axesOf(points: number[]): Point[] {
  const start = furthestBy(points, (point) => vec3.squaredLength(point));
  const end = furthestBy(points, (point) => vec3.squaredDistance(point, start));
  const along = vec3.equals(start, end) ? [1, 0, 0] as Point : vec3.normalize([0, 0, 0], minus(end, start)) as Point;
  const offLine = (point: Point): number => vec3.length(vec3.cross([0, 0, 0], along, minus(point, start)));
  const aside = furthestBy(points, offLine);
  const other: Point = Math.abs(along[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0];
  const normal = across(along, offLine(aside) > 1e-6 ? minus(aside, start) : other);
  return [along, across(normal, along), normal];
}

/** The points, and more beside them along any axis on which they are too thin. */
function thickened(points: number[], axes: Point[], thickness: number): number[] {
  return axes.reduce((points, axis) => {
    const [low, high] = [-1, 1].map((sign) => furthestBy(points, (point) => sign * vec3.dot(point, axis)));
    const lack = thickness - vec3.dot(minus(high, low), axis);
    return lack <= 0
      ? points
      : [-0.5, 0.5].flatMap((side) => points.map((value, i) => value + side * lack * axis[i % 3]));
  }, points);
}

/** The hull of some points: its corners, and the outward normal and the distance of each face. */
function wrap(points: Float32Array): { corners: Float32Array; faces: Face[] } {
  const raw = new RAPIER.ConvexPolyhedron(points).intoRaw();
  const { vertices: corners, indices } = RAPIER.Shape.fromRawShape(raw) as RAPIER.ConvexPolyhedron;
  const faces = Array.from({ length: indices!.length / 3 }, (_, face): [Point, number] => {
    const [a, b, c] = [0, 1, 2].map((corner) => pointAt(corners, 3 * indices![3 * face + corner]));
    const normal = across(minus(b, a), minus(c, a));
    return [normal, furthestDot(corners, normal)];
  });
  return { corners, faces };
}

export const facesOf = (corners: Float32Array): Face[] =>
  wrap(corners).faces.filter(([normal]) => normal.some(Boolean));

function furthestDot(points: Float32Array, [x, y, z]: Point): number {
  let most = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    most = Math.max(most, x * points[at] + y * points[at + 1] + z * points[at + 2]);
  }
  return most;
}

/** Takes in the point that lies furthest beyond each face, until none lies further than `error`. */
function coarseHull(all: number[], axes: Point[], error: number): Float32Array {
  const steps = Array.from({ length: 27 }, (_, i) => [i % 3 - 1, Math.floor(i / 3) % 3 - 1, Math.floor(i / 9) - 1]);
  const chosen = new Map<string, Point>();
  const choose = (point: Point): void => {
    chosen.set(String(point), point);
  };
  for (const step of steps.filter((step) => step.some(Boolean))) {
    const direction = axes.reduce((sum, axis, i) => vec3.scaleAndAdd(sum, sum, axis, step[i]) as Point, [0, 0, 0]);
    choose(furthestBy(all, (point) => vec3.dot(point, direction)));
  }
  for (let round = 0, points = all;; round++) {
    const { corners, faces } = wrap(Float32Array.from([...chosen.values()].flat()));
    const beyond = new Uint8Array(points.length / 3);
    for (const [[x, y, z], distance] of faces) {
      let best = -1;
      let most = distance + error;
      for (let at = 0; at < points.length; at += 3) {
        const value = x * points[at] + y * points[at + 1] + z * points[at + 2];
        if (value > distance + error) beyond[at / 3] = 1;
        if (value > most) {
          best = at;
          most = value;
        }
      }
      if (best >= 0) choose(pointAt(points, best));
    }
    points = points.filter((_, at) => beyond[Math.floor(at / 3)]);
    if (points.length === 0 || round === MOST_ROUNDS) return corners;
  }
}

/** The corners of the hull of some points of a model, whose longest side is `size`. */
export function hullAround(points: number[], size: number, coarseness = 1): Float32Array {
  const axes = axesOf(points);
  return coarseHull(thickened(points, axes, LEAST_THICKNESS * size), axes, coarseness * HULL_ERROR * Math.min(size, 1));
}

/** Of what a node shows as it is now posed. */
export function hullOf(node: Node, toUnits: Matrix = identity()): Hull {
  const points: number[] = [];
  forEachVertex(node, (x, y, z) => points.push(...vec3.transformMat4([0, 0, 0], [x, y, z], toUnits)));
  const corners = hullAround(points, Math.max(...Box.around(points).size) || 1);
  return { points: corners, radius: vec3.length(furthestBy([...corners], (point) => vec3.squaredLength(point))) };
}
