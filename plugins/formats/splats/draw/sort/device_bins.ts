// Bins for a GPU. One word comes back to the host in a frame: how many entries there are.
import { type Gpu, type GpuBuffer, type PassContext, Shader } from "../../../../../plugin.ts";
import records from "../records.glsl" with { type: "text" };
import steps from "./bins.glsl" with { type: "text" };
import { type Batch, BATCH_ENTRIES, BIN, type Bins, type Sorted } from "./bins.ts";
import { makeRoom, Pairs, scanRows } from "./radix.ts";

const STEPS = new Shader({ name: "bin splats", compute: steps, includes: { "records.glsl": records } });
/** Overlaps are summed in rows of this many. It is also in the GLSL. */
const ROW = 2048;
const NOTHING: Sorted = { area: [0, 0, 0, 0], entries: 0 };

export class DeviceBins implements Bins {
  readonly #buffers: Record<"Marks" | "Overlaps" | "RowStarts" | "Total" | "Starts" | "Records", GpuBuffer>;
  readonly #splats: Pairs;
  readonly #entries: Pairs;
  #count = 0;
  #sorted = NOTHING;

  constructor(gpu: Gpu) {
    const [Marks, Overlaps, RowStarts, Total, Starts, Records] = Array.from({ length: 6 }, () => gpu.buffer());
    this.#buffers = { Marks, Overlaps, RowStarts, Total, Starts, Records };
    this.#splats = new Pairs(gpu);
    this.#entries = new Pairs(gpu);
  }

  begin(count: number): void {
    this.#count = count;
    makeRoom(this.#buffers.Marks, 3 * count);
    makeRoom(this.#buffers.Overlaps, count);
  }

  mark(first: number, _count: number, project: (marks: GpuBuffer, place: number) => void): void {
    project(this.#buffers.Marks, first);
  }

  sort({ dispatch, view }: PassContext): Sorted {
    const { Marks, Overlaps, RowStarts, Total } = this.#buffers;
    const uCount = this.#count;
    if (uCount === 0) return this.#sorted = NOTHING;
    dispatch(STEPS, [uCount], { Marks, Splats: this.#splats.fill(uCount), uCount }, { keywords: ["KEYS"] });
    this.#splats.sort(dispatch, 32);
    dispatch(STEPS, [uCount], { Marks, Splats: this.#splats.buffer, Overlaps, uCount }, { keywords: ["OVERLAPS"] });
    const rows = Math.ceil(uCount / ROW);
    scanRows(dispatch, { Values: Overlaps, Totals: RowStarts, uCount, uRowLength: ROW });
    scanRows(dispatch, { Values: RowStarts, Totals: Total, uCount: rows, uRowLength: rows });
    const total = new Uint32Array(1);
    Total.read(total);
    const [across, up] = view.tile.size.map((side) => Math.ceil(side / BIN));
    return this.#sorted = total[0] === 0 ? NOTHING : { area: [0, 0, across, up], entries: total[0] };
  }

  *batches({ dispatch }: PassContext): Generator<Batch> {
    const { Marks, Overlaps, RowStarts, Starts, Records } = this.#buffers;
    const { area: [, , across, up], entries } = this.#sorted;
    const bins = across * up;
    const uBins = [across, bins];
    const splats = { Marks, Overlaps, RowStarts, Splats: this.#splats.buffer, uSplats: this.#count };
    for (let uFirstEntry = 0; uFirstEntry < entries; uFirstEntry += BATCH_ENTRIES) {
      const uCount = Math.min(BATCH_ENTRIES, entries - uFirstEntry);
      const listing = { ...splats, Entries: this.#entries.fill(uCount), uFirstEntry, uCount, uBins };
      dispatch(STEPS, [uCount], listing, { keywords: ["ENTRIES"] });
      this.#entries.sort(dispatch, Math.log2(bins));
      makeRoom(Starts, bins + 1);
      makeRoom(Records, uCount);
      const listed = { Entries: this.#entries.buffer, Starts, Records, uCount, uBins };
      dispatch(STEPS, [Math.max(uCount, bins + 1)], listed, { keywords: ["STARTS"] });
      yield { Starts, Records };
    }
  }
}
