// What a depth picture of 16 bits reaches, and what it means when an object lies beyond that.
import { BacklotError, type DatasetFrame, quote } from "../../../plugin.ts";
import { type Labelled, nameOf } from "../objects/tools.ts";
import type { BopJob } from "./mod.ts";

const MOST_STEPS = 65535;
/** In metres. Few things whose pose is wanted are this long, while most parts in millimetres are. */
const IMPLAUSIBLE_LENGTH = 10;

/** How many pixels of a mask, given as runs down its columns, have a depth in the PNG. */
export function countMeasured(
  runs: readonly number[],
  { arrays: { depth }, size: [width, height], depthScale }: Pick<DatasetFrame, "arrays" | "size" | "depthScale">,
): number {
  let count = 0;
  for (let run = 0, start = 0; run < runs.length; start += runs[run++]) {
    for (let at = start; run % 2 === 1 && at < start + runs[run]; at++) {
      const steps = Math.round(depth[at % height * width + Math.floor(at / height)] * depthScale);
      if (steps >= 1 && steps <= MOST_STEPS) count++;
    }
  }
  return count;
}

/** Speaks up, once for a shot, where the unit looks wrong or an object gets no depth. */
export class DepthAdvice {
  readonly #unitIsGiven: boolean;
  readonly #warn: (message: string) => void;
  #warned = false;

  constructor({ bopUnit }: BopJob, warn: (message: string) => void) {
    this.#unitIsGiven = bopUnit !== undefined;
    this.#warn = warn;
  }

  /** `measured` is how many of the object's pixels have a depth. */
  consider({ object, box, amodal }: Labelled, measured: number): void {
    const name = quote(nameOf(object.node) || object.model);
    const length = Math.max(...box.size);
    const lacksDepth = amodal.pixels > 0 && measured === 0;
    if (!this.#unitIsGiven && length > IMPLAUSIBLE_LENGTH) {
      const advice = `${name} is ${Number(length.toPrecision(3))} units long, and a unit is taken for a metre. ` +
        "Give `bopUnit: 1` if it is a millimetre, or `bopUnit: 1000` if it is a metre.";
      if (lacksDepth) throw new BacklotError("INVALID_INPUT", advice);
      this.#warnOnce(advice);
    } else if (lacksDepth) {
      this.#warnOnce(
        `${name} lies beyond the reach of 16 bits, so its depth is 0. A lower \`depthScale\` reaches further.`,
      );
    }
  }

  #warnOnce(message: string): void {
    if (!this.#warned) this.#warn(message);
    this.#warned = true;
  }
}
