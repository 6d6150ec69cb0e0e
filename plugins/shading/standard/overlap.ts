// Tells from their boxes how many pieces of glass may lie behind one another in a view.
import { type Box, type Drawable, type Matrix, multiply, type Viewpoint } from "../../../plugin.ts";
import { piecesOf } from "./pieces.ts";

/** A part of the picture, which runs from -1 to 1, and a range of depth, in which nearer is greater. */
interface Rectangle {
  left: number;
  right: number;
  bottom: number;
  top: number;
  far: number;
  near: number;
}

/** How deeply glass overlaps. The numbers may be too high, and are never too low. */
export interface Overlap {
  /** The greatest number of pieces over one pixel. */
  layers: number;
  /** Whether some of a drawable may be in a layer, of which the nearest is 0. */
  reaches(drawable: Drawable, layer: number): boolean;
}

const EVERYWHERE: Rectangle = { left: -1, right: 1, bottom: -1, top: 1, far: -Infinity, near: Infinity };
/** Boxes that merely touch do not overlap. */
const TOUCHING = 1e-5;
/** More pieces than this are taken to overlap, which costs less than finding out. */
const MOST_PIECES = 10_000;

function rectangleOf({ corners }: Box, toClip: Matrix): Rectangle[] {
  const [xs, ys, zs, ws] = [0, 1, 2, 3].map((row) =>
    corners.map(([x, y, z]) => toClip[row] * x + toClip[row + 4] * y + toClip[row + 8] * z + toClip[row + 12])
  );
  if (ws.every((w) => w <= 0)) return [];
  if (ws.some((w) => w <= 0)) return [EVERYWHERE];
  const [[left, right], [bottom, top]] = [xs, ys].map((values) => {
    const places = values.map((value, corner) => value / ws[corner]);
    return [Math.max(-1, Math.min(...places) + TOUCHING), Math.min(1, Math.max(...places) - TOUCHING)];
  });
  const depths = zs.map((z, corner) => z / ws[corner]);
  const [far, near] = [Math.min(...depths), Math.max(...depths)];
  // Depths that the device rounds to the same number may come in either order.
  return left < right && bottom < top ? [{ left, right, bottom, top, far, near: near * (1 + TOUCHING) }] : [];
}

const boxesOf = ({ mesh, localBounds }: Drawable): Box[] => piecesOf(mesh)?.boxes ?? [localBounds];
const countOf = (drawable: Drawable): number => boxesOf(drawable).length * drawable.matrices.length / 16;

function rectanglesOf(drawable: Drawable, worldToClip: Matrix): Rectangle[] {
  const { matrices, displaced, deformed, bounds } = drawable;
  if (displaced || deformed) {
    const whole = displaced ? [EVERYWHERE] : rectangleOf(bounds, worldToClip);
    return Array.from({ length: countOf(drawable) }, () => whole).flat();
  }
  return Array.from({ length: matrices.length / 16 }, (_, instance) => {
    const toClip = multiply(worldToClip, [...matrices.subarray(16 * instance, 16 * instance + 16)]);
    return boxesOf(drawable).flatMap((box) => rectangleOf(box, toClip));
  }).flat();
}

/** It stops counting at `most` layers. */
export function overlapOf(glass: Drawable[], { projection, view }: Viewpoint, most: number): Overlap {
  const count = glass.reduce((sum, drawable) => sum + countOf(drawable), 0);
  const atWorst = { layers: Math.min(count, most), reaches: () => true };
  if (count < 2 || count > MOST_PIECES) return atWorst;
  const worldToClip = multiply(projection, view);
  const pieces = glass.flatMap((drawable) =>
    rectanglesOf(drawable, worldToClip).map((each) => ({ ...each, drawable }))
  );
  const reached = new Map<Drawable, number>();
  let layers = 0, open: typeof pieces = [];
  // Wherever some overlap, the left edge of what they share is one's own, and so is the bottom edge.
  for (const next of pieces.sort((a, b) => a.left - b.left)) {
    open = [...open.filter(({ right }) => right > next.left), next];
    const beside = open.filter(({ bottom, top }) => bottom < next.top && top > next.bottom);
    for (const { bottom: y } of beside) {
      const stack = beside.filter(({ bottom, top }) => bottom <= y && y < top);
      if (stack.length > most) return atWorst;
      layers = Math.max(layers, stack.length);
      for (const { drawable, far } of stack) {
        reached.set(drawable, Math.max(reached.get(drawable) ?? 0, stack.filter(({ near }) => near >= far).length));
      }
    }
  }
  return { layers, reaches: (drawable, layer) => layer < (reached.get(drawable) ?? 0) };
}
