import type { FinishedFile } from "./destination.ts";
import type { FileSet, OpenFile } from "./files.ts";
import { type Frame, type FrameInfo, type Moment, passesOf, type PassName, type SaveOptions } from "./frame.ts";
import { type Drawers, runFrames } from "./run.ts";
import type { Read } from "./submit.ts";
import type { Workers } from "./workers.ts";

type Draw = (moment: Moment, reads: Read[]) => Promise<FrameInfo>;

async function saveFrame(
  files: FileSet,
  draw: Draw,
  passes: string[],
  moment: Moment,
): Promise<{ frame: FrameInfo; pictures: FinishedFile[] }> {
  const opened: OpenFile[] = [];
  const drawing = Promise.try(() => {
    for (const pass of passes) opened.push(files.open(moment.frame, pass));
    return draw(moment, opened.map(({ read }) => read));
  });
  const closing = files.close(opened.filter(({ frame }) => frame !== undefined), true);
  await Promise.allSettled([drawing, closing]);
  return { frame: await drawing, pictures: await closing };
}

/** Draws a run of frames into files, and gives their names. A failure leaves no unfinished file. */
export async function saveFrames<Kept extends PassName>(
  workers: Workers,
  files: FileSet,
  { draw, ...drawers }: Omit<Drawers<FrameInfo>, "draw"> & { draw: Draw },
  options: SaveOptions<Kept>,
): Promise<string[]> {
  const { signal, onFrame } = options;
  // A single frame is at `time` whatever its number, as with `render`.
  const { count, frame = 0, time = 0 } = options;
  const run = count === undefined ? { ...options, count: 1, origin: { frame, time } } : options;

  async function saveAll(): Promise<void> {
    try {
      const start = (moment: Moment): ReturnType<typeof saveFrame> => saveFrame(files, draw, passesOf(options), moment);
      for await (const { frame, pictures } of runFrames(workers, run, { ...drawers, draw: start })) {
        await files.deliver(pictures);
        await onFrame?.(frame as Frame<Kept>);
      }
      await files.deliver(await files.close(files.videos, true));
    } catch (error) {
      files.haltVideos();
      await files.close(files.videos, false).catch(() => {});
      await files.discardDrafts();
      throw error;
    }
  }

  const halt = (): void => files.haltVideos();
  signal?.addEventListener("abort", halt);
  try {
    await workers.abortable(saveAll(), signal);
    return files.names;
  } finally {
    halt(); // The readback Worker is waiting for it.
    signal?.removeEventListener("abort", halt);
    await files.discardDrafts();
  }
}
