// Turns signals into tracks of straight keys: the file's own, and more wherever a straight line would stray.
import { BacklotError, type LoadContext, quat, type Track, type TrackTarget } from "../../../../plugin.ts";
import type { Signal } from "./signals.ts";

/** Keys this close are a baked animation. Their angles may flip between frames, so the shortest turn joins them. */
const BAKED_SPAN = 1 / 23;
const SHORTEST_SPAN = 1 / 120;
/** As a share of how far a value moves between two of the file's keys, or in units of a quaternion. */
const TOLERANCE = 4e-4;
/** Off the middle, where an eased curve and a whole number of turns both meet the straight line. */
const PROBES = [0.29, 0.61];
/** How many curves may be evaluated: this many for any file, and more for each of its bytes. */
const EFFORT = { least: 4e6, perByte: 40 };

/** The seconds of a file's time that a clip covers. */
export interface Span {
  /** In seconds. */
  start: number;
  /** In seconds. */
  end: number;
}

/** A signal at some times, which count from the start of its clip. */
export interface Samples {
  /** In seconds, ascending. */
  times: number[];
  /** The numbers at each time. */
  rows: (readonly number[])[];
}

/** The span from the first of some keys to the last. */
export function spanOf(keys: Signal["keys"]): Span {
  let start = Infinity;
  let end = -Infinity;
  for (const times of keys) {
    for (const time of times) {
      start = Math.min(start, time);
      end = Math.max(end, time);
    }
  }
  return start <= end ? { start, end } : { start: 0, end: 0 };
}

/** Turns signals into tracks of straight keys: the file's own, and more wherever a straight line would stray. */
export class Baker {
  readonly #context: LoadContext;
  #effortLeft: number;

  /** A file may ask for work in proportion to its size. */
  constructor(fileBytes: number, context: LoadContext) {
    this.#context = context;
    this.#effortLeft = EFFORT.least + EFFORT.perByte * fileBytes;
  }

  /** Counts work. A few bytes can ask for any amount of it, by sharing curves between nodes and clips. */
  spend(effort: number): void {
    if ((this.#effortLeft -= effort) >= 0) return;
    throw new BacklotError("LIMIT_EXCEEDED", "its animation needs far more keys than it holds. Export it baked.");
  }

  /** `rotationAt` is where a quaternion starts among the signal's numbers, if they have one. */
  sample(signal: Signal, { start, end }: Span, rotationAt = -Infinity): Samples {
    const at = (time: number): readonly number[] => {
      this.spend(1 + signal.keys.length);
      return signal.at(time);
    };
    const keys = new Set([start, end]);
    for (const times of signal.keys) {
      this.spend(times.length / 8);
      for (const time of times) if (time > start && time < end) keys.add(time);
    }
    const known = [...keys].sort((a, b) => a - b);
    const samples: Samples = { times: [0], rows: [at(start)] };

    /** How far each number has been seen to move since the last of the file's keys. */
    let [key, moves]: (readonly number[])[] = [];

    function strays(from: readonly number[], to: readonly number[], actual: readonly number[], share: number): boolean {
      moves = moves.map((most, i) => Math.max(most, Math.abs(actual[i] - key[i])));
      const isRotation = (i: number): boolean => i >= rotationAt && i < rotationAt + 4;
      const off = (i: number): number => Math.abs(from[i] + share * (to[i] - from[i]) - actual[i]);
      if (actual.some((_, i) => !isRotation(i) && off(i) > TOLERANCE * moves[i] + 1e-6)) return true;
      if (rotationAt < 0) return false;
      const [a, b, turned] = [from, to, actual].map((row) => row.slice(rotationAt, rotationAt + 4));
      return 1 - Math.abs(quat.dot(quat.slerp(a, a, b, share), turned)) > TOLERANCE ** 2 / 2;
    }
    function reach(from: number, to: number, row: readonly number[], shortest: number): void {
      const last = samples.rows.at(-1)!;
      if (to - from > shortest && PROBES.some((share) => strays(last, row, at(from + share * (to - from)), share))) {
        const middle = (from + to) / 2;
        if (middle > from && middle < to) {
          reach(from, middle, at(middle), SHORTEST_SPAN);
          return reach(middle, to, row, SHORTEST_SPAN);
        }
      }
      samples.times.push(to - start);
      samples.rows.push(row);
    }
    for (let i = 1; i < known.length; i++) {
      const next = at(known[i]);
      key = samples.rows.at(-1)!;
      moves = next.map((value, j) => Math.abs(value - key[j]));
      reach(known[i - 1], known[i], next, BAKED_SPAN);
    }
    return samples;
  }

  /** A track of what `pick` takes from each sample, or none if that never leaves what it takes from `rest`. */
  track(
    target: TrackTarget,
    { times, rows }: Samples,
    rest: readonly number[],
    pick: (row: readonly number[]) => readonly number[] = (row) => row,
  ): Track[] {
    const picked = rows.map(pick);
    const resting = pick(rest);
    const same = (a: readonly number[], b: readonly number[]): boolean => a.every((value, i) => value === b[i]);
    if (picked.every((row) => same(row, resting))) return [];
    const kept = [...picked.keys()].filter((i) =>
      i === 0 || i === picked.length - 1 || !same(picked[i], picked[i - 1]) || !same(picked[i], picked[i + 1])
    );
    this.#context.reserve(kept.length * (1 + resting.length) * Float32Array.BYTES_PER_ELEMENT);
    return [{
      target,
      interpolation: target.kind === "node" && target.property === "visible" ? "step" : "linear",
      times: Float32Array.from(kept, (i) => times[i]),
      values: Float32Array.from(kept.flatMap((i) => picked[i])),
    }];
  }

  /** The tracks of a node, whose pose `pick` takes from each sample. */
  poseTracks(
    index: number,
    samples: Samples,
    rest: readonly number[],
    pick: (row: readonly number[]) => readonly number[] = (row) => row,
  ): Track[] {
    return ([["position", 0, 3], ["rotation", 3, 7], ["scale", 7, 10]] as const).flatMap(([property, from, to]) =>
      this.track({ kind: "node", index, property }, samples, rest, (row) => pick(row).slice(from, to))
    );
  }
}
