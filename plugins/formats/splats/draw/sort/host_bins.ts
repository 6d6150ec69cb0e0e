// Bins for a device that is a CPU. Sorting here takes a fraction of what llvmpipe would.
import type { Gpu, GpuBuffer } from "../../../../../plugin.ts";
import { type Batch, BATCH_ENTRIES, type Bins, PROJECTED_AT_ONCE, type Sorted } from "./bins.ts";

const NO_RECORD = 0xffffffff;
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
/** A batch also ends once a bin has as many entries as llvmpipe will loop over. */
const BIN_ENTRIES = 60_000;

/** Its arrays are kept from frame to frame. */
export class HostBins implements Bins {
  readonly #projected: GpuBuffer;
  readonly #batch: Batch;
  #area: Sorted["area"] = [0, 0, 0, 0];
  #entries = 0;
  /** Three for each record, as project.glsl writes them. */
  #marks = new Uint32Array();
  /** Four for each splat in view: its marks and its record. */
  #sorted = new Uint32Array();
  #spare = new Uint32Array();
  #records = new Uint32Array();
  #shown = 0;

  constructor(gpu: Gpu) {
    this.#batch = { Starts: gpu.buffer(), Records: gpu.buffer() };
    this.#projected = gpu.buffer();
    this.#projected.reserve(12 * PROJECTED_AT_ONCE);
  }

  begin(count: number): void {
    if (this.#marks.length === 3 * count) return;
    this.#marks = new Uint32Array(3 * count);
    this.#sorted = new Uint32Array(4 * count);
    this.#spare = new Uint32Array(4 * count);
  }

  mark(first: number, count: number, project: (marks: GpuBuffer, place: number) => void): void {
    project(this.#projected, 0);
    this.#projected.read(this.#marks.subarray(3 * first, 3 * (first + count)));
  }

  sort(): Sorted {
    const starts = this.#gather();
    const end = 4 * this.#shown;
    for (let digit = 0; digit < 3; digit++) {
      const from = this.#sorted;
      const to = this.#spare;
      const next = starts.subarray(digit * DIGITS, (digit + 1) * DIGITS);
      for (let value = 0, sum = 0; value < DIGITS; value++) [next[value], sum] = [sum, sum + next[value]];
      for (let i = 0, shift = digit * DIGIT_BITS; i < end; i += 4) {
        const at = 4 * next[from[i] >>> shift & DIGITS - 1]++;
        to[at] = from[i];
        to[at + 1] = from[i + 1];
        to[at + 2] = from[i + 2];
        to[at + 3] = from[i + 3];
      }
      this.#sorted = to;
      this.#spare = from;
    }
    return { area: this.#area, entries: this.#entries };
  }

  *batches(): Generator<Batch> {
    const bins = this.#area[2] * this.#area[3];
    for (let first = 0; first < this.#shown;) {
      const starts = new Uint32Array(bins + 1);
      const end = this.#count(first, starts);
      for (let bin = 1; bin <= bins; bin++) starts[bin] += starts[bin - 1];
      if (this.#records.length < starts[bins]) this.#records = new Uint32Array(Math.ceil(1.25 * starts[bins]));
      this.#list(first, end, starts);
      this.#batch.Starts.write(starts);
      this.#batch.Records.write(this.#records.subarray(0, starts[bins]));
      yield this.#batch;
      first = end;
    }
  }

  /** Picks out the splats in view, and counts the values of each digit of their keys. */
  #gather(): Uint32Array {
    const marks = this.#marks;
    const shown = this.#sorted;
    const counts = new Uint32Array(3 * DIGITS);
    let left = 0xffff;
    let bottom = 0xffff;
    let right = 0;
    let top = 0;
    let at = 0;
    let entries = 0;
    for (let record = 0, i = 0; i < marks.length; record++, i += 3) {
      const key = marks[i];
      const first = marks[i + 1];
      const last = marks[i + 2];
      if (key === NO_RECORD) continue;
      shown[at++] = key;
      shown[at++] = first;
      shown[at++] = last;
      shown[at++] = record;
      counts[key & DIGITS - 1]++;
      counts[DIGITS + (key >>> DIGIT_BITS & DIGITS - 1)]++;
      counts[2 * DIGITS + (key >>> 2 * DIGIT_BITS)]++;
      left = Math.min(left, first & 0xffff);
      bottom = Math.min(bottom, first >> 16);
      right = Math.max(right, last & 0xffff);
      top = Math.max(top, last >> 16);
      entries += ((last - first & 0xffff) + 1) * ((last - first >> 16) + 1);
    }
    this.#shown = at / 4;
    this.#entries = entries;
    this.#area = at > 0 ? [left, bottom, right - left + 1, top - bottom + 1] : [0, 0, 0, 0];
    return counts;
  }

  /** Counts each bin's splats until a batch is full. Gives the first splat that is left. */
  #count(splat: number, counts: Uint32Array): number {
    const sorted = this.#sorted;
    const [left, bottom, across] = this.#area;
    for (let total = 0, fullest = 0; splat < this.#shown && total < BATCH_ENTRIES && fullest < BIN_ENTRIES; splat++) {
      const first = sorted[4 * splat + 1];
      const last = sorted[4 * splat + 2];
      const width = (last - first & 0xffff) + 1;
      for (let y = first >> 16; y <= last >> 16; y++, total += width) {
        const start = (y - bottom) * across + (first & 0xffff) - left;
        for (let bin = start; bin < start + width; bin++) fullest = Math.max(fullest, ++counts[bin]);
      }
    }
    return splat;
  }

  /** Fills each bin from its end, which turns `ends` into its start. */
  #list(firstSplat: number, endSplat: number, ends: Uint32Array): void {
    const sorted = this.#sorted;
    const records = this.#records;
    const [left, bottom, across] = this.#area;
    for (let at = 4 * (endSplat - 1); at >= 4 * firstSplat; at -= 4) {
      const first = sorted[at + 1];
      const last = sorted[at + 2];
      const record = sorted[at + 3];
      const width = (last - first & 0xffff) + 1;
      for (let y = first >> 16; y <= last >> 16; y++) {
        const start = (y - bottom) * across + (first & 0xffff) - left;
        for (let bin = start; bin < start + width; bin++) records[--ends[bin]] = record;
      }
    }
  }
}
