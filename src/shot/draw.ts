// Draws a task's frames into drafts, or into memory. Putting files in their places is left to whoever asked.
import { draftPath } from "../base/files.ts";
import { toVec3, type Vec3 } from "../base/math.ts";
import { quote } from "../base/names.ts";
import type { Sound } from "../data/output.ts";
import type { Catalog } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Moment } from "../renderer/frame.ts";
import { datasetsOf } from "../job/datasets.ts";
import { framesOf, lengthOf, OutputNames, type Range } from "../job/task.ts";
import type { Destination, FinishedFile } from "../renderer/destination.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { Node } from "../scene/node.ts";
import { seesAnything } from "../scene/visibility.ts";
import type { ShotContext } from "./input.ts";
import { Outgoing } from "./outgoing.ts";
import { type FrameRecords, Recorder } from "./records.ts";
import type { ReadyShot } from "./shot.ts";

/** How a task's files are to come. */
export interface Delivery {
  /** Files come as drafts of this owner, beside their names. Without one, they come as bytes. */
  owner?: string;
}

export type DrawContext = ShotContext & { renderer: Renderer };

export interface DrawHooks {
  /** Called first, with the direction from what the first frame looks at to its camera. */
  onCamera(towards: Vec3): void;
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

/** A farm's parts are joined without decoding them, so the first holds the sound of all and the others have none. */
function soundFor({ shot: { sound: tracks }, plan }: ReadyShot, job: CheckedJob, [first]: Range): Sound | undefined {
  const whole = framesOf(job, plan.count);
  if (!tracks?.length || first !== whole[0]) return undefined;
  const end = (frame: number): number => plan.timeOf(frame) + 1 / job.fps;
  return { tracks, length: end(plan.count - 1), span: [plan.timeOf(first), end(whole[1])] };
}

export async function drawShot(
  context: DrawContext,
  ready: ReadyShot,
  catalog: Catalog,
  { owner, onCamera, onFiles, onRecords, onFrame }: Delivery & DrawHooks,
): Promise<void> {
  const { renderer, job, task, signal, onWarning } = context;
  const { shot: { model, shutter, times }, plan, depthScale, cameraFor } = ready;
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
  const { time, fps, quality, antialias, tile, normalSpace, pass: passes, limit: limits } = job;
  const depthClip = job.depthClip ?? ready.shot.depthClip;
  const meant = (frame: number, beside?: number): { frame: number; time?: number } =>
    beside === undefined ? { frame } : plan.beside(beside, frame - beside);
  const empty: number[] = [];
  let done = 0;

  using outgoing = new Outgoing(context, ready, names);

  function update({ frame, beside }: Moment): void {
    const shown = meant(frame, beside);
    const camera = cameraFor(shown.frame, shown.time);
    if (!Number.isInteger(frame) || beside !== undefined) return;
    const sees = (root?: Node): boolean => root !== undefined && seesAnything(camera, plan.sizeOf(frame), root);
    // A camera that the job places, as on a robot's wrist, may be meant to look at the stage alone.
    if (!sees(ready.shot.model) && !(ready.plan.isGiven && sees(ready.shot.stage))) empty.push(frame);
    recorder?.observe(frame, camera);
  }

  const camera = cameraFor(range[0]);
  onCamera(toVec3(camera.worldMatrix.slice(8, 11)));
  await renderer.save(destination, () => ready.shot.scene, camera, {
    time,
    timeOf: times && ((frame) => plan.timeOf(frame)),
    sound: soundFor(ready, job, range),
    fps,
    quality,
    encoder: job.encoder,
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
    size: (frame, beside) => plan.sizeOf(meant(frame, beside).frame),
    keep: recorder?.passes,
    frame: range[0],
    count: lengthOf(range),
    onProgress: (part) => onFrame(done + Math.min(part, 0.999)),
    update(moment) {
      const drawing = moment.beside === undefined ? outgoing.drawFor(Math.round(moment.frame)) : undefined;
      return drawing ? drawing.then(() => update(moment)) : update(moment);
    },
    async onFrame(frame) {
      if (recorder) onRecords(await recorder.record(frame));
      onFrame(done = frame.frame - range[0] + 1);
    },
  });
  if (empty.length > 0) onWarning(`${quote(model.name)}: ${describeEmpty(empty, lengthOf(range))}`);
}
