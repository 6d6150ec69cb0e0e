// Draws a task's frames into drafts, or into memory. Putting files in their places is left to whoever asked.
import { draftPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import { framesOf, lengthOf, OutputNames, type Range } from "../job/task.ts";
import type { Destination, FinishedFile } from "../renderer/destination.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { seesAnything } from "../scene/visibility.ts";
import type { ShotContext } from "./input.ts";
import { type FrameRecords, Recorder } from "./records.ts";
import type { ReadyShot } from "./shot.ts";

/** How a task's files are to come. */
export interface Delivery {
  /** Files come as drafts of this owner, beside their names. Without one, they come as bytes. */
  owner?: string;
}

export type DrawContext = ShotContext & { renderer: Renderer };

export interface DrawHooks {
  onFiles(files: FinishedFile[]): void;
  /** Called after each frame's files, if the job has datasets. */
  onRecords(records: FrameRecords): void;
  /** Called after each frame with how many are done, and during a long one with a fraction more. */
  onFrame(done: number): void;
}

function describeEmpty(frames: number[], count: number): string {
  const which = count === 1 ? "the picture is" : `${frames.length} of ${count} frames, from frame ${frames[0]} on, are`;
  return `${which} empty: nothing faces the camera within its view. \`doubleSided\` draws faces from behind too.`;
}

export async function drawShot(
  context: DrawContext,
  ready: ReadyShot,
  catalog: Catalog,
  { owner, onFiles, onRecords, onFrame }: Delivery & DrawHooks,
): Promise<void> {
  const { renderer, job, task, signal, onWarning } = context;
  const { shot: { scene, model, shutter }, plan, depthScale, cameraFor } = ready;
  const range: Range = framesOf(task, plan.count);
  if (lengthOf(range) <= 0) return;
  const datasets = datasetsOf(job, catalog);
  const names = new OutputNames(job, task, datasets);
  const recorder = datasets.length > 0 ? await Recorder.open(context, ready, names, datasets) : undefined;
  const draft = owner === undefined ? undefined : (name: string): string => draftPath(name, owner);
  const destination: Destination = {
    name: (frame, pass) => names.picture(frame, pass),
    draft,
    take: onFiles,
    takesTurns: names.takesTurns,
  };
  const { time, fps, quality, antialias, tile, normalSpace, depthClip, pass: passes, limit: limits } = job;
  const meant = (frame: number, beside?: number): number =>
    beside === undefined ? frame : plan.beside(beside, frame - beside);
  const empty: number[] = [];
  let done = 0;

  await renderer.save(destination, scene, cameraFor(range[0]), {
    time,
    fps,
    quality,
    antialias,
    tile,
    depthScale,
    depthClip,
    normalSpace,
    passes,
    limits,
    shutter,
    signal,
    onWarning,
    size: (frame, beside) => plan.sizeOf(meant(frame, beside)),
    keep: recorder?.passes,
    frame: range[0],
    count: lengthOf(range),
    onProgress: (part) => onFrame(done + Math.min(part, 0.999)),
    update({ frame, beside }) {
      const camera = cameraFor(meant(frame, beside));
      if (!Number.isInteger(frame) || beside !== undefined) return;
      if (!seesAnything(camera, plan.sizeOf(frame), model)) empty.push(frame);
      recorder?.observe(frame, camera);
    },
    async onFrame(frame) {
      if (recorder) onRecords(await recorder.record(frame));
      onFrame(done = frame.frame - range[0] + 1);
    },
  });
  if (empty.length > 0) onWarning(`${quote(model.name)}: ${describeEmpty(empty, lengthOf(range))}`);
}
