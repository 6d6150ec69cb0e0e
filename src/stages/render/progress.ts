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

  beginFrame(aborted: Int32Array | undefined, send: (part: number) => void): void {
    [this.#aborted, this.#send, this.#sentAt, this.unfinished] = [aborted, send, performance.now(), false];
  }

  async report(part: number): Promise<void> {
    if (performance.now() - this.#sentAt > MS_BETWEEN_REPORTS) {
      this.#send(part);
      this.#sentAt = performance.now();
      await setImmediate(); // Closing arrives as an event.
    }
    const aborted = this.#aborted && Atomics.load(this.#aborted, 0);
    if (aborted || this.interrupted) throw new BacklotError("DISPOSED", "the frame is no longer wanted");
  }
}
