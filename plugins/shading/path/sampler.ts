// Runs a shader over pixels in dispatches that are each short, so that no watchdog fires and an abort is heard.
import type { Gpu, GpuBuffer, PassContext, Shader, UniformValue } from "../../../plugin.ts";

const SECONDS_A_WAIT = 0.1;
const FEWEST_PIXELS = 256;
const MOST_PIXELS = 1 << 16;
/** A GPU is given up to this many dispatches before it is waited for, so that it does not idle between them. */
const MOST_QUEUED = 16;

export interface Work {
  shader: Shader;
  keywords: string[];
  values: Record<string, UniformValue>;
}

/** A pixel's samples depend on nothing but the pixel, so how the work is cut up never shows in the picture. */
export class Sampler {
  readonly #unfinished: GpuBuffer;
  /** A run of empty pixels says nothing of what follows, so a dispatch is bounded for the worst. */
  readonly #most: number;
  readonly #queued: number;
  /** How many are dispatched between two waits. */
  #pixels = FEWEST_PIXELS;

  constructor(gpu: Gpu) {
    this.#unfinished = gpu.buffer();
    this.#most = gpu.software ? 1024 * navigator.hardwareConcurrency : MOST_PIXELS;
    this.#queued = gpu.software ? 1 : MOST_QUEUED;
  }

  /** Brings the first `count` of `uPixels` to `uGoal` samples. After each wait it yields the part that is done. */
  *run(dispatch: PassContext["dispatch"], { shader, keywords, values }: Work, count: number): Generator<number> {
    const flag = new Uint32Array(1);
    for (let first = 0; first < count;) {
      const end = Math.min(count, first + this.#pixels);
      const began = performance.now();
      this.#unfinished.write(flag.fill(0));
      for (let start = first; start < end; start += this.#most) {
        const stop = Math.min(end, start + this.#most);
        const own = { ...values, uSpan: [start, stop], Unfinished: this.#unfinished };
        dispatch(shader, [stop - start], own, { keywords, alone: true });
      }
      this.#unfinished.read(flag);
      const quick = performance.now() - began < 1000 * SECONDS_A_WAIT;
      const next = quick ? 2 * this.#pixels : this.#pixels >> 1;
      this.#pixels = Math.min(this.#queued * this.#most, Math.max(FEWEST_PIXELS, next));
      if (flag[0] === 0) first = end;
      yield first / count;
    }
  }
}
