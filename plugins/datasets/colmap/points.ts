// Makes points from the frames' depth, and finds the nearby views that see each of them too.
import { Camera, type Vec3 } from "../../../plugin.ts";
import type { ColmapRecord } from "./records.ts";

export interface View extends Omit<ColmapRecord, "depths" | "colors"> {
  depths: Float32Array;
  colors: Uint8Array;
  position: Vec3;
  projector: ReturnType<Camera["projector"]>;
  /** An x, a y and a point's id for each point that it sees, with pixels' centres at halves. */
  observations: number[];
}

export interface Point {
  position: Vec3;
  color: number[];
  /** An image's id and the index of its observation, for each view that sees it. */
  track: number[];
}

type Sighting = [view: View, x: number, y: number];

/** How many of the nearest views are asked about a point, and how many may see it. */
const NEIGHBOURS = 24;
const LONGEST_TRACK = 6;
/** How far a point may lie from the surface that a view's grid shows, in steps of that grid. */
const TOLERANCE = 0.5;
/** Depths that differ by more steps than this lie on two surfaces, or on one that is seen too slanted. */
const STEEPEST = 8;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** An image's id is its frame's number and 1, whichever other frames are there. */
export const idOf = ({ frame }: View): number => frame + 1;

export function viewOf({ depths, colors, ...record }: ColmapRecord): View {
  const camera = Camera.fromOpenCV(record.camera);
  return {
    ...record,
    position: camera.position,
    projector: camera.projector(record.size),
    observations: [],
    depths: new Float32Array(Uint8Array.fromBase64(depths).buffer),
    colors: Uint8Array.fromBase64(colors),
  };
}

/** Where a view shows a point, unless something hides it. */
function sightingOf(view: View, point: Vec3): Sighting | undefined {
  const { projector, depths, grid: { left, top, step, columns, rows }, camera: { K, R, t } } = view;
  const [x, y] = projector.toPixel(point) ?? [NaN, NaN];
  const across = (x - left) / step;
  const down = (y - top) / step;
  if (!(across >= 0 && across < columns - 1 && down >= 0 && down < rows - 1)) return undefined;
  const cell = Math.floor(down) * columns + Math.floor(across);
  const u = across % 1;
  const v = down % 1;
  const a = depths[cell];
  const b = depths[cell + 1];
  const c = depths[cell + columns];
  const d = depths[cell + columns + 1];
  const depth = R[2][0] * point[0] + R[2][1] * point[1] + R[2][2] * point[2] + t[2];
  const spacing = depth * step / K[0][0];
  if (!(Math.min(a, b, c, d) > Math.max(0, Math.max(a, b, c, d) - STEEPEST * spacing))) return undefined;
  const surface = (1 - v) * (a + u * (b - a)) + v * (c + u * (d - c));
  return Math.abs(surface - depth) <= TOLERANCE * spacing ? [view, x, y] : undefined;
}

function nearestTo(view: View, others: View[]): View[] {
  const [x, y, z] = view.position;
  const nearest: [distance: number, view: View][] = [];
  for (const other of others) {
    const distance = (other.position[0] - x) ** 2 + (other.position[1] - y) ** 2 + (other.position[2] - z) ** 2;
    if (distance === 0 || distance >= (nearest[NEIGHBOURS - 1]?.[0] ?? Infinity)) continue;
    nearest.splice(nearest.findLastIndex(([nearer]) => nearer <= distance) + 1, 0, [distance, other]);
    nearest.splice(NEIGHBOURS);
  }
  return nearest.map(([, other]) => other);
}

/** The cells that show something, in an order whose every beginning is spread over them all. */
function cellsOf({ depths }: View): number[] {
  const cells = depths.keys().filter((cell) => depths[cell] > 0).toArray();
  return cells.sort((a, b) => a * GOLDEN % 1 - b * GOLDEN % 1);
}

function gather(views: View[], most: number, shortestTrack: number): Point[] {
  const points: Point[] = [];
  const moments = Map.groupBy(views, ({ moment }) => moment);
  for (const [index, view] of views.entries()) {
    const { grid: { left, top, step, columns }, depths, colors, projector } = view;
    const goal = points.length + Math.floor((most - points.length) / (views.length - index));
    const neighbours = nearestTo(view, moments.get(view.moment)!);
    for (const cell of cellsOf(view)) {
      if (points.length >= goal) break;
      const x = left + step * (cell % columns);
      const y = top + step * Math.floor(cell / columns);
      const position = projector.toWorld(x, y, depths[cell]);
      if (!position) continue;
      const others = neighbours.values().map((other) => sightingOf(other, position)).filter((seen) => !!seen);
      const sightings: Sighting[] = [[view, x, y], ...others.take(LONGEST_TRACK - 1)];
      if (sightings.length < shortestTrack) continue;
      const track = sightings.flatMap(([seer, x, y]) => [
        idOf(seer),
        seer.observations.push(x + 0.5, y + 0.5, points.length + 1) / 3 - 1,
      ]);
      points.push({ position, color: [...colors.subarray(3 * cell, 3 * cell + 3)], track });
    }
  }
  return points;
}

/**
 * A point's id is its index and 1. It fills in the views' observations. COLMAP's tools need each point to be seen twice,
 * so one that is seen once is kept only where no views overlap.
 */
export function findPoints(views: View[], most: number): Point[] {
  const points = gather(views, most, 2);
  return points.length > 0 ? points : gather(views, most, 1);
}
