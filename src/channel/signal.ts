const CHANGES = 0;
const CLOSED = 1;

/** The Int32 words that a Signal takes at the start of a shared header. */
export const SIGNAL_WORDS = 2;

/**
 * Lets threads sleep until some shared state changes or is closed. Sleepers wait on one counter that every change
 * bumps, so a change between their check and their sleep cannot be missed.
 */
export class Signal {
  readonly #words: Int32Array;

  constructor(memory: SharedArrayBuffer) {
    this.#words = new Int32Array(memory, 0, SIGNAL_WORDS);
  }

  get closed(): boolean {
    return Atomics.load(this.#words, CLOSED) !== 0;
  }

  notify(): void {
    Atomics.add(this.#words, CHANGES, 1);
    Atomics.notify(this.#words, CHANGES);
  }

  close(): void {
    Atomics.store(this.#words, CLOSED, 1);
    this.notify();
  }

  /** Blocks this thread until `done` holds or the signal is closed. Gives false after that long with no change. */
  block(done: () => boolean, milliseconds: number): boolean {
    for (;;) {
      const changes = Atomics.load(this.#words, CHANGES);
      if (this.closed || done()) return true;
      if (Atomics.wait(this.#words, CHANGES, changes, milliseconds) === "timed-out") return false;
    }
  }

  /** Gives the first result of `attempt` that is not undefined, or undefined once closed. It never blocks a thread. */
  async until<T>(attempt: () => T | undefined): Promise<T | undefined> {
    for (;;) {
      const changes = Atomics.load(this.#words, CHANGES);
      if (this.closed) return undefined;
      const result = attempt();
      if (result !== undefined) return result;
      await Atomics.waitAsync(this.#words, CHANGES, changes).value;
    }
  }
}
