// Lets shapes fall or throws them, and keeps every step, so that any moment can be shown in any order.
import { invalid, quat, toQuaternion, toVec3, type Vec3, vec3 } from "../../../../plugin.ts";
import { numberIn, type Random, type Range, turnOf } from "./ranges.ts";
import type { RAPIER } from "./rapier.ts";
import type { Rest, Shape } from "./rest.ts";
import type { FlightSettings } from "./schema.ts";
import { GRAVITY, type Ground, World } from "./world.ts";

/** A shape at one moment, in the scatter's own space and the scene's units and seconds. */
export interface State extends Rest {
  centerOfMass: Vec3;
  /** Of that. */
  velocity: Vec3;
  /** Radians a second about each axis. */
  angularVelocity: Vec3;
}

export const USUAL_SECONDS = 2;
/** In metres. Models that are usually over `LARGEST` units long are taken to be in millimetres. */
const EARTH = 9.81;
const LARGEST = 10;
const STEP = 1 / 120;
/** Of all shapes together. */
const MOST_STATES = 2 ** 21;
/** The position, rotation, centre of mass, velocity and angular velocity. */
const NUMBERS = 16;
/** In units, above the ground's height. */
const USUAL_HEIGHTS = { fall: [0.5, 4], throw: [0.5, 2.5] } as const;
/** In radians for each of the physics' seconds. */
const USUAL_SPIN = { fall: [0, 2], throw: [1, 6] } as const;
/** Stands for rolling friction, which the solver lacks. */
const SPIN_DRAG = 0.6;
const TRIES = 50;

const vectorOf = ([x, y, z]: readonly number[]): RAPIER.Vector => ({ x, y, z });
const numbersOf = ({ x, y, z }: RAPIER.Vector): number[] => [x, y, z];

export class Flight {
  readonly #motion: FlightSettings;
  readonly #unit: number;
  /** The physics' seconds in one of the scene's. */
  readonly #rate: number;
  readonly #steps: number;
  /** For each shape, the numbers of each step. */
  readonly #tracks: Float32Array[];

  constructor(ground: Ground, shapes: Shape[], motion: FlightSettings, unit: number, seconds: number, random: Random) {
    const { gravity = unit > LARGEST ? 1000 * EARTH : EARTH, bounce = [0.1, 0.5] } = motion;
    this.#motion = motion;
    this.#unit = unit;
    this.#rate = Math.sqrt(gravity / unit / GRAVITY);
    this.#steps = Math.ceil(seconds * this.#rate / STEP) + 2;
    if (this.#steps * shapes.length > MOST_STATES) {
      invalid(
        `its motion needs ${this.#steps} steps of ${shapes.length} models. Give it fewer "seconds" or less "gravity".`,
      );
    }
    this.#tracks = shapes.map(() => new Float32Array(NUMBERS * this.#steps));

    using world = new World(ground);
    world.physics.timestep = STEP;
    const taken: { place: Vec3; radius: number }[] = [];
    const bodies = shapes.map(({ hull, upright }) => {
      const { body, collider } = world.add(hull);
      const place = this.#freePlace(ground, hull.radius, taken, random);
      const [x, y, z, w] = turnOf(upright, random);
      taken.push({ place, radius: hull.radius });
      // The fixed things do not bounce, and the solver takes the mean of two.
      collider.setRestitution(Math.min(1, 2 * numberIn(bounce, random)));
      body.setTranslation(vectorOf(place), true);
      body.setRotation({ x, y, z, w }, true);
      body.setLinvel(vectorOf(this.#velocityFrom(place, ground, random)), true);
      body.setAngvel(vectorOf(this.#spin(upright, random)), true);
      body.setAngularDamping(SPIN_DRAG);
      body.recomputeMassPropertiesFromColliders();
      return body;
    });
    for (let step = 0; step < this.#steps; step++) {
      bodies.forEach((body, index) => {
        const { x, y, z, w } = body.rotation();
        const vectors = [body.worldCom(), body.linvel(), body.angvel()].flatMap(numbersOf);
        this.#tracks[index].set([...numbersOf(body.translation()), x, y, z, w, ...vectors], NUMBERS * step);
      });
      world.physics.step();
    }
  }

  /** Beyond either end it goes on as it then moves. */
  stateOf(shape: number, time: number): State {
    const place = time * this.#rate / STEP;
    const step = Math.max(0, Math.min(this.#steps - 2, Math.floor(place)));
    const [before, after] = [step, step + 1].map((each) => this.#tracks[shape].subarray(NUMBERS * each));
    const mix = (at: number, length: number, factor: number): number[] =>
      Array.from({ length }, (_, i) => factor * (before[at + i] + (place - step) * (after[at + i] - before[at + i])));
    return {
      position: toVec3(mix(0, 3, this.#unit)),
      rotation: toQuaternion(quat.normalize([0, 0, 0, 1], mix(3, 4, 1))),
      centerOfMass: toVec3(mix(7, 3, this.#unit)),
      velocity: toVec3(mix(10, 3, this.#unit * this.#rate)),
      angularVelocity: toVec3(mix(13, 3, this.#rate)),
    };
  }

  /** From a range in the scene's units, if one is given. */
  #drawn(given: Range | undefined, factor: number, usual: Range, random: Random): number {
    return given === undefined ? numberIn(usual, random) : numberIn(given, random) / factor;
  }

  /** Above the area, or for a throw around it. Where there is no room, it lies higher. */
  #freePlace({ area, height }: Ground, radius: number, taken: { place: Vec3; radius: number }[], random: Random): Vec3 {
    const { type, height: given } = this.#motion;
    for (let tried = 0;; tried++) {
      const spot = area.map(() => 2 * random() - 1);
      const outwards = type === "throw" ? 1.3 / (Math.hypot(...spot) || 1) : 0.7;
      const lift = this.#drawn(given, this.#unit, USUAL_HEIGHTS[type], random) + radius * Math.floor(tried / TRIES);
      const place: Vec3 = [outwards * spot[0] * area[0], height + radius + lift, outwards * spot[1] * area[1]];
      if (taken.every((other) => vec3.distance(other.place, place) > other.radius + radius)) return place;
    }
  }

  /** A throw is level, and by default comes down a little before the middle. */
  #velocityFrom([x, y, z]: Vec3, { area }: Ground, random: Random): number[] {
    const { type, speed } = this.#motion;
    if (type === "fall") return [0, -this.#drawn(speed, this.#unit * this.#rate, 0, random), 0];
    const way = [x, z].map((from, axis) => (random() - 0.5) * area[axis] / 2 - from);
    const length = Math.hypot(...way);
    const landing = length / Math.sqrt(2 * y / GRAVITY);
    const pace = this.#drawn(speed, this.#unit * this.#rate, [0.45 * landing, 0.75 * landing], random);
    return [pace * way[0] / length, 0, pace * way[1] / length];
  }

  #spin(upright: boolean, random: Random): number[] {
    const { type, spin } = this.#motion;
    const rate = this.#drawn(spin, this.#rate, USUAL_SPIN[type], random);
    const [x, y, z] = turnOf(upright, random);
    return vec3.scale([0, 0, 0], vec3.normalize([0, 0, 0], [x, y, z]), rate) as number[];
  }
}
