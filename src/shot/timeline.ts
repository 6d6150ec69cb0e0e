// How many frames a shot has, and how its model is posed in each.
import { BacklotError } from "../base/errors.ts";
import { changeLimits, checkLimit, DEFAULT_LIMITS } from "../data/limits.ts";
import { type CheckedJob, statedFrames } from "../job/job.ts";
import { OutputNames, type Task } from "../job/task.ts";
import { type Formats, formOf, isVideo } from "../renderer/formats.ts";
import { Light } from "../scene/light.ts";
import type { Model } from "../scene/model.ts";

/** What the output can hold: one picture, a numbered sequence, or a video. */
export type Run = "still" | "sequence" | "video";

export function runOf(formats: Formats, job: CheckedJob, task: Task): Run {
  const names = new OutputNames(job, task, []);
  const { format } = formOf(formats, names.pictures(0)[0], job.pass[0]);
  if (isVideo(format, !names.numbered && (job.frames ?? 1) > 1)) return "video";
  return names.numbered ? "sequence" : "still";
}

/** A longer run is framed by this many poses, spread over it. */
const MOST_POSES = 600;

export class Timeline {
  readonly animation: number | string | null;
  readonly #model: Model;
  readonly #job: CheckedJob;
  readonly #run: Run;
  /** The number of frames, where the job or its cameras say. */
  readonly #stated: number | undefined;
  /** Views with no `frames` are of one moment, and so is a turntable with a time alone; in any other run, time passes. */
  readonly #frozen: boolean;
  /** Each of the file's lights that the job scales, with its own intensity in the present pose. */
  readonly #lights = new Map<Light, number>();

  constructor(model: Model, job: CheckedJob, run: Run, givenCameras: number | undefined) {
    this.#model = model;
    this.#job = job;
    this.#run = run;
    const oneMoment = givenCameras !== undefined || (job.views !== undefined && job.frames === undefined);
    // A time, or a run in which nothing else moves, means the first animation.
    const implied = job.time !== undefined || (run !== "still" && !oneMoment && !job.turntable);
    this.animation = job.animation ?? (implied && model.clips.length > 0 ? 0 : null);
    this.#stated = givenCameras ?? statedFrames(job) ?? (run === "still" ? 1 : undefined);
    const posedOnly = job.turntable && job.animation === undefined && this.animation !== null;
    this.#frozen = oneMoment || posedOnly === true;
    for (const node of job.lights === undefined ? [] : model.walk()) {
      if (node instanceof Light) this.#lights.set(node, node.intensity);
    }
  }

  /** `duration` is that of whatever moves where no animation does. */
  count(duration?: number): number {
    if (this.#stated !== undefined) return this.#stated;
    const seconds = this.animation === null ? duration : this.#model.clip(this.animation).duration;
    if (seconds === undefined && this.#run === "video") {
      throw new BacklotError("INVALID_INPUT", "it has no animation to make a video of. Add `turntable`, or `frames`.");
    }
    const count = Math.max(1, Math.round((seconds ?? 0) * this.#job.fps));
    checkLimit(changeLimits(DEFAULT_LIMITS, this.#job.limit), "frames", count);
    return count;
  }

  /** The time in seconds that a frame's pose is taken from. */
  timeOf(frame: number): number {
    const { time = 0, fps, views } = this.#job;
    return time +
      (this.#frozen ? 0 : (views ? Math.floor(Math.round(frame) / views) + frame - Math.round(frame) : frame) / fps);
  }

  /** The frame that flow leads to from another: a moment later or earlier from the same view, or else the next camera. */
  beside(frame: number, step: number, count: number): number {
    if (this.#frozen && !this.#job.turntable) return Math.max(0, Math.min(count - 1, frame + step));
    return frame + step * (this.#job.views ?? 1);
  }

  /** It does not depend on the pose before. */
  pose(time: number): void {
    for (const [light, own] of this.#lights) light.intensity = own;
    this.#model.pose(this.animation, time);
    for (const light of this.#lights.keys()) {
      this.#lights.set(light, light.intensity);
      light.intensity *= this.#job.lights!;
      light.visible = this.#job.lights! > 0;
    }
  }

  /** What sets each of the poses that together span the motion. */
  poses(): (() => void)[] {
    const count = this.animation !== null && !this.#frozen ? this.count() : 1;
    const length = Math.min(Math.ceil(count / (this.#job.views ?? 1)), MOST_POSES);
    const frameAt = (index: number): number => Math.round(index * (count - 1) / Math.max(1, length - 1));
    return Array.from({ length }, (_, index) => () => this.pose(this.timeOf(frameAt(index))));
  }
}
