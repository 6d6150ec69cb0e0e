// The stages that can be asked for by name. Each is for a product whose longest side is 1.
import type { READY_STAGES } from "./mod.ts";

/** The floor's radius, that of its curve into the wall, and the wall's height. A camera stays well within them. */
const FLOOR = 6;
const CURVE = 6;
const WALL = 40;
const SPOKES = 96;
const CURVE_STEPS = 24;
const PLINTH_HEIGHT = 0.35;

/** A floor that curves up into a wall all around, so that no angle of a spin shows an edge. */
function cove(color: string): object {
  const turns = Array.from({ length: CURVE_STEPS + 1 }, (_, step) => Math.PI / 2 * step / CURVE_STEPS);
  // A distance from the axis, a height, and the angle of the slope.
  const outline = [
    [0, 0, 0],
    ...turns.map((turn) => [FLOOR + CURVE * Math.sin(turn), CURVE * (1 - Math.cos(turn)), turn]),
    [FLOOR + CURVE, WALL, Math.PI / 2],
  ];
  const spokes = Array.from({ length: SPOKES }, (_, spoke) => 2 * Math.PI * spoke / SPOKES);
  const around = (radius: number, y: number): number[] =>
    spokes.flatMap((angle) => [radius * Math.sin(angle), y, radius * Math.cos(angle)]);
  const indices = outline.slice(1).flatMap((_, ring) =>
    spokes.flatMap((_, spoke) => {
      const [here, next] = [spoke, (spoke + 1) % SPOKES].map((index) => ring * SPOKES + index);
      return [here, here + SPOKES, next + SPOKES, here, next + SPOKES, next];
    })
  );
  return {
    type: "mesh",
    name: "backdrop",
    positions: Float32Array.from(outline.flatMap(([radius, y]) => around(radius, y))),
    normals: Float32Array.from(outline.flatMap(([, , turn]) => around(-Math.sin(turn), Math.cos(turn)))),
    indices: Uint32Array.from(indices),
    // It would shut out the studio's light.
    castShadow: false,
    material: { color, roughness: 1, specular: 0, doubleSided: false },
  };
}

function plinth(shape: object, color: string): object[] {
  return [
    { ...cove(color), position: [0, -PLINTH_HEIGHT, 0] },
    {
      ...shape,
      name: "plinth",
      height: PLINTH_HEIGHT,
      position: [0, -PLINTH_HEIGHT / 2, 0],
      material: { color, roughness: 0.6 },
    },
  ];
}

/** The product stands on its origin. */
export function readyStage(name: (typeof READY_STAGES)[number], color: string): object {
  const objects = {
    backdrop: () => [cove(color)],
    plinth: () => plinth({ type: "cylinder", radius: 0.75, segments: 128 }, color),
    block: () => plinth({ type: "box", width: 1.25, depth: 1.25 }, color),
  }[name]();
  return { backlot: "scene", objects };
}
