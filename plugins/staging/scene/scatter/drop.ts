// Drops shapes on a surface, and lets them come to rest. Lengths are in units, so that a usual shape is 1 long.
import { type Random, turnOf } from "./ranges.ts";
import { RAPIER } from "./rapier.ts";
import { type Dropped, type Rest, restOf, runToRest, type Shape } from "./rest.ts";
import { type Ground, NOWHERE, World } from "./world.ts";

/** How far a hull at rest may lie within another, and from the nearest. */
const DEEPEST = 0.003;
const WIDEST = 0.006;
const GAP = 0.02;
/** Spots that are tried for a shape. It lies on others only where these find no room. */
const SPOTS = { any: 8, upright: 200 };
const MOST_DROPS = 8;
const DOWN = { x: 0, y: -1, z: 0 };
const FAR = 1e6;

class Pile extends World {
  readonly dropped = new Map<Shape, Dropped>();

  constructor(readonly ground: Ground, readonly random: Random) {
    super(ground);
  }

  /** Lowers a shape until it nearly touches something, at the best of some spots. */
  drop(shape: Shape): void {
    const { radius } = shape.hull;
    const { ground: { area, height }, random } = this;
    const { body, collider } = this.add(shape.hull);
    let best: { at: RAPIER.Vector; turn: RAPIER.Rotation; level: number; lift: number } | undefined;
    for (let spot = 0; spot < SPOTS[shape.upright ? "upright" : "any"] && best?.lift !== 0; spot++) {
      // It keeps within a wide area, and to the middle of a narrow one.
      const [x, z] = area.map((half) => (2 * random() - 1) * Math.max(half - 0.7 * radius, half / 4));
      const [qx, qy, qz, w] = turnOf(shape.upright, random);
      const turn = { x: qx, y: qy, z: qz, w };
      const level = Math.max(...this.surfaces.map((surface) => this.#levelOf(surface, x, z)));
      if (level === -Infinity) continue;
      const near = [...this.dropped.values()].filter(({ body, shape: { hull } }) =>
        (body.translation().x - x) ** 2 + (body.translation().z - z) ** 2 < (radius + hull.radius) ** 2
      );
      const top = Math.max(height, ...near.map(({ body, shape }) => body.translation().y + shape.hull.radius));
      const landing = (from: number, others: RAPIER.Collider[]): number => {
        collider.setTranslation({ x, y: from, z });
        collider.setRotation(turn);
        const falls = others.map((other) =>
          collider.castCollider(DOWN, other, NOWHERE, GAP, FAR, true)?.time_of_impact
        );
        return from - Math.min(...falls.map((fall) => fall ?? Infinity));
      };
      const start = top + radius + 2 * GAP;
      const onSurface = landing(start, this.surfaces);
      if (onSurface === start || onSurface === -Infinity || landing(start, this.obstacles) > onSurface) continue;
      const y = Math.max(onSurface, landing(start, near.map(({ collider }) => collider)));
      const lift = y - onSurface;
      if (shape.upright ? lift === 0 : lift < (best?.lift ?? Infinity)) best = { at: { x, y, z }, turn, level, lift };
    }
    if (!best) return this.physics.removeRigidBody(body);
    body.setTranslation(best.at, true);
    body.setRotation(best.turn, true);
    this.physics.propagateModifiedBodyPositionsToColliders();
    this.dropped.set(shape, { shape, body, collider, level: best.level });
  }

  /** Runs until all is still. Then takes away what moves or lies wrongly, and says whether all was well. */
  settle(): boolean {
    const before = this.dropped.size;
    for (const each of runToRest(this.physics, this.dropped, (each) => this.#hasLeft(each) && this.#remove(each))) {
      this.#remove(each);
    }
    for (const each of [...this.dropped.values()].reverse()) {
      const gap = gapOf(each, [...this.surfaces, ...this.dropped.values().map(({ collider }) => collider)]);
      if (gap < -DEEPEST || gap > WIDEST || gapOf(each, this.obstacles) < GAP) this.#remove(each);
    }
    return this.dropped.size === before;
  }

  #levelOf(surface: RAPIER.Collider, x: number, z: number): number {
    const { height } = this.ground;
    const fall = surface.castRay(new RAPIER.Ray({ x, y: height, z }, DOWN), FAR, true);
    return fall < 0 ? -Infinity : height - fall;
  }

  /** Whether it has fallen off what it was dropped on, or rolled far from the area. */
  #hasLeft({ body, level, shape: { hull: { radius } } }: Dropped): boolean {
    const { x, y, z } = body.translation();
    const [width, depth] = this.ground.area;
    return !(y > level - radius && Math.abs(x) < width + radius && Math.abs(z) < depth + radius);
  }

  #remove({ shape, body }: Dropped): void {
    if (this.dropped.delete(shape)) this.physics.removeRigidBody(body);
  }
}

/** The distance to the nearest, up to the gap, and below 0 where they overlap. The solver's own may be out of date. */
function gapOf({ collider }: Dropped, others: RAPIER.Collider[]): number {
  const contacts = others.filter((other) => other !== collider).map((other) => collider.contactCollider(other, GAP));
  return Math.min(...contacts.map((contact) => contact?.distance ?? GAP));
}

/** Where each shape comes to rest, in a world of their own. One that finds no place is left out. */
export function dropAll(ground: Ground, shapes: Shape[], random: Random): (Rest | undefined)[] {
  using pile = new Pile(ground, random);
  // The large go first, while there is room.
  const inOrder = shapes.toSorted((a, b) => b.hull.radius - a.hull.radius);
  for (let round = 0, done = false; !done; round++) {
    const mayDrop = round < MOST_DROPS;
    for (const shape of mayDrop ? inOrder : []) if (!pile.dropped.has(shape)) pile.drop(shape);
    done = pile.settle() && (!mayDrop || pile.dropped.size === shapes.length);
  }
  return shapes.map((shape) => pile.dropped.has(shape) ? restOf(pile.dropped.get(shape)!) : undefined);
}
