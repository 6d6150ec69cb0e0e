// How light sampling divides its rays among the environment, glowing triangles and lamps.
import type { View } from "../../../plugin.ts";
import type { TracedScene } from "./scene/cache.ts";

/** The guess knows nothing of walls, so no kind that shines at all gets much less than this. */
const LEAST_CHANCE = 0.15;

/** Goes by a guess at the light that each kind sheds on the scene. `sky` is the environment's mean radiance. */
export function lightChances({ lights }: View, { bounds, centre, power }: TracedScene, sky: number): number[] {
  const radius = bounds.isEmpty ? 1 : Math.hypot(...bounds.size) / 2;
  let lamps = 0;
  for (const { type, radiance, position, halfSides } of lights) {
    const area = halfSides ? 4 * Math.hypot(...halfSides[0]) * Math.hypot(...halfSides[1]) : 1;
    const distance = Math.max(radius / 2, Math.hypot(...position.map((value, axis) => value - centre[axis])));
    lamps += area * Math.max(...radiance) / (type === "directional" ? 1 : distance ** 2);
  }
  const guesses = [Math.PI * sky, power / radius ** 2, lamps];
  const scaled = (values: number[]): number[] =>
    values.map((value) => value / (values[0] + values[1] + values[2] || 1));
  return scaled(
    scaled(guesses).map((share) => share > 0 ? Math.max(share, Math.min(LEAST_CHANCE, Math.sqrt(share))) : 0),
  );
}
