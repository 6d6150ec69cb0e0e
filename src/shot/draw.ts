// Draws a task's frames into drafts, or into memory. Putting files in their places is left to whoever asked.
import { basename, dirname, relative } from "node:path";
import { draftPath } from "../base/files.ts";
import { invert, mat4 } from "../base/math.ts";
import { quote } from "../base/names.ts";
import type { Samples } from "../data/output.ts";
import { viewMatrixOf } from "../data/viewpoint.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf } from "../job/job.ts";
import { framesOf, inputName, lengthOf, OutputNames, type Range } from "../job/task.ts";
import type { DatasetFrame } from "../plugin/jobs.ts";
import type { Destination, FinishedFile } from "../renderer/destination.ts";
import type { FrameInfo } from "../renderer/frame.ts";
import { Camera } from "../scene/camera.ts";
import { seesAnything } from "../scene/visibility.ts";
import { asRecords, DatasetWriter } from "./datasets.ts";
import type { ReadyShot, ShotContext } from "./shot.ts";

/** How a task's files are to come. */
export interface Delivery {
  /** Files come as drafts of this owner, beside their names. Without one, they come as bytes. */
  owner?: string;
  /** Has datasets give their records in place of their files. */
  records?: boolean;
}

export interface DrawHooks {
  onFiles(files: FinishedFile[]): void;
  /** Called after each frame with how many are done, and during a long one with a fraction more. */
  onFrame(done: number): void;
}

/** A camera that stays as another is now. */
function frozen({ worldMatrix, worldPosition: position, lens }: Camera): Camera {
  const rotation = mat4.getRotation([0, 0, 0, 1], invert(viewMatrixOf(worldMatrix))) as never;
  return Object.assign(new Camera({ position, rotation }), { lens });
}

function describeEmpty(frames: number[], count: number): string {
  const which = count === 1 ? "the picture is" : `${frames.length} of ${count} frames, from frame ${frames[0]} on, are`;
  return `${which} empty: nothing faces the camera within its view. \`doubleSided\` draws faces from behind too.`;
}

export async function drawShot(
  { renderer, job, task, signal, onWarning }: ShotContext,
  shot: ReadyShot,
  catalog: Catalog,
  { owner, records, onFiles, onFrame }: Delivery & DrawHooks,
): Promise<void> {
  const range: Range = framesOf(task, shot.count);
  if (lengthOf(range) <= 0) return;
  const datasets = datasetsOf(job, catalog);
  const names = new OutputNames(job, task, datasets);
  const draft = owner === undefined ? undefined : (name: string): string => draftPath(name, owner);
  await using stack = new AsyncDisposableStack();
  const writers = datasets.map((dataset) => {
    const name = names.dataset(dataset.file, range, shot.count);
    return stack.use(new DatasetWriter(records ? asRecords(dataset) : dataset, job, name, draft?.(name)));
  });
  const { scene, model, size, timeline } = shot;
  const keep = [...new Set(datasets.flatMap(({ passes = [] }) => passes))];
  /** Those of the frames in flight. */
  const cameras = new Map<number, Camera>();
  const empty: number[] = [];
  let done = 0;

  function describe({ frame, ids, ...arrays }: FrameInfo, folder: string): DatasetFrame {
    const files = job.pass.map((pass) => [pass, relative(folder, names.picture(frame, pass))]);
    return {
      ...{ frame, size, ids, time: timeline.timeOf(frame), camera: cameras.get(frame)! },
      input: basename(inputName(task)),
      files: Object.fromEntries(files),
      arrays: arrays as unknown as Record<string, Samples>,
    };
  }

  // One camera follows that of each frame, so that a run may jump between any.
  const camera = new Camera();
  const destination: Destination = { name: (frame, pass) => names.picture(frame, pass), draft, take: onFiles };
  const { time, fps, quality, antialias, depthScale, normalSpace, pass: passes, limit: limits } = job;
  await renderer.save(destination, scene, camera, {
    ...{ size, time, fps, quality, antialias, depthScale, normalSpace, passes, limits, keep, signal, onWarning },
    frame: range[0],
    count: lengthOf(range),
    shutter: shot.shutter,
    onProgress: (part) => onFrame(done + Math.min(part, 0.999)),
    update({ frame }) {
      const wanted = shot.cameraFor(frame);
      if (camera.parent !== wanted) wanted.add(camera);
      camera.lens = wanted.lens;
      if (!Number.isInteger(frame)) return;
      if (!seesAnything(camera, size, model)) empty.push(frame);
      if (writers.length > 0) cameras.set(frame, frozen(camera));
    },
    async onFrame(frame) {
      for (const writer of writers) await writer.add(describe(frame, dirname(writer.name)));
      cameras.delete(frame.frame);
      onFrame(done = frame.frame - range[0] + 1);
    },
  }).finally(() => camera.remove());
  if (empty.length > 0) onWarning(`${quote(model.name)}: ${describeEmpty(empty, lengthOf(range))}`);
  for (const writer of writers) onFiles([await writer.finish()]);
}
