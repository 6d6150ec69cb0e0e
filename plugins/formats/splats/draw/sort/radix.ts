// Sorts and sums on the device. The results depend on the values alone, and not on the order in which work groups run.
import { type Gpu, type GpuBuffer, type PassContext, Shader } from "../../../../../plugin.ts";
import radix from "./radix.glsl" with { type: "text" };
import scan from "./scan.glsl" with { type: "text" };
import sums from "./sums.glsl" with { type: "text" };

type Dispatch = PassContext["dispatch"];

const includes = { "sums.glsl": sums };
const SCAN = new Shader({ name: "scan rows", compute: scan, includes });
const RADIX = new Shader({ name: "radix sort", compute: radix, includes });

/** The invocations of a work group, the values of a byte, and the pairs of a block. They are also in the GLSL. */
const GROUP = 256;
const BYTE_VALUES = 256;
const BLOCK = 2048;

/** Makes room for so many words. A buffer only grows, and by steps, since most frames need a little more or less. */
export function makeRoom(buffer: GpuBuffer, words: number): void {
  if (buffer.byteLength < 4 * words) buffer.reserve(4 * Math.ceil(1.25 * words));
}

/** Replaces each of `uCount` words with the sum of those before it in its row. `Totals` gets each row's sum. */
export function scanRows(
  dispatch: Dispatch,
  values: { Values: GpuBuffer; Totals: GpuBuffer; uCount: number; uRowLength: number },
): void {
  const rows = Math.ceil(values.uCount / values.uRowLength);
  makeRoom(values.Totals, rows);
  dispatch(SCAN, [GROUP * rows], values);
}

/** Pairs of words, and what it takes to sort them by the first. */
export class Pairs {
  /** Sorting may replace it. */
  buffer: GpuBuffer;
  #spare: GpuBuffer;
  readonly #counts: GpuBuffer;
  readonly #totals: GpuBuffer;
  #count = 0;

  constructor(gpu: Gpu) {
    this.buffer = gpu.buffer();
    this.#spare = gpu.buffer();
    this.#counts = gpu.buffer();
    this.#totals = gpu.buffer();
  }

  /** Gives the buffer, for a shader to fill with so many. */
  fill(count: number): GpuBuffer {
    this.#count = count;
    makeRoom(this.buffer, 2 * count);
    makeRoom(this.#spare, 2 * count);
    return this.buffer;
  }

  /** By the lowest `bits` of their first words. Those that are equal keep their order. */
  sort(dispatch: Dispatch, bits: number): void {
    const blocks = Math.ceil(this.#count / BLOCK);
    const [Counts, Totals] = [this.#counts, this.#totals];
    makeRoom(Counts, BYTE_VALUES * blocks);
    for (let uShift = 0; uShift < bits; uShift += 8) {
      const values = { Pairs: this.buffer, Counts, uCount: this.#count, uShift };
      dispatch(RADIX, [GROUP * blocks], values, { keywords: ["COUNT"] });
      scanRows(dispatch, { Values: Counts, Totals, uCount: BYTE_VALUES * blocks, uRowLength: blocks });
      dispatch(RADIX, [GROUP * blocks], { ...values, Totals, Sorted: this.#spare });
      [this.buffer, this.#spare] = [this.#spare, this.buffer];
    }
  }
}
