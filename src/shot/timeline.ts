// How many moments a shot has, and how its model is posed at each.
import { BacklotError, checkArgument } from "../base/errors.ts";
import { viewCount } from "../data/frames.ts";
import { changeLimits, checkLimit, DEFAULT_LIMITS } from "../data/limits.ts";
import type { CheckedJob } from "../job/job.ts";
import { namesViews, OutputNames, type Task, unnamedViews } from "../job/task.ts";
import { type Formats, formOf, isVideo } from "../renderer/formats.ts";
import { Light } from "../scene/light.ts";
import type { Model } from "../scene/model.ts";

/** What the output can hold: one moment, a numbered sequence, or a video. */
export type Run = "still" | "sequence" | "video";

/** Views that have names, as eyes do, would flicker in one video. */
function checkOneViewToAVideo(job: CheckedJob): void {
  const [mixed] = Object.entries(unnamedViews(job)).find(([, each]) => typeof each !== "number" && each.length > 1) ??
    [];
  checkArgument(!mixed, `a video shows one view, so the output needs {${mixed}}`);
}

export function runOf(formats: Formats, job: CheckedJob, task: Task): Run {
  const names = new OutputNames(job, task, []);
  const { format } = formOf(formats, names.pictures(0)[0], job.pass[0]);
  if (isVideo(format, !names.numbered && (job.frames ?? 1) > 1)) {
    checkOneViewToAVideo(job);
    return "video";
  }
  return names.template.has("frame") || (namesViews(job) && job.frames !== undefined) ? "sequence" : "still";
}

/** A longer run is framed by this many poses, spread over it. */
const MOST_POSES = 600;

export class Timeline {
  /** The input's. */
  readonly animation: number | string | null;
  readonly #model: Model;
  readonly #stage: () => Model | undefined;
  readonly #job: CheckedJob;
  readonly #run: Run;
  /** Each of the file's lights that the job scales, with its own intensity in the present pose. */
  readonly #lights = new Map<Light, number>();

  /** `stage` gives the shot's, once it has one. */
  constructor(model: Model, stage: () => Model | undefined, job: CheckedJob, run: Run) {
    this.#model = model;
    this.#stage = stage;
    this.#job = job;
    this.#run = run;
    this.animation = job.animation ?? this.#impliedFor(model);
    for (const node of job.lights === undefined ? [] : model.walk()) {
      if (node instanceof Light) this.#lights.set(node, node.intensity);
    }
  }

  /** Whether the input or its stage is posed by an animation. */
  get hasAnimation(): boolean {
    return this.animation !== null || this.#impliedFor(this.#stage()) !== null;
  }

  /** Whether every moment is at the job's `time`. */
  get isStopped(): boolean {
    const { frameLayout: { clock }, animation } = this.#job;
    const isTimed = [this.#model, this.#stage()].some((model) => model?.description?.isTimed);
    const onlyPoses = clock === "optional" && animation === undefined && !isTimed && this.hasAnimation;
    return clock === "stopped" || onlyPoses;
  }

  /** Whether the pose differs from moment to moment. */
  get plays(): boolean {
    return this.hasAnimation && !this.isStopped;
  }

  /** A time, or a run in which nothing else moves, means the first animation. A scene's keys play in any run. */
  #impliedFor(model: Model | undefined): 0 | null {
    const { time, frameLayout: { clock } } = this.#job;
    const runs = clock === "running" || (clock === "optional" && model?.description?.isTimed === true);
    return (time !== undefined || (this.#run !== "still" && runs)) && model?.clips.length ? 0 : null;
  }

  /** A stage with keys directs the film. Otherwise it lasts as long as the input's animation. */
  #seconds(): number | undefined {
    const stage = this.#stage();
    const ofStage = this.#impliedFor(stage) === null ? undefined : stage!.clip(0).duration;
    if (this.animation === null || (stage?.description?.isTimed && ofStage !== undefined)) return ofStage;
    return this.#model.clip(this.animation).duration;
  }

  /** `duration` is that of whatever moves where no animation does. */
  moments(duration?: number): number {
    const { frameLayout: { moments: stated, views }, fps, limit } = this.#job;
    if (stated !== undefined) return stated;
    if (this.#run === "still") return 1;
    const seconds = this.#seconds() ?? duration;
    if (seconds === undefined && this.#run === "video") {
      throw new BacklotError("INVALID_INPUT", "it has no animation to make a video of. Add `turntable`, or `frames`.");
    }
    const moments = Math.max(1, Math.round((seconds ?? 0) * fps));
    checkLimit(changeLimits(DEFAULT_LIMITS, limit), "frames", moments * viewCount(views));
    return moments;
  }

  /** The time in seconds that a moment's pose is taken from. */
  timeOf(moment: number): number {
    const { time = 0, fps } = this.#job;
    return time + (this.isStopped ? 0 : moment / fps);
  }

  /** It does not depend on the pose before. */
  pose(time: number): void {
    for (const [light, own] of this.#lights) light.intensity = own;
    // A scene's keys say for themselves whether they loop.
    const pose = (model: Model | undefined, animation: Timeline["animation"]): unknown =>
      model?.pose(animation, time, { loop: !model.description?.isTimed });
    pose(this.#model, this.animation);
    // Its cameras and lights may follow the input.
    pose(this.#stage(), this.#impliedFor(this.#stage()));
    for (const light of this.#lights.keys()) {
      this.#lights.set(light, light.intensity);
      light.intensity *= this.#job.lights!;
      light.visible = this.#job.lights! > 0;
    }
  }

  /** What sets each of the poses that together span the motion. */
  poses(): (() => void)[] {
    const moments = this.plays ? this.moments() : 1;
    const length = Math.min(moments, MOST_POSES);
    const momentAt = (index: number): number => Math.round(index * (moments - 1) / Math.max(1, length - 1));
    return Array.from({ length }, (_, index) => () => this.pose(this.timeOf(momentAt(index))));
  }
}
