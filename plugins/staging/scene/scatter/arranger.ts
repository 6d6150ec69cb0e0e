// Picks the models of each arrangement, and finds where they lie. Nothing here changes what the scene shows.
import {
  Box,
  drawnParts,
  invalid,
  invert,
  Node,
  refuse,
  type Shot,
  toVec3,
  type Vec3,
  vec3,
} from "../../../../plugin.ts";
import { jointsIn, robotsIn, shapesOf } from "../joints/joints.ts";
import type { Poser } from "../joints/posing.ts";
import { dropAll } from "./drop.ts";
import { Flight } from "./flight.ts";
import { hollowPieces } from "./hollows.ts";
import { type Hull, hullOf } from "./hulls.ts";
import type { Copy, Plan } from "./plan.ts";
import { endsOf, sample, wholeIn } from "./ranges.ts";
import type { Rest } from "./rest.ts";
import type { FlightSettings } from "./schema.ts";
import { type Surface, surfaceOf } from "./surface.ts";
import type { Ground } from "./world.ts";

/** Flow and motion blur look at the frames beside one. */
const MOST_KEPT = 4;
/** The area that a model gets by default, over the square of its diagonal. */
const ROOM = { any: 0.6, upright: 0.9 };

/** How many times further the ground reaches for what may roll away. */
const MOVING_REACH = 8;

export interface Lying extends Rest {
  node: Node;
  /** 0 for an object and 1 for a distractor. */
  kind: number;
}

/** In the scatter's own space. */
export interface Arrangement {
  lying: Lying[];
  /** The corners of the hulls of the objects, or of the distractors where there are no objects. */
  points: Vec3[];
  box: Box;
  /** Where the scatter has a motion: how each of `lying` moves. They lie as it leaves them. */
  flight?: Flight;
}

const copyOf = (node: Node): Copy => node.extras!.copy as Copy;
const drawsAnything = (node: Node): boolean => !drawnParts(node).next().done;
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** A robot comes in pieces already, which are much quicker to wrap than it is to cut. */
function linkPieces(model: Node): Float32Array[] {
  const shapes = robotsIn(model).flatMap(({ links }) => links.flatMap(shapesOf));
  return shapes.filter(drawsAnything).map((shape) => hullOf(shape).points);
}

export class Arranger {
  /** The copies of each kind that a job's edits have left something of. */
  readonly copies: Node[][];
  ground!: Ground;
  readonly #shot: Shot;
  readonly #node: Node;
  readonly #plan: Plan;
  readonly #hulls = new Map<string, Hull>();
  /** The copies of robots whose joints differ in each arrangement. */
  readonly #bent: Set<Node>;
  readonly #poser: Poser | undefined;
  readonly #kept = new Map<number, Arrangement>();
  readonly #seconds: number;
  readonly #flight: FlightSettings | undefined;
  #warned = false;

  /** A motion is worked out for `seconds`. `poser` bends its robots, if the job does. */
  constructor(shot: Shot, node: Node, seconds: number, poser?: Poser) {
    this.#poser = poser;
    this.#seconds = seconds;
    this.#shot = shot;
    this.#node = node;
    this.#plan = node.extras!.scatter as Plan;
    const { motion } = this.#plan;
    this.#flight = motion?.type === "rest" ? undefined : motion as FlightSettings;
    this.copies = this.#plan.kinds.map((_, kind) =>
      node.children[kind].children.filter(({ children: [model] }) => drawsAnything(model))
    );
    this.#bent = new Set(poser ? this.copies.flat().filter((copy) => jointsIn(copy).length > 0) : []);
    if (motion && this.#bent.size > 0) {
      refuse(
        'the robots that a scatter with a "motion" drops are rigid, so they take no `randomJoints` or `trajectory`',
      );
    }
  }

  /** Takes all else in the scene, as it now is, for the surface. An `input` on a stage is kept clear. */
  async survey(input?: Node): Promise<void> {
    const { unit, floor, height, area: given } = this.#plan;
    const { scene } = this.#shot;
    const toOwn = invert(this.#node.worldMatrix);
    const toUnits = toOwn.map((value, at) => at % 4 < 3 ? value / unit : value);
    const obstacle = input && hullOf(input, toUnits);
    const diagonals = this.copies.map((some) => some.map((node) => vec3.length(copyOf(node).size) / unit));
    const room = this.#plan.kinds.reduce(
      (sum, { count, orientation = "any" }, kind) =>
        sum + ROOM[orientation] * mean([...endsOf(count)]) * mean(diagonals[kind].map((length) => length * length)),
      obstacle ? 6 * obstacle.radius ** 2 : 0,
    );
    const area = endsOf(given ?? unit * Math.sqrt(room || 1)).map((side) => side / unit / 2);
    const longest = diagonals.flat().reduce((most, length) => Math.max(most, length), 1);
    const reach = area.map((half) => (this.#flight ? MOVING_REACH : 1) * (half + 1.5 * longest));

    const surfaceWithout = async (nodes: (Node | undefined)[]): Promise<Surface | undefined> => {
      const hidden = nodes.filter((node) => node?.visible) as Node[];
      for (const node of hidden) node.visible = false;
      const surface = await surfaceOf(scene, toUnits, reach);
      for (const node of hidden) node.visible = true;
      return surface;
    };
    const surface = await surfaceWithout([this.#node, input]);
    // A robot stands on the floor, and is no table.
    const robots = robotsIn(scene).map(({ base }) => base);
    const furniture = robots.length > 0 && !floor ? await surfaceWithout([this.#node, input, ...robots]) : surface;
    const highest = Math.max(0, ...[surface?.vertices, obstacle?.points].map((all) => Box.around(all ?? []).max[1]));
    const hasFloor = floor ? floor !== "none" : !furniture;
    this.ground = { surface, obstacle, area, reach, floor: hasFloor, height: height ? height / unit : highest + 0.1 };
  }

  /** It depends on its number and the seed alone. */
  get(index: number): Arrangement {
    if (!this.#kept.has(index) && this.#kept.size === MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value!);
    return this.#kept.getOrInsertComputed(index, () => this.#arrange(index));
  }

  #arrange(index: number): Arrangement {
    const { kinds, unit } = this.#plan;
    const random = this.#shot.random("scatter", index);
    using _posed = this.#bent.size > 0 ? this.#poser!(index) : undefined;
    const picked = kinds.flatMap(({ count, orientation }, kind) =>
      sample(this.copies[kind], wholeIn(count, random), random)
        .map((node) => ({ node, kind, hull: this.#hullOf(node, kind), upright: orientation === "upright" }))
    );
    const flight = this.#flight && new Flight(this.ground, picked, this.#flight, unit, this.#seconds, random);
    const restsAt = (time: number): Rest[] =>
      picked.map((_, at) => flight!.stateOf(at, time))
        .map(({ position, rotation }) => ({ position: toVec3(position.map((value) => value / unit)), rotation }));
    const rests = flight ? restsAt(this.#seconds) : dropAll(this.ground, picked, random);
    const placed = picked.flatMap((each, at) => rests[at] ? { ...each, ...rests[at] } : []);
    if (placed.length < picked.length) this.#fallShort(placed.length, picked.length, index);

    const { obstacle, area } = this.ground;
    // The camera holds where they start from, and those that stay near.
    const isNear = ({ position: [x, y, z] }: Rest): boolean => Math.hypot(x, Math.min(y, 0), z) < 2 * Math.max(...area);
    const framed = flight
      ? [...placed.filter(isNear), ...restsAt(0).map((rest, at) => ({ ...picked[at], ...rest }))]
      : placed;
    const objects = framed.filter(({ kind }) => kind === 0);
    const held = obstacle
      ? [{ hull: obstacle, position: [0, 0, 0], rotation: [0, 0, 0, 1] }]
      : objects[0]
      ? objects
      : framed;
    const points = held.flatMap(({ hull: { points }, position, rotation }) =>
      Array.from({ length: points.length / 3 }, (_, corner) => {
        const turned = vec3.transformQuat([0, 0, 0], points.subarray(3 * corner), rotation);
        return toVec3(position.map((value, axis) => unit * (value + turned[axis])));
      })
    );
    if (points.length === 0) points.push([-unit, 0, -unit], [unit, 0, unit]);
    const lying = placed.map(({ node, kind, position, rotation }) => (
      { node, kind, rotation, position: toVec3(position.map((value) => unit * value)) }
    ));
    return { lying, points, box: Box.around(points.flat()), flight };
  }

  #fallShort(placed: number, wanted: number, index: number): void {
    const hint = 'Check its "position", "area", "size" and "floor".';
    if (placed === 0 && index === 0) invalid(`no model of its scatter comes to rest on anything. ${hint}`);
    if (this.#warned) return;
    this.#warned = true;
    this.#shot.warn(
      `only ${placed} of ${wanted} models found a place in scene ${index}, and others may fall short. ${hint}`,
    );
  }

  /** Measured apart from the tree, so that where the copy lay before leaves no trace in the last digits. */
  #hullOf(copy: Node, kind: number): Hull {
    const isBent = this.#bent.has(copy);
    const measure = (): Hull => {
      const model = new Node({ scale: 1 / this.#plan.unit }).add(copy.children[0]);
      const hull = hullOf(model);
      const pieces = isBent ? linkPieces(model) : hollowPieces(model, hull.points);
      copy.add(model);
      return { ...hull, pieces };
    };
    return isBent ? measure() : this.#hulls.getOrInsertComputed(`${kind} ${copyOf(copy).file}`, measure);
  }
}
