// Sorting the splats that are in view, and listing those that touch each bin of the picture, nearest first.
import type { GpuBuffer, PassContext } from "../../../../../plugin.ts";

/** The side of a bin in pixels. It is also in the GLSL. */
export const BIN = 8;
/** A batch ends once it has this many entries. */
export const BATCH_ENTRIES: number = 1 << 23;
export const PROJECTED_AT_ONCE: number = 1 << 18;

export interface Sorted {
  /** The first bin that is listed, and how many there are across and up to the last. */
  area: [x: number, y: number, across: number, up: number];
  /** How many times a splat touches a bin. */
  entries: number;
}

/** Some of the splats, which all lie behind those of the batches before. */
export interface Batch {
  /** Where each bin's records start, and where the last one's end. */
  Starts: GpuBuffer;
  Records: GpuBuffer;
}

/** A frame calls these in their order. Splats at one depth keep the order of their file. */
export interface Bins {
  /** Starts a frame of so many records. */
  begin(count: number): void;
  /** Has `project` write the marks of some records into a buffer, from a place in it. */
  mark(first: number, count: number, project: (marks: GpuBuffer, place: number) => void): void;
  sort(context: PassContext): Sorted;
  /** Each is valid until the next. */
  batches(context: PassContext): Generator<Batch>;
}
