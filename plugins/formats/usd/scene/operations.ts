// Reads the operations that place a prim, each as curves of a position, a rotation or a scale.
import {
  compose,
  decompose,
  identity,
  invalid,
  invert,
  isSheared,
  type Matrix,
  multiply,
  quat,
  quote,
  type Transform,
} from "../../../../plugin.ts";
import type { Attribute } from "../stage/attribute.ts";
import type { Prim } from "../stage/prim.ts";
import { LEAST_SHEAR, posesOf } from "./matrices.ts";
import { constant, type Curve, type Timeline } from "./timeline.ts";

/** What one node does. */
export type Motion = Partial<Record<keyof Transform, Curve>>;

/** From the outermost to the innermost, as a node applies them. */
export const POSE_PARTS = ["position", "rotation", "scale"] as const;

const RESET = "!resetXformStack!";
const OPERATION = /^(!invert!)?(xformOp:(translate|scale|rotate|orient|transform)([XYZ]{0,3})(?::.*)?)$/;
/** Keyframes take the shortest way round, and angles do not. One axis is followed exactly, and several closely. */
const DEGREES_PER_KEY = { oneAxis: 90, several: 4 };
const MOST_KEYS_PER_SAMPLE = 4096;

export const stillMotions = (matrix: Matrix): Motion[] =>
  posesOf(matrix).map((pose) =>
    Object.fromEntries(Object.entries(pose).map(([part, value]) => [part, constant(value)]))
  );

export function unitRotation(numbers: ArrayLike<number>): number[] {
  const rotation = Array.from(numbers);
  return quat.length(rotation) > 0 ? quat.normalize(rotation, rotation) as number[] : [0, 0, 0, 1];
}

/** The first axis that is named turns first. Three angles are always listed as x, y, z. */
function eulerRotation(degrees: ArrayLike<number>, axes: string): number[] {
  const rotation = [0, 0, 0, 1];
  for (const axis of [...axes].reverse() as ("X" | "Y" | "Z")[]) {
    quat[`rotate${axis}`](rotation, rotation, degrees[axes.length > 1 ? "XYZ".indexOf(axis) : 0] * Math.PI / 180);
  }
  return rotation;
}

function eulerTimes({ times, at }: Curve, timeline: Timeline): number[] {
  return times.flatMap((time, key) => {
    if (key === 0) return time;
    const last = times[key - 1];
    const from = at(times[key - 1]);
    const to = at(time);
    const turns = Array.from(to, (angle, i) => Math.abs(angle - from[i])).filter(Boolean);
    const step = turns.length > 1 ? DEGREES_PER_KEY.several : DEGREES_PER_KEY.oneAxis;
    const length = Math.min(Math.ceil(Math.max(step, ...turns) / step), MOST_KEYS_PER_SAMPLE);
    timeline.context.spend(64 * length);
    return Array.from({ length }, (_, i) => time - (length - 1 - i) / length * (time - last));
  });
}

function matrixMotions(prim: Prim, { times, at }: Curve, timeline: Timeline): Motion[] {
  if (times.length === 0) return stillMotions(Array.from(at(timeline.start)));
  if (times.some((time) => isSheared(at(time), LEAST_SHEAR))) {
    timeline.context.warn(`${quote(prim.path)} moves without its shear`);
  }
  const part = (name: keyof Transform): Curve => ({ times, at: (time) => decompose(at(time))[name] });
  return [{ position: part("position"), rotation: part("rotation"), scale: part("scale") }];
}

function motionsOfOperation(prim: Prim, operation: string, timeline: Timeline): Motion[] {
  const [, inverse, name, kind, axes] = operation.match(OPERATION) ?? [];
  const attribute: Attribute | undefined = name ? prim.attribute(name) : undefined;
  const first = attribute?.numbersAt(timeline.start);
  if (!attribute || !first || kind === "rotate" && !axes) return [];
  const width = kind === "transform" ? 16 : kind === "orient" ? 4 : axes.length === 1 ? 1 : 3;
  const times = timeline.within(attribute.times);
  const at = (time: number): number[] => {
    const numbers = attribute.numbersAt(time) ?? first;
    if (numbers.length === width && numbers.every(Number.isFinite)) return [...numbers];
    return invalid(`${quote(name)} of ${quote(prim.path)} needs ${width} finite numbers`);
  };
  const spread = (time: number, rest: number): number[] =>
    width === 3 ? at(time) : [..."XYZ"].map((axis) => axis === axes ? at(time)[0] : rest);

  if (kind === "transform") {
    return matrixMotions(prim, {
      times,
      at: inverse ? (time) => invert(at(time)) : at,
    }, timeline);
  }
  if (kind === "translate") {
    return [{ position: { times, at: (time) => spread(time, 0).map((v) => inverse ? -v : v) } }];
  }
  if (kind === "scale") {
    return [{ scale: { times, at: (time) => spread(time, 1).map((v) => inverse && v ? 1 / v : v) } }];
  }
  const rotationAt = (time: number): number[] => {
    const rotation = kind === "orient" ? unitRotation(at(time)) : eulerRotation(at(time), axes);
    return inverse ? quat.conjugate(rotation, rotation) as number[] : rotation;
  };
  return [{ rotation: { times: kind === "orient" ? times : eulerTimes({ times, at }, timeline), at: rotationAt } }];
}

const isStill = (motion: Motion): boolean => Object.values(motion).every(({ times }) => times.length === 0);

/** Whether one node can do both, the first outside the second. */
function fitTogether(outer: Motion, inner: Motion): boolean {
  return POSE_PARTS.findLastIndex((part) => outer[part]) < POSE_PARTS.findIndex((part) => inner[part]);
}

/**
 * A motion for each of the nodes that place a prim, outermost first. What turns about a pivot needs several.
 * `isReset` says that it ignores its parents.
 */
export function placementOf(prim: Prim, timeline: Timeline): { motions: Motion[]; isReset: boolean } {
  const order = prim.texts("xformOpOrder") ?? [];
  const first = order.lastIndexOf(RESET) + 1;
  let motions: Motion[] = [];
  timeline.context.spend(100 * order.length);
  for (const motion of order.slice(first).flatMap((operation) => motionsOfOperation(prim, operation, timeline))) {
    if (motions.length > 0 && fitTogether(motions.at(-1)!, motion)) Object.assign(motions.at(-1)!, motion);
    else motions.push(motion);
  }
  if (motions.length > 1 && motions.every(isStill)) {
    const matrices = motions.map((motion) =>
      compose(Object.fromEntries(Object.entries(motion).map(([part, { at }]) => [part, at(timeline.start)])))
    );
    motions = stillMotions(matrices.reduce(multiply, identity()));
  }
  return { motions, isReset: first > 0 };
}

/** The value at one place of an array that may change. Where the array is too short, it is `fallback`. */
export function elementCurves(
  attribute: Attribute | undefined,
  timeline: Timeline,
): (index: number, fallback: readonly number[]) => Curve {
  const times = timeline.within(attribute?.times ?? []);
  // An array is blended as a whole, so it is kept for the elements that follow.
  const arrays = new Map<number, ArrayLike<number> | undefined>();
  const arrayAt = (time: number): ArrayLike<number> | undefined => {
    const array = attribute?.numbersAt(time);
    timeline.context.reserve(array?.byteLength ?? 0);
    return array;
  };
  return (index, fallback) => ({
    times,
    at(time) {
      const array = arrays.getOrInsertComputed(time, arrayAt) ?? [];
      const start = index * fallback.length;
      if (start + fallback.length > array.length) return fallback;
      const value = fallback.map((_, i) => array[start + i]);
      return value.length === 4 ? unitRotation(value) : value;
    },
  });
}
