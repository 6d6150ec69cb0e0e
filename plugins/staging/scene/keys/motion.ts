// What must be done to bring some objects to a time.
import { keysIn } from "./keys.ts";

/** `isAtRest` says that no animation plays, and then the time is 0. */
export type Step = (time: number, isAtRest: boolean) => void;

export class Motion {
  /** In seconds, to the last key. */
  duration: number | undefined;
  /** Whether it has keys, and not just a model's own animation. */
  isTimed = false;
  readonly #steps: Step[] = [];
  readonly #aims: ((time: number, isFinal: boolean) => void)[] = [];

  /** Does a step now, and again for each pose if any of the values that it reads has keys. */
  follow(values: unknown, step: (time: number) => void): void {
    const times = new Set(keysIn(values).flatMap(({ keys }) => keys.map(([time]) => time)));
    // A wrong key is then refused at once, and a material that ever fades is blended in every frame.
    for (const time of times) step(time);
    step(0);
    if (times.size > 0) this.play(step, times.values().reduce((last, time) => Math.max(last, time), 0), true);
  }

  play(step: Step, duration: number | undefined, isTimed: boolean): void {
    this.#steps.push(step);
    if (duration !== undefined) this.duration = Math.max(this.duration ?? 0, duration);
    this.isTimed ||= isTimed;
  }

  /** Adds a step that comes once everything has moved. Unless `isFinal`, the scene may not be whole yet. */
  aimBy(step: (time: number, isFinal: boolean) => void): void {
    this.#aims.push(step);
  }

  move(time: number, isAtRest: boolean): void {
    for (const step of this.#steps) step(time, isAtRest);
  }

  aim(time: number, isFinal: boolean): void {
    for (const step of this.#aims) step(time, isFinal);
  }
}
