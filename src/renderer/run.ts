import { checkArgument } from "../base/errors.ts";
import type { FrameRequest } from "../data/view.ts";
import { DEFAULT_FPS, type DrawOptions, type Moment, type RunOptions } from "./frame.ts";
import type { Workers } from "./workers.ts";

/** One frame for each of the stages that overlap: drawing, reading back, encoding, and the caller's own use. */
const FRAMES_IN_FLIGHT = 4;
/** How many moments an open shutter sees. It is odd, so that the frame's own is the middle one. */
const POSES = 17;

/** A moment of a run, and which it is of those that an open shutter sees. */
export type Exposure = Moment & Pick<FrameRequest, "pose">;

/** What a run does with the scene once `update` has set it. */
export interface Drawers<Result> {
  draw(moment: Exposure): Promise<Result>;
  /** Draws a pose that the frame's picture is to include. */
  expose(moment: Exposure): Promise<unknown>;
  /** One for each frame that the passes' flow leads to. */
  neighbours: { step: number; keep(moment: Moment): Promise<unknown> }[];
}

/**
 * Starts frames ahead of the one that is awaited, and yields their results in order. It starts no more while the
 * consumer dawdles or the ring is full, so memory stays bounded. The first frame starts synchronously unless `update` awaits.
 */
export async function* runFrames<Result>(
  workers: Workers,
  options: Omit<DrawOptions, "size"> & RunOptions & { origin?: Moment },
  { draw, expose, neighbours }: Drawers<Result>,
): AsyncGenerator<Result, void> {
  const { count = Infinity, frame: first = 0, time = 0, fps = DEFAULT_FPS, update, signal, shutter = 0 } = options;
  const { origin = { frame: 0, time } } = options;
  checkArgument(shutter >= 0 && shutter <= 1, `\`shutter\` is from 0 to 1, not ${shutter}`);
  checkArgument(
    count === Infinity || (Number.isInteger(count) && count >= 0),
    `the number of frames cannot be ${count}`,
  );
  const flying: Promise<Result>[] = [];
  try {
    for (let frame = first; frame < first + count || flying.length > 0;) {
      signal?.throwIfAborted();
      if (frame < first + count && flying.length < (shutter ? 1 : FRAMES_IN_FLIGHT)) {
        if (frame > first) await workers.abortable(workers.render.commands.room(), signal);
        const moment = { frame, time: options.timeOf?.(frame) ?? origin.time + (frame - origin.frame) / fps };
        frame++;
        const keeping: Promise<unknown>[] = [];
        for (const { step, keep } of neighbours) {
          const neighbour = { frame: moment.frame + step, time: moment.time + step / fps, beside: moment.frame };
          const posing = update?.(neighbour);
          if (posing instanceof Promise) await posing;
          keeping.push(keep(neighbour));
          keeping.at(-1)!.catch(() => {}); // It is awaited with the frame.
        }
        // The frame's own moment comes last, so that its other passes are of that.
        for (let index = 0; shutter && index < POSES - 1; index++) {
          const offset = shutter * (index - (POSES >> 1) + +(index >= POSES >> 1)) / POSES;
          const posing = update?.({ frame: moment.frame + offset, time: moment.time + offset / fps });
          if (posing instanceof Promise) await posing;
          await expose({ frame: moment.frame, time: moment.time + offset / fps, pose: { index, count: POSES } });
        }
        const updating = update?.(moment);
        if (updating instanceof Promise) await updating;
        const drawing = draw(shutter ? { ...moment, pose: { index: POSES - 1, count: POSES } } : moment);
        flying.push(keeping.length > 0 ? drawing.finally(() => Promise.all(keeping)) : drawing);
        flying.at(-1)!.catch(() => {}); // It is awaited in its turn.
      } else yield await flying.shift()!;
    }
  } finally {
    await Promise.allSettled(flying);
  }
}
