// Where a light's shadow maps are seen from.
import {
  boundsOf,
  Box,
  createViewpoint,
  type Drawable,
  type LightState,
  type Matrix,
  multiply,
  type Vec3,
  type Viewpoint,
} from "../../../plugin.ts";

const SQUARE = [1, 1] as const;
/** In the order that shadows.glsl picks them. */
export const CUBE_FACES: Vec3[] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
const WIDEST_SPOT = 80;
const MOST_OVERHANG = 0.05;
const NEAR_OVER_FAR = 1e-5;

/** A camera's matrix. Its up need only be roughly right, and no X is needed. */
export function facing(position: readonly number[], [x, y, z]: Vec3): Matrix {
  return [0, 0, 0, 0, ...Math.abs(y) < 0.9 ? [0, 1, 0] : [0, 0, 1], 0, -x, -y, -z, 0, ...position, 1];
}

/**
 * Tells what can cast a light's shadows. A flat floor or wall with nothing beyond it cannot. Leaving it out spends the
 * map on what does, and keeps the blur from drawing a dark line along the foot of whatever stands on it.
 */
export function castsFor(light: LightState, drawables: readonly Drawable[]): (drawable: Drawable) => boolean {
  const scene = boundsOf(drawables);
  const middles = Box.around(drawables.flatMap(({ bounds }) => bounds.center));
  return ({ castShadow, displaced, bounds: { min, max, size } }) => {
    const slack = 1e-3 * Math.max(...size);
    const isBackdrop = size.some((thickness, axis) => {
      const along = light.type === "directional" ? light.direction[axis] : min[axis] - light.position[axis];
      const beyond = (box: Box): number => along < 0 ? max[axis] - box.min[axis] : box.max[axis] - min[axis];
      // The box of something that lies tilted on a floor reaches a little below it.
      return thickness <= slack && beyond(middles) <= slack && beyond(scene) <= MOST_OVERHANG * Math.max(...size);
    });
    return castShadow && (displaced || !isBackdrop);
  };
}

/** Whether it casts shadows and has a size. */
export const isSoft = ({ shadow, radius, halfSides }: LightState): boolean =>
  shadow !== undefined && (radius > 0 || halfSides !== undefined);

/** From a place relative to the camera to a map's coordinates. */
export function toMapOf({ projection, view }: Viewpoint, camera: Vec3): Matrix {
  const toMap = [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1];
  return [toMap, projection, multiply(view, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...camera, 1])].reduce(multiply);
}

/** What casts shadows is multiplied by `margin`, and then has `room` added. */
export function directionalViewpoint(
  light: LightState,
  drawables: readonly Drawable[],
  margin: number,
  room = 0,
): Viewpoint {
  const { direction } = light;
  const scene = boundsOf(drawables);
  const casters = drawables.filter(castsFor(light, drawables));
  const { view } = createViewpoint(
    facing([0, 0, 0], direction),
    { type: "orthographic", height: 1, near: 0, far: 1 },
    SQUARE,
  );
  const seen = boundsOf(casters, view);
  if (seen.isEmpty) seen.addPoint(0, 0, 0);
  const [x, y, z] = seen.center;
  const position = [0, 4, 8].map((at) => x * view[at] + y * view[at + 1] + z * view[at + 2]);
  const height = margin * Math.max(seen.size[0], seen.size[1]) + room || 1;
  // The depth range holds every receiver too, so that none is taken to lie on a backdrop that was cut off.
  const { min, max } = new Box().addBox(scene, view).addBox(seen);
  return createViewpoint(facing(position, direction), {
    type: "orthographic",
    height,
    near: z - max[2] - height,
    far: z - min[2] + height,
  }, SQUARE);
}

export function shadowViewpoints(light: LightState, drawables: readonly Drawable[]): Viewpoint[] {
  const { type, position, direction, outerAngle, shadow } = light;
  // The blur must not reach past the map's edge.
  const margin = 1 / Math.max(0.2, 1 - 4 * (shadow!.softness + 2) / shadow!.resolution);
  if (type === "directional") return [directionalViewpoint(light, drawables, margin)];
  const reach = Math.max(
    ...boundsOf(drawables).corners.map((corner) => Math.hypot(...corner.map((value, axis) => value - position[axis]))),
  );
  const halfAngle = (type === "spot" ? Math.min(outerAngle, WIDEST_SPOT) : 45) * Math.PI / 180;
  const fov = 2 * Math.atan(margin * Math.tan(halfAngle)) * 180 / Math.PI;
  const lens = { type: "perspective", fov, near: NEAR_OVER_FAR * (Number.isFinite(reach) && reach || 1) } as const;
  return (type === "spot" ? [direction] : CUBE_FACES).map((face) =>
    createViewpoint(facing(position, face), lens, SQUARE)
  );
}
