import { quat } from "../../../../plugin.ts";
import { isNumbers, type Numbers, type PropertySpec, type Samples, type Value } from "../layer/specs.ts";
import type { Layer, Timing } from "./layers.ts";

const isBlended = (type: string): boolean => !/^(bool|uchar|u?int)/.test(type);

function blend(from: Numbers, to: Numbers, share: number, type: string): Float64Array {
  const blended = Float64Array.from(from, (value, i) => value + share * (to[i] - value));
  for (let i = 0; type.startsWith("quat") && i + 3 < from.length; i += 4) {
    const [result, a, b] = [blended, from, to].map((numbers) => numbers.subarray(i, i + 4) as Float64Array);
    quat.slerp(result, a, b, share);
  }
  return blended;
}

/** The strongest value of a property, over the stage's time in seconds. */
export class Attribute {
  readonly #spec: PropertySpec;
  readonly #timing: Timing;
  readonly #samples: Samples | undefined;

  constructor(spec: PropertySpec, readonly type: string, readonly layer: Layer, timing: Timing) {
    this.#spec = spec;
    this.#timing = timing;
    const samples = spec.samples?.();
    this.#samples = samples?.times.length ? samples : undefined;
  }

  get isAnimated(): boolean {
    return this.#samples !== undefined && this.#samples.times.length > 1;
  }

  /** Those of its samples, if it has several. */
  get times(): number[] {
    return this.isAnimated ? Array.from(this.#samples!.times, (_, index) => this.#timeOf(index)) : [];
  }

  /** It runs straight from sample to sample, and holds still before and after them. */
  at(time: number): Value | undefined {
    const samples = this.#samples;
    if (!samples) return this.#spec.value?.();
    let low = 0;
    let high = samples.times.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#timeOf(middle) <= time) low = middle;
      else high = middle - 1;
    }
    const from = samples.at(low);
    const start = this.#timeOf(low);
    if (time <= start || low === samples.times.length - 1 || !isNumbers(from) || !isBlended(this.type)) return from;
    const to = samples.at(low + 1);
    if (!isNumbers(to) || to.length !== from.length) return from;
    return blend(from, to, (time - start) / (this.#timeOf(low + 1) - start), this.type);
  }

  numbersAt(time: number): Numbers | undefined {
    const value = this.at(time);
    return isNumbers(value) ? value : undefined;
  }

  #timeOf(index: number): number {
    return this.#timing.offset + this.#timing.scale * this.#samples!.times[index] / this.layer.rate;
  }
}
