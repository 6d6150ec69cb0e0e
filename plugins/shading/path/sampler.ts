// Runs a shader over pixels in dispatches that are each short, so that no watchdog fires and an abort is heard.
import type { Gpu, GpuBuffer, PassContext, Shader, UniformValue } from "../../../plugin.ts";

const SECONDS_A_DISPATCH = 0.1;
const FEWEST_PIXELS = 256;
const MOST_PIXELS = 1 << 16;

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
  #pixels = FEWEST_PIXELS;

  constructor(gpu: Gpu) {
    this.#unfinished = gpu.buffer();
    this.#most = gpu.software ? 1024 * navigator.hardwareConcurrency : MOST_PIXELS;
  }

  /** Brings the first `count` of `uPixels` to `uGoal` samples. After each dispatch it yields the part that is done. */
  *run(dispatch: PassContext["dispatch"], { shader, keywords, values }: Work, count: number): Generator<number> {
    const flag = new Uint32Array(1);
    for (let first = 0; first < count;) {
      const end = Math.min(count, first + this.#pixels);
      const began = performance.now();
      this.#unfinished.write(flag.fill(0));
      dispatch(shader, [end - first], { ...values, uSpan: [first, end], Unfinished: this.#unfinished }, { keywords });
      this.#unfinished.read(flag);
      const quick = performance.now() - began < 1000 * SECONDS_A_DISPATCH;
      this.#pixels = Math.min(this.#most, Math.max(FEWEST_PIXELS, quick ? 2 * this.#pixels : this.#pixels >> 1));
      if (flag[0] === 0) first = end;
      yield first / count;
    }
  }
}
