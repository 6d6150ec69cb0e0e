import { Box, type Vec3 } from "../../../plugin.ts";
import { allocate, type Budget } from "./list.ts";

/** How many times its own size a model may lie from the origin and keep its coordinates. */
const FARTHEST = 16;

/** The least value and the extent along each axis. NaN is passed over. */
export function boundsOf(positions: Float32Array | Float64Array): { least: number[]; sizes: number[] } {
  const { min, size } = Box.around(positions);
  return { least: min, sizes: [...size] };
}

/** Rounds to single precision, about the model's middle where it lies so far away that detail would be lost. */
export function recentre(
  coordinates: Float32Array | Float64Array,
  budget: Budget,
): { positions: Float32Array; origin: Vec3 } {
  const { least, sizes } = boundsOf(coordinates);
  const [x, y, z] = least.map((value, axis) => value + sizes[axis] / 2);
  const origin: Vec3 = Math.hypot(x, y, z) > FARTHEST * Math.hypot(...sizes) ? [x, y, z] : [0, 0, 0];
  const positions = allocate(Float32Array, coordinates.length, budget);
  // Adding zero turns -0 into 0, so that equal positions have equal bits.
  for (let i = 0; i < positions.length; i++) positions[i] = coordinates[i] - origin[i % 3] + 0;
  return { positions, origin };
}
