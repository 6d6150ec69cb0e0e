// Values that vary with time. Each is a function of the time alone.
import { type Color, invalid, parseColor } from "../../../../plugin.ts";
import { cubicBezier, EASINGS } from "./eases.ts";

export type Ease = string | readonly number[];

/** A key's own ease is that of the way to the next. */
export interface Keys<Value = unknown> {
  keys: readonly (readonly [seconds: number, value: Value, ease?: Ease])[];
  ease?: Ease;
  loop?: boolean | "mirror";
}

export type Keyed<Value> = Value | Keys<Value>;

/** In a `"plain"` value, numbers blend and anything else changes at once. */
export type Blending = "color" | "plain" | "steps";

type Curve = (time: number) => unknown;

export const hasKeys = (value: unknown): value is Keys => Array.isArray((value as Keys | undefined)?.keys);

/** The last key at or before a time, or the first. */
function keyAt({ keys }: Keys, time: number): number {
  let low = 0;
  let high = keys.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (keys[middle][0] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

function looped({ keys, loop }: Keys, time: number): number {
  const first = keys[0][0];
  const span = keys.at(-1)![0] - first;
  if (!loop || span === 0 || time <= first + span) return time;
  const within = (time - first) % (loop === "mirror" ? 2 * span : span);
  return first + (within > span ? 2 * span - within : within);
}

/**
 * The velocity of a smooth path at each key: that of the parabola through its neighbours. It is at rest at both ends,
 * unless it loops round to where it began. With `isBounded`, it never goes beyond its keys.
 */
function velocitiesOf({ keys, loop }: Keys, rows: number[][], isBounded: boolean): number[][] {
  const last = keys.length - 1;
  const isClosed = loop === true && String(rows[0]) === String(rows[last]);
  return rows.map((row, key) => {
    if ((key === 0 || key === last) && (!isClosed || last === 0)) return row.map(() => 0);
    const before = (key || last) - 1;
    const after = key % last;
    const [early, late] = [before, after].map((from) => keys[from + 1][0] - keys[from][0]);
    return row.map((_, axis) => {
      if (early === 0 || late === 0) return 0;
      const arriving = (rows[before + 1][axis] - rows[before][axis]) / early;
      const leaving = (rows[after + 1][axis] - rows[after][axis]) / late;
      const velocity = (arriving * late + leaving * early) / (early + late);
      if (!isBounded) return arriving === 0 && leaving === 0 || isHeld(rows, before, after) ? 0 : velocity;
      // Fritsch and Carlson 1980, "Monotone Piecewise Cubic Interpolation".
      const most = arriving * leaving > 0 ? 3 * Math.min(Math.abs(arriving), Math.abs(leaving)) : 0;
      return Math.max(-most, Math.min(most, velocity));
    });
  });
}

/** Two keys at one place mean a pause. */
const isHeld = (rows: number[][], ...starts: number[]): boolean =>
  starts.some((start) => String(rows[start]) === String(rows[start + 1]));

function rowsOf(values: unknown[], blending: Blending): number[][] | undefined {
  if (blending === "color") return values.map((value) => [...parseColor(value as Color)]);
  if (blending === "steps" || !values.every((value) => typeof value === "number" || Array.isArray(value))) {
    return undefined;
  }
  const lengths = new Set(values.filter(Array.isArray).map(({ length }) => length));
  if (lengths.size > 1) invalid("its keys have different numbers of values");
  const [width = 1] = lengths;
  // One number stands for all, as in a scale.
  return values.map((value) => Array.isArray(value) ? value : Array(width).fill(value));
}

function curveOf(given: Keys, blending: Blending): Curve {
  const { keys, ease: usual = "linear" } = given;
  const values = keys.map(([, value]) => value);
  const rows = rowsOf(values, blending);
  if (!rows) return (time) => values[keyAt(given, looped(given, time))];
  const isNumber = blending === "plain" && values.every((value) => typeof value === "number");
  const isOpaque = blending === "color" && rows.every((row) => row[3] === 1);
  const velocities = velocitiesOf(given, rows, isNumber || blending === "color");

  function rowAt(time: number): number[] {
    const key = keyAt(given, time);
    const [start, , ease = usual] = keys[key];
    const from = rows![key];
    const to = rows![key + 1];
    if (time <= start || !to) return from;
    const span = keys[key + 1][0] - start;
    const t = (time - start) / span;
    if (ease !== "smooth") {
      const share = (typeof ease === "string" ? EASINGS[ease] : cubicBezier(ease))(t);
      return from.map((value, axis) => value + share * (to[axis] - value));
    }
    const share = t * t * (3 - 2 * t);
    const bend = (axis: number): number => (1 - t) * velocities[key][axis] - t * velocities[key + 1][axis];
    return from.map((value, axis) => value + share * (to[axis] - value) + span * t * (1 - t) * bend(axis));
  }

  return (time) => {
    const row = rowAt(looped(given, time));
    if (blending === "color") return row.slice(0, isOpaque ? 3 : 4).map((value) => Math.max(0, value));
    return isNumber ? row[0] : row;
  };
}

const curves = new WeakMap<Keys, Partial<Record<Blending, Curve>>>();

/** It holds still before its first key and after its last. A colour comes as linear numbers. */
export function valueAt<Value>(value: Keyed<Value>, time: number, blending: Blending = "plain"): Value {
  if (!hasKeys(value)) return value;
  return (curves.getOrInsert(value, {})[blending] ??= curveOf(value, blending))(time) as Value;
}

/** All the keys in some plain data. */
export function keysIn(value: unknown): Keys[] {
  if (hasKeys(value)) return [value];
  const isPlain = Array.isArray(value) || (value instanceof Object && value.constructor === Object);
  return isPlain ? Object.values(value).flatMap(keysIn) : [];
}
