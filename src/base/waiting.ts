import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LONGEST_TURN_MS = 100;

let turnBegan = 0;

/** For a long loop that awaits nothing real: now and then it lets signals and timers in, and it stops at an abort. */
export async function giveWay(signal: AbortSignal | undefined): Promise<void> {
  if (performance.now() - turnBegan > LONGEST_TURN_MS) {
    await sleep(0);
    turnBegan = performance.now();
  }
  signal?.throwIfAborted();
}

/** Whether a promise settles within some time. */
export function settlesWithin(promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    Promise.allSettled([promise]).then(() => {
      clearTimeout(timer);
      return resolve(true);
    });
  });
}

/** Calls back once some seconds have passed without a `feed`. */
export class Watchdog implements Disposable {
  readonly #milliseconds: number;
  readonly #onSilence: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(seconds: number, onSilence: () => void) {
    this.#milliseconds = Math.min(1000 * seconds, LONGEST_TIMER_MS);
    this.#onSilence = onSilence;
  }

  /** Starts the time again. */
  feed(): void {
    clearTimeout(this.#timer);
    // If this thread was busy, the news that it waits for may be in its queue, so that gets a moment to come.
    this.#timer = setTimeout(() => this.#timer = setTimeout(this.#onSilence, 20), this.#milliseconds);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }
}
