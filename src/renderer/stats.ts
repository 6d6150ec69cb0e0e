import type { FrameCounters, StageCounters } from "../channel/protocol.ts";

/** What a renderer has done so far. */
export interface Stats {
  /** Frames drawn. */
  frames: number;
  /** Milliseconds of the caller's thread that went into describing frames. */
  callerMs: number;
  /** Summed over the loaders. */
  loader: StageCounters;
  /** The render Worker. */
  render: StageCounters;
  /** The readback Worker. */
  readback: StageCounters;
  /** The frame that was drawn last. */
  lastFrame?: FrameCounters;
}
