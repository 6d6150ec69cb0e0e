// Parts of the picture that are worked out from boxes.
import type { Box, Drawable, Matrix, Region } from "../../../plugin.ts";

/** A part of the picture, which runs from -1 to 1. */
export interface Rectangle {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** With a range of depth, in which nearer is greater. */
export interface DeepRectangle extends Rectangle {
  far: number;
  near: number;
}

export const EVERYWHERE: DeepRectangle = { left: -1, right: 1, bottom: -1, top: 1, far: -Infinity, near: Infinity };
export const NOWHERE: Rectangle = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
/** Boxes that merely touch do not overlap. */
const TOUCHING = 1e-5;

/** Whether its box tells where it is drawn. */
export const keepsToBox = ({ displaced, topology }: Drawable): boolean => !displaced && topology === "triangles";

/** None for a box that is out of view. */
export function rectangleOf({ corners }: Box, toClip: Matrix): DeepRectangle[] {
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
  const far = Math.min(...depths);
  const near = Math.max(...depths);
  // Depths that the device rounds to the same number may come in either order.
  return left < right && bottom < top ? [{ left, right, bottom, top, far, near: near * (1 + TOUCHING) }] : [];
}

/** The one around both, with a margin around the second. */
export function joined(a: Rectangle, b: Rectangle, margin = 0): Rectangle {
  return {
    left: Math.min(a.left, b.left - margin),
    right: Math.max(a.right, b.right + margin),
    bottom: Math.min(a.bottom, b.bottom - margin),
    top: Math.max(a.top, b.top + margin),
  };
}

/** The texels of a square picture that it touches, and one more to each side. */
export function regionOf({ left, right, bottom, top }: Rectangle, side: number): Region {
  const texel = (place: number, beyond: number): number =>
    Math.min(side, Math.max(0, Math.floor(side * (0.5 + 0.5 * place)) + beyond));
  const x = texel(left, -1);
  const y = texel(bottom, -1);
  return { x, y, width: Math.max(0, texel(right, 2) - x), height: Math.max(0, texel(top, 2) - y) };
}
