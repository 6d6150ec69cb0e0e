// A scatter's random lights.
import { type Box, euler, type JobValues, Light, type Node, RADIANS_PER_DEGREE, vec3 } from "../../../../plugin.ts";
import { colorIn, directionOf, endsOf, numberIn, type Random, wholeIn } from "./ranges.ts";
import type { LightRanges } from "./schema.ts";

const USUAL = {
  count: [1, 2],
  kind: "directional",
  azimuth: [0, 360],
  elevation: [30, 70],
  intensity: [2, 4],
  size: [4, 24],
  color: ["#ffe3c4", "#e4edff"],
} satisfies LightRanges;

const SHADOW_MAP = 1024;
const MOST_SOFTNESS = 24;
/** How far a shadow usually falls from what casts it, in units. */
const USUAL_GAP = 0.5;

/** Adds lights to a scatter's node, and gives what sets them around a box. */
export function addLights(
  parent: Node,
  given: LightRanges,
  unit: number,
  job: JobValues,
): (box: Box, random: Random) => void {
  const factor = job.lights as number ?? 1;
  // To rasterise a light's size takes 64 shadow maps in each frame, so by default one is blurred as much.
  const hasSize = given.size !== undefined || job.engine === "path";
  const ranges = { ...USUAL, ...given };
  const { kind } = ranges;
  const lights = Array.from(
    { length: factor > 0 ? endsOf(ranges.count)[1] : 0 },
    () => parent.add(new Light(kind, { shadow: true, innerAngle: 30 })),
  );
  // Light fades with distance in the world, which a group or `normalize` may have scaled.
  const scale = vec3.length(parent.worldMatrix);
  return ({ center, size }, random) => {
    const count = wholeIn(ranges.count, random);
    const total = numberIn(ranges.intensity, random);
    const extent = vec3.length(size);
    lights.forEach((light, index) => {
      const azimuth = numberIn(ranges.azimuth, random);
      const elevation = numberIn(ranges.elevation, random);
      const distance = numberIn(ranges.distance ?? [1.5 * extent, 3 * extent], random);
      const degrees = numberIn(ranges.size, random);
      const blur = USUAL_GAP * unit * Math.tan(degrees / 2 * RADIANS_PER_DEGREE);
      const softness = Math.min(MOST_SOFTNESS, SHADOW_MAP * blur / (kind === "directional" ? extent : 2 * distance));
      const trueSize = kind === "directional" ? degrees : scale * distance * degrees * RADIANS_PER_DEGREE;
      Object.assign(light, {
        size: hasSize ? trueSize : 0,
        shadow: hasSize || { softness, resolution: SHADOW_MAP },
        visible: index < count,
        position: vec3.scaleAndAdd([0, 0, 0], center, directionOf(azimuth, elevation), distance),
        rotation: euler(-elevation, azimuth, 0),
        color: colorIn(ranges.color, random),
        intensity: factor * total / (count || 1) * (kind === "directional" ? 1 : (scale * distance) ** 2),
      });
    });
  };
}
