// Turns values that change over the stage's time into one clip.
import type { AssetData, Track, TrackTarget } from "../../../../plugin.ts";
import { allocate } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";

/** A value that may change. It runs straight between its `times`, which are in order. */
export interface Curve {
  times: number[];
  at(time: number): ArrayLike<number>;
}

const TRACK_BYTES = 600;

export const constant = (value: ArrayLike<number>): Curve => ({ times: [], at: () => value });

/** In order, and each once. */
export const mergeTimes = (lists: number[][]): number[] => [...new Set(lists.flat())].sort((a, b) => a - b);

export class Timeline {
  readonly #tracks: (Omit<Track, "times"> & { times: number[] })[] = [];

  /** In seconds. Each is endless where the file does not say. */
  constructor(readonly start: number, readonly end: number, readonly context: Context) {}

  get trackCount(): number {
    return this.#tracks.length;
  }

  /** Drops the latest tracks. */
  truncate(count: number): void {
    this.#tracks.length = count;
  }

  /** Those of some times that are played, with the range's own ends. */
  within(times: number[]): number[] {
    const { start, end } = this;
    this.context.spend(Float64Array.BYTES_PER_ELEMENT * times.length);
    if (times.length < 2 || end <= start) return [];
    return [start, ...times.filter((time) => time > start && time < end), end].filter(Number.isFinite);
  }

  /** Gives a curve's value at the start, and adds a track if that changes. */
  play(target: TrackTarget, curve: Curve, interpolation: Track["interpolation"] = "linear"): number[] {
    const first = Array.from(curve.at(this.start));
    const times = this.within(curve.times);
    const width = first.length;
    if (times.length === 0) return first;

    const values = allocate(Float32Array, width * times.length, this.context);
    times.forEach((time, key) => values.set(curve.at(time), width * key));
    if (values.some((value, i) => value !== values[i % width])) {
      this.context.spend(TRACK_BYTES);
      this.#tracks.push({ target, interpolation, times, values });
    }
    return first;
  }

  clips(): AssetData["clips"] {
    const start = this.#tracks.reduce((least, { times }) => Math.min(least, times[0]), Infinity);
    const tracks = this.#tracks.map((track) => ({
      ...track,
      times: Float32Array.from(track.times, (time) => time - start),
    }));
    return tracks.length > 0 ? [{ name: "default", tracks }] : [];
  }
}
