// Tells from their boxes how many pieces of glass may lie behind one another in a view.
import { type Box, type Drawable, type Matrix, multiply, type Viewpoint } from "../../../plugin.ts";
import { piecesOf } from "./pieces.ts";
import {
  type DeepRectangle,
  EVERYWHERE,
  joined,
  keepsToBox,
  NOWHERE,
  type Rectangle,
  rectangleOf,
} from "./rectangles.ts";

/** How deeply glass overlaps. The numbers may be too high, and are never too low. */
export interface Overlap {
  /** The greatest number of pieces over one pixel. */
  layers: number;
  /** Whether some of a drawable may be in a layer, of which the nearest is 0. */
  reaches(drawable: Drawable, layer: number): boolean;
  /** Holds all of a layer. */
  extentOf(layer: number): Rectangle;
}

/** More pieces than this are taken to overlap, which costs less than finding out. */
const MOST_PIECES = 10_000;

const boxesOf = ({ mesh, localBounds }: Drawable): Box[] => piecesOf(mesh)?.boxes ?? [localBounds];
const countOf = (drawable: Drawable): number => boxesOf(drawable).length * drawable.matrices.length / 16;

function rectanglesOf(drawable: Drawable, worldToClip: Matrix): DeepRectangle[] {
  const { matrices, deformed, bounds } = drawable;
  if (deformed || !keepsToBox(drawable)) {
    const whole = keepsToBox(drawable) ? rectangleOf(bounds, worldToClip) : [EVERYWHERE];
    return Array.from({ length: countOf(drawable) }, () => whole).flat();
  }
  return Array.from({ length: matrices.length / 16 }, (_, instance) => {
    const toClip = multiply(worldToClip, [...matrices.subarray(16 * instance, 16 * instance + 16)]);
    return boxesOf(drawable).flatMap((box) => rectangleOf(box, toClip));
  }).flat();
}

/** Around where one or more of some rectangles lie, where two or more do, and so on. */
function coversOf(stack: Rectangle[]): Rectangle[] {
  const inwards = (edge: keyof Rectangle, sign: number): number[] =>
    stack.map((each) => each[edge]).sort((a, b) => sign * (a - b));
  const lefts = inwards("left", 1);
  const rights = inwards("right", -1);
  const bottoms = inwards("bottom", 1);
  const tops = inwards("top", -1);
  return lefts.map((left, i) => ({ left, right: rights[i], bottom: bottoms[i], top: tops[i] }));
}

/** It stops counting at `most` layers. */
export function overlapOf(glass: Drawable[], { projection, view }: Viewpoint, most: number): Overlap {
  const count = glass.reduce((sum, drawable) => sum + countOf(drawable), 0);
  const atWorst = { layers: Math.min(count, most), reaches: () => true, extentOf: () => EVERYWHERE };
  if (count < 2 || count > MOST_PIECES) return atWorst;
  const worldToClip = multiply(projection, view);
  const pieces = glass.flatMap((drawable) =>
    rectanglesOf(drawable, worldToClip).map((each) => ({ ...each, drawable }))
  );
  const reached = new Map<Drawable, number>();
  const extents: Rectangle[] = [];
  let open: typeof pieces = [];
  // Wherever some overlap, the left edge of what they share is one's own, and so is the bottom edge.
  for (const next of pieces.sort((a, b) => a.left - b.left)) {
    open = [...open.filter(({ right }) => right > next.left), next];
    const beside = open.filter(({ bottom, top }) => bottom < next.top && top > next.bottom);
    for (const { bottom: y } of beside) {
      const stack = beside.filter(({ bottom, top }) => bottom <= y && y < top);
      if (stack.length > most) return atWorst;
      coversOf(stack).forEach((cover, layer) => extents[layer] = joined(extents[layer] ?? NOWHERE, cover));
      for (const { drawable, far } of stack) {
        reached.set(drawable, Math.max(reached.get(drawable) ?? 0, stack.filter(({ near }) => near >= far).length));
      }
    }
  }
  return {
    layers: extents.length,
    reaches: (drawable, layer) => layer < (reached.get(drawable) ?? 0),
    extentOf: (layer) => extents[layer],
  };
}
