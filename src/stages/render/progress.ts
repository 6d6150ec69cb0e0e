// What a long frame and its caller tell each other while it is drawn.
import { setImmediate } from "node:timers/promises";
import { BacklotError } from "../../base/errors.ts";

const MS_BETWEEN_REPORTS = 100;

export class Progress {
  /** Whether the renderer is closing. */
  interrupted = false;
  /** Whether a pass of this frame has asked for another. */
  unfinished = false;
  #aborted: Int32Array | undefined;
  #send: (part: number) => void = () => {};
  #sentAt = 0;
  /** Where the work in hand begins within the frame, and how much of the frame it is. */
  #span = [0, 1];

  beginFrame(aborted: Int32Array | undefined, send: (part: number) => void): void {
    this.#aborted = aborted;
    this.#send = send;
    this.#sentAt = performance.now();
    this.unfinished = false;
  }

  /** Does one of some equal parts of the work in hand. */
  async share<Result>(index: number, count: number, work: () => Promise<Result>): Promise<Result> {
    if (count === 1) return await work();
    const [start, length] = this.#span;
    this.#span = [start + length * index / count, length / count];
    try {
      await this.report(0);
      return await work();
    } finally {
      this.#span = [start, length];
    }
  }

  async report(part: number): Promise<void> {
    if (performance.now() - this.#sentAt > MS_BETWEEN_REPORTS) {
      this.#send(this.#span[0] + this.#span[1] * part);
      this.#sentAt = performance.now();
      await setImmediate(); // Closing arrives as an event.
    }
    const aborted = this.#aborted && Atomics.load(this.#aborted, 0);
    if (aborted || this.interrupted) throw new BacklotError("DISPOSED", "the frame is no longer wanted");
  }
}
