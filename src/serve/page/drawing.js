// Decides what is drawn when: quick frames while a gesture lasts, and then each step up to the job itself.
import { idOf, progressOf, render } from "./service.js";
import { kindOf, queryOf } from "./settings.js";
import { quickOf, stepsOf } from "./steps.js";

/** @typedef {import("./files.js").Files} Files */
/** @typedef {import("./service.js").Drawn} Drawn */
/** @typedef {import("./settings.js").Values} Values */

/**
 * What became of the present settings. `done` is from 0 to 1, or null while the service has not begun.
 * @typedef {{ name: "sending" | "moving" | "previewing" | "cancelled" | "ready" }
 *   | { name: "refining" | "drawing", done: number | null, seconds: number }
 *   | { name: "done", drawn: Drawn, seconds: number }
 *   | { name: "failed", error: Error & { code?: string } }} State
 */

/** A change that follows another this soon makes work on the first pointless. */
const REST_MS = 120;
const POLL_MS = 400;
/** About how many times as long as the last a traced preview takes. */
const GROWTH = 7;
const LONGEST_PREVIEW_SECONDS = 15;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Drawing {
  /** @type {State} */
  state = { name: "ready" };
  /** The seconds that the service gives a job. */
  deadline = Infinity;
  /** @type {{ files: Files, values: Values } | undefined} */
  #wanted;
  #stop = new AbortController();
  /** @type {Promise<void> | undefined} */
  #quickFrames;
  #onState;
  #onPicture;

  /**
   * @param {() => void} onState
   * @param {(drawn: Drawn, label?: string) => Promise<void>} onPicture A label says that it is not the job's own.
   */
  constructor(onState, onPicture) {
    this.#onState = onState;
    this.#onPicture = onPicture;
  }

  /**
   * @param {Files} files
   * @param {Values} values
   * @param {boolean} isMoving
   */
  follow(files, values, isMoving) {
    const isNew = this.#wanted?.files !== files;
    if (isNew || this.#wanted?.values !== values) this.#wanted = { files, values };
    this.#begin(async (signal) => {
      if (isNew) this.#enter({ name: "sending" });
      await Promise.all(files.batches.map(idOf));
      signal.throwIfAborted();
      this.#enter({ name: isMoving ? "moving" : "previewing" });
      await (this.#quickFrames ??= this.#drawQuickFrames());
      if (isMoving) return;
      await pause(REST_MS);
      for (const [index, step] of stepsOf(values).entries()) {
        const { seconds } = await this.#draw(files, step.values, signal, step.label);
        // The first has had to compile.
        if (index > 0 && GROWTH * seconds > Math.min(LONGEST_PREVIEW_SECONDS, this.deadline / 2)) break;
      }
      signal.throwIfAborted();
      if (kindOf(values) === "still") await this.#drawJob(files, values, signal);
      else this.#enter({ name: "ready" });
    });
  }

  /** Draws the job itself: a video, or what was cancelled. */
  finish() {
    const wanted = this.#wanted;
    if (wanted) this.#begin((signal) => this.#drawJob(wanted.files, wanted.values, signal));
  }

  cancel() {
    this.#stop.abort();
    this.#enter({ name: "cancelled" });
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work */
  #begin(work) {
    this.#stop.abort();
    const { signal } = this.#stop = new AbortController();
    work(signal).catch((error) => signal.aborted || this.#enter({ name: "failed", error }));
  }

  /** @param {State} state */
  #enter(state) {
    this.state = state;
    this.#onState();
  }

  /** @type {object | undefined} */
  #drawnQuickly;

  /** One at a time, and always of the latest settings. None is cancelled, since each is over sooner than that would be. */
  async #drawQuickFrames() {
    await undefined; // Its promise must be in place before it can end.
    for (let wanted; (wanted = this.#wanted) && wanted !== this.#drawnQuickly;) {
      this.#drawnQuickly = wanted;
      // The job itself tells what is wrong with it.
      const drawn = await render(wanted.files, queryOf(quickOf(wanted.values))).catch(() => undefined);
      if (drawn && wanted.files === this.#wanted?.files) await this.#onPicture(drawn, "Preview");
    }
    this.#quickFrames = undefined;
  }

  /**
   * @param {Files} files
   * @param {Values} values
   * @param {AbortSignal} signal
   */
  async #drawJob(files, values, signal) {
    this.#enter({ name: "done", ...await this.#draw(files, values, signal) });
  }

  /**
   * Draws and shows something, and meanwhile tells how far it is.
   * @param {Files} files
   * @param {Values} values
   * @param {AbortSignal} signal
   * @param {string} [label] Of a preview.
   */
  async #draw(files, values, signal, label) {
    signal.throwIfAborted();
    const name = label ? "refining" : "drawing";
    const began = performance.now();
    const seconds = () => (performance.now() - began) / 1000;
    let isOver = false;
    this.#enter({ name, done: 0, seconds: 0 });
    const poll = setInterval(async () => {
      const done = await progressOf(files).catch(() => null);
      if (!isOver && !signal.aborted) this.#enter({ name, done, seconds: seconds() });
    }, POLL_MS);
    const drawn = await render(files, queryOf(values), signal).finally(() => {
      isOver = true;
      clearInterval(poll);
    });
    signal.throwIfAborted();
    await this.#onPicture(drawn, label);
    signal.throwIfAborted();
    return { drawn, seconds: seconds() };
  }
}
