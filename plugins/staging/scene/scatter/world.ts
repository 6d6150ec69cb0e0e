// The physics' world of one arrangement. Lengths are in units, so that a usual shape is 1 long.
import { type Hull, HULL_ERROR } from "./hulls.ts";
import { RAPIER } from "./rapier.ts";
import type { Surface } from "./surface.ts";

export interface Ground {
  surface?: Surface;
  /** Whether a plane lies at the height of 0. */
  floor: boolean;
  /** What shapes must keep clear of. */
  obstacle?: Hull;
  /** Half the width and the depth of the area. */
  area: number[];
  /** The same, of the region beyond which there is nothing. */
  reach: number[];
  /** That shapes fall from, unless others are in the way. */
  height: number;
}

export const GRAVITY = 25;
export const NOWHERE = { x: 0, y: 0, z: 0 };
const UNTURNED = { ...NOWHERE, w: 1 };
const EXTRA_INERTIA = 0.05;
const FRICTION = 0.8;

function formOf({ points, pieces }: Hull): RAPIER.ColliderDesc {
  if (!pieces) return RAPIER.ColliderDesc.convexHull(points)!;
  const shapes = pieces.map((corners) => new RAPIER.ConvexPolyhedron(corners));
  return RAPIER.ColliderDesc.compound(shapes, pieces.map(() => NOWHERE), pieces.map(() => UNTURNED));
}

export class World implements Disposable {
  readonly physics = new RAPIER.World({ x: 0, y: -GRAVITY, z: 0 });
  readonly surfaces: RAPIER.Collider[] = [];
  readonly obstacles: RAPIER.Collider[] = [];

  constructor({ surface, floor, obstacle, reach: [x, z] }: Ground) {
    const { ColliderDesc, TriMeshFlags } = RAPIER;
    const fixed = (shape: RAPIER.ColliderDesc): RAPIER.Collider =>
      this.physics.createCollider(shape.setFriction(FRICTION));
    Object.assign(this.physics.integrationParameters, {
      normalizedAllowedLinearError: 2e-4,
      normalizedPredictionDistance: 0.05,
      contact_natural_frequency: 60,
    });
    if (floor) this.surfaces.push(fixed(ColliderDesc.cuboid(x, 1, z).setTranslation(0, -1, 0)));
    if (surface) {
      const { vertices, indices } = surface;
      this.surfaces.push(fixed(ColliderDesc.trimesh(vertices, indices, TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED)));
    }
    if (obstacle) this.obstacles.push(fixed(formOf(obstacle)));
  }

  add(hull: Hull): { body: RAPIER.RigidBody; collider: RAPIER.Collider } {
    const body = this.physics.createRigidBody(
      RAPIER.RigidBodyDesc.dynamic().setCanSleep(false).setSoftCcdPrediction(1),
    );
    // Mass by length and not by volume, since a solver lets the heavy sink into the light.
    const form = formOf(hull).setMass(hull.radius).setFriction(FRICTION).setContactSkin(HULL_ERROR / 2);
    const collider = this.physics.createCollider(form, body);
    // A needle has next to no inertia about its length, and would never stop spinning.
    const inertia = EXTRA_INERTIA * hull.radius ** 3;
    body.setAdditionalMassProperties(0, NOWHERE, { x: inertia, y: inertia, z: inertia }, UNTURNED, true);
    return { body, collider };
  }

  [Symbol.dispose](): void {
    this.physics.free();
  }
}
