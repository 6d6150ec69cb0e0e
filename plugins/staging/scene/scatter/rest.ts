// Runs the physics until what has been dropped lies still.
import type { Quaternion, Vec3 } from "../../../../plugin.ts";
import type { Hull } from "./hulls.ts";
import type { RAPIER } from "./rapier.ts";

export interface Shape {
  hull: Hull;
  upright: boolean;
}

export interface Rest {
  position: Vec3;
  rotation: Quaternion;
}

export interface Dropped {
  shape: Shape;
  body: RAPIER.RigidBody;
  collider: RAPIER.Collider;
  /** The height of the surface where it was dropped. */
  level: number;
}

/** Steps between looks at what has moved, and the most looks. */
const STEPS = 10;
const MOST_LOOKS = 60;
/** A shape is at rest when none of it moves this far between looks. */
const STILL = 5e-4;
/** One that sinks less than this over so many looks only rolls or trembles. One that was toppling would be over by then. */
const LEVEL = 1e-3;
const LEVEL_LOOKS = 10;

export function restOf({ body }: Dropped): Rest {
  const { x, y, z } = body.translation();
  const turn = body.rotation();
  return { position: [x, y, z], rotation: [turn.x, turn.y, turn.z, turn.w] };
}

/** At least how far any point of it has moved, or for a large one that over its radius. */
function travelOf(dropped: Dropped, earlier: Rest): number {
  const now = restOf(dropped);
  const { radius } = dropped.shape.hull;
  const change = (key: keyof Rest): number =>
    Math.sqrt(now[key].reduce((sum, value, i) => sum + (value - earlier[key][i]) ** 2, 0));
  return (change("position") + 2 * radius * change("rotation")) / Math.max(1, radius);
}

/** Gives those that never came to rest. `watch` is shown each that moves, and may take it out of `dropped`. */
export function runToRest(
  world: RAPIER.World,
  dropped: Map<Shape, Dropped>,
  watch: (each: Dropped) => void,
): Dropped[] {
  const heights = new Map<Dropped, number>();
  let moving = [...dropped.values()];
  for (const { body, shape } of moving) body.lockRotations(shape.upright, true);
  for (let look = 0; look < MOST_LOOKS && moving.length > 0; look++) {
    const poses = [...dropped.values()].map((each) => [each, restOf(each)] as const);
    for (const [each] of poses) {
      // The solver has no rolling friction, so a growing drag stands for it, and at last a brake.
      const { body } = each;
      const { y } = body.worldCom();
      body.setLinearDamping(Math.min(0.5 + look / 4, 4));
      body.setAngularDamping(Math.min(1 + look, 12));
      if (look === 0 || look % LEVEL_LOOKS > 0) continue;
      if (moving.includes(each) && Math.abs(y - heights.get(each)!) < LEVEL) {
        body.lockRotations(true, true);
        body.setAngvel({ x: 0, y: 0, z: 0 }, true);
      }
      heights.set(each, y);
    }
    for (let step = 0; step < STEPS; step++) world.step();
    moving = poses.filter(([each, earlier]) => !(travelOf(each, earlier) < STILL)).map(([each]) => each);
    moving.forEach(watch);
  }
  return moving;
}
