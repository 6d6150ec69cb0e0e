import type { JobProgress } from "../batch/results.ts";
import { say } from "./terminal.ts";

const STEPS = 1000;

function clock(seconds: number): string {
  const minutes = Math.floor(Math.round(seconds) / 60);
  const rest = Math.round(seconds) % 60;
  return minutes >= 60
    ? `${Math.floor(minutes / 60)} h ${minutes % 60} min`
    : `${minutes}:${String(rest).padStart(2, "0")}`;
}

/** A bar with the rate and the time left, on a terminal only. Messages scroll by above it. */
export class ProgressBar implements Disposable {
  readonly #began = performance.now();
  #bars: import("cli-progress").MultiBar | undefined;
  #bar: import("cli-progress").SingleBar | undefined;

  static async create(wanted: boolean): Promise<ProgressBar> {
    const progress = new ProgressBar();
    if (!wanted || !Deno.stderr.isTerminal()) return progress;
    const { MultiBar } = (await import("cli-progress")).default;
    progress.#bars = new MultiBar({
      format: "{bar} {percentage}% | {text}",
      barsize: 24,
      clearOnComplete: true,
      linewrap: null,
      fps: 5,
    });
    return progress;
  }

  /** Inputs that were `skipped` took no time, so they say nothing of the time left. */
  update({ inputs, frames }: JobProgress, total: number, skipped: number): void {
    const seconds = (performance.now() - this.#began) / 1000;
    // One picture is over before a bar could be read.
    if ((frames <= 0 && Number.isInteger(inputs)) || inputs <= skipped || (!this.#bar && inputs >= total)) return;
    const counts = total > 1 ? `${Math.floor(inputs + 1e-9)} of ${total} inputs` : `${frames} frames`;
    const text = `${counts} | ${(frames / seconds).toFixed(1)} frames/s | ${
      clock(seconds * Math.max(0, total - inputs) / (inputs - skipped))
    } left`;
    (this.#bar ??= this.#bars?.create(STEPS, 0, { text }))?.update(STEPS * inputs / total, { text });
  }

  say(message: string): void {
    if (this.#bar) Deno.stderr.writeSync(new TextEncoder().encode("\r\x1b[K"));
    say(message);
  }

  [Symbol.dispose](): void {
    if (this.#bar) this.#bars!.stop();
    this.#bar = this.#bars = undefined;
  }
}
