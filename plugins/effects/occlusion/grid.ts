// Lays a grid of cells over the scene.
import { boundsOf, Box, type Drawable, type Size, toVec3, type Vec3 } from "../../../plugin.ts";

export interface Grid {
  /** In the world. It is a whole number of cells from the origin, so that cells stay put while things move. */
  corner: Vec3;
  /** The side of a cell in the world. */
  cell: number;
  /** In cells. */
  size: Vec3;
}

/** Empty cells on each side: room for the field, which lies just off the surfaces. */
const MARGIN = 4;
const MOST_CELLS_A_SIDE = 384;
/** How many cells would cover the scene's box, for a picture of 1024 pixels. */
const CELLS_ON_BOX = 34_000;
/** How far from its furniture the walls of a room may be. */
const ROOM_HEIGHTS = 4;

/** A floor or a wall counts only near the rest, since a wide one would leave the model a handful of cells. */
export function regionOf(drawables: readonly Drawable[]): Box {
  const all = boundsOf(drawables);
  // A backdrop that casts no shadow only receives them.
  const casters = drawables.filter(({ castShadow }) => castShadow);
  const solid = boundsOf(casters.filter(({ bounds: { size } }) => Math.min(...size) > 1e-3 * Math.max(...size)));
  if (solid.isEmpty) return all;
  // Under a ceiling, a wall that was left out would let the sky in.
  const hasCeiling = casters.some(({ bounds }) => bounds.min[1] > solid.max[1]);
  const reach = Math.max(...solid.size, (hasCeiling ? ROOM_HEIGHTS : 1) * boundsOf(casters).size[1]);
  const low = all.min.map((value, axis) => Math.max(value, solid.min[axis] - reach));
  return Box.around([...low, ...all.max.map((value, axis) => Math.min(value, solid.max[axis] + reach))]);
}

export function gridOver({ min, max, size: [x, y, z] }: Box, picture: Size, coarseness: number): Grid {
  const scale = Math.max(...picture) / 1024;
  // A small picture still needs cells that are smaller than the things in it.
  const detail = Math.min(2, Math.max(0.35, scale, Math.min(Math.sqrt(2 * scale), scale ** 0.25)));
  const even = Math.sqrt(2 * (x * y + y * z + z * x) / (CELLS_ON_BOX * detail));
  const wanted = coarseness * Math.max(even, Math.max(x, y, z) / MOST_CELLS_A_SIDE) || 1;
  const cell = 2 ** (Math.round(4 * Math.log2(wanted)) / 4);
  const first = min.map((value) => Math.floor(value / cell) - MARGIN);
  return {
    cell,
    corner: toVec3(first.map((cells) => cells * cell)),
    size: toVec3(max.map((value, axis) => Math.floor(value / cell) + 1 + MARGIN - first[axis])),
  };
}
