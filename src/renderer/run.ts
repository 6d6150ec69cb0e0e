import { checkArgument } from "../base/errors.ts";
import { DEFAULT_FPS, type DrawOptions, type Moment, type RunOptions } from "./frame.ts";
import type { Workers } from "./workers.ts";

/** One frame for each of the stages that overlap: drawing, reading back, encoding, and the caller's own use. */
const FRAMES_IN_FLIGHT = 4;

/**
 * Starts frames ahead of the one that is awaited, and yields their results in order. It starts no more while the
 * consumer dawdles or the ring is full, so memory stays bounded. The first frame starts synchronously unless `update` awaits.
 */
export async function* runFrames<Result>(
  workers: Workers,
  options: DrawOptions & RunOptions,
  start: (moment: Moment) => Promise<Result>,
): AsyncGenerator<Result, void> {
  const { count = Infinity, frame: first = 0, time = 0, fps = DEFAULT_FPS, update, signal } = options;
  checkArgument(
    count === Infinity || (Number.isInteger(count) && count >= 0),
    `the number of frames cannot be ${count}`,
  );
  const flying: Promise<Result>[] = [];
  try {
    for (let frame = first; frame < first + count || flying.length > 0;) {
      signal?.throwIfAborted();
      if (frame < first + count && flying.length < FRAMES_IN_FLIGHT) {
        if (frame > first) await workers.abortable(workers.render.commands.room(), signal);
        const moment = { frame, time: time + frame++ / fps };
        const updating = update?.(moment);
        if (updating instanceof Promise) await updating;
        flying.push(start(moment));
        flying.at(-1)!.catch(() => {}); // It is awaited in its turn.
      } else yield await flying.shift()!;
    }
  } finally {
    await Promise.allSettled(flying);
  }
}
