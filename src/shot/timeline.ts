// How many moments a shot has, and how its model is posed at each.
import { BacklotError, checkArgument } from "../base/errors.ts";
import { viewCount } from "../data/frames.ts";
import { changeLimits, checkLimit, DEFAULT_LIMITS } from "../data/limits.ts";
import type { CheckedJob } from "../job/job.ts";
import { namesViews, OutputNames, type Task, unnamedViews } from "../job/task.ts";
import { type Formats, formOf, isVideo } from "../renderer/formats.ts";
import type { Run, Shot, Take } from "../plugin/shot.ts";
import { Light } from "../scene/light.ts";
import type { Model } from "../scene/model.ts";

/** What a take's frames are written as, and which it is of a shot's, if a plugin gave any. */
export interface Timing {
  run: Run;
  takes: readonly Take[] | undefined;
  index: number;
}

/** In seconds. A frame whose time is a cut's but for rounding is the first after it. */
const SLACK = 1e-6;

/** The index of the one that shows at a time. */
export function takeAt(takes: readonly Take[], time: number): number {
  return Math.max(0, takes.findLastIndex(({ start }) => start <= time + SLACK));
}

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
  readonly take: Shot["take"];
  readonly #model: Model;
  readonly #shot: () => Pick<Shot, "stage" | "duration" | "times" | "isAnimated">;
  readonly #job: CheckedJob;
  readonly #run: Run;
  readonly #takes: Timing["takes"];
  readonly #changes: ((time: number) => void)[] = [];
  /** Each of the file's lights that the job scales, with its own intensity in the present pose. */
  readonly #lights = new Map<Light, number>();

  /** `shot` gives what plugins have set so far. */
  constructor(model: Model, shot: () => Shot, job: CheckedJob, { run, takes, index }: Timing) {
    const next = takes?.[index + 1];
    this.take = { index, start: takes?.[index].start ?? 0, end: next && next.start + (next.overlap ?? 0) };
    this.#model = model;
    this.#shot = shot;
    this.#job = job;
    this.#run = run;
    this.#takes = takes;
    this.animation = job.animation ?? this.#impliedFor(model);
    for (const node of job.lights === undefined ? [] : model.walk()) {
      if (node instanceof Light) this.#lights.set(node, node.intensity);
    }
  }

  /** Whether the input or its stage is posed by an animation, or by a plugin. */
  get hasAnimation(): boolean {
    return this.animation !== null || this.#impliedFor(this.#stage()) !== null || this.#shot().isAnimated === true;
  }

  /** Whether every moment is at the job's `time`. */
  get isStopped(): boolean {
    const { frameLayout: { clock }, animation } = this.#job;
    const isTimed = this.#shot().isAnimated || [this.#model, this.#stage()].some((each) => each?.description?.isTimed);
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
    const { isAnimated, duration } = this.#shot();
    if (isAnimated && duration !== undefined && !stage?.description?.isTimed) return duration;
    if (this.animation === null || (stage?.description?.isTimed && ofStage !== undefined)) return ofStage;
    return this.#model.clip(this.animation).duration;
  }

  get seconds(): number | undefined {
    const { frames, fps } = this.#job;
    const timed = [this.#model, this.#stage()].findLast((model) => model?.description?.isTimed);
    if (timed?.clips.length) return timed.clips[0].duration;
    return frames === undefined ? this.#seconds() ?? this.#shot().duration : frames / fps;
  }

  #stage(): Model | undefined {
    return this.#shot().stage;
  }

  takeAt(time: number): number {
    return this.#takes ? takeAt(this.#takes, time) : 0;
  }

  /** An open shutter sees nothing of what lies across a cut. */
  withinTake(time: number): number {
    const { index, start, end = Infinity } = this.take;
    return Math.max(index > 0 ? start : -Infinity, Math.min(time, end - SLACK));
  }

  eachPose(change: (time: number) => void): void {
    this.#changes.push(change);
  }

  /** The shot's `duration` is that of whatever moves where no animation does. */
  moments(duration = this.#shot().duration): number {
    const { frameLayout: { moments: stated, views }, fps, limit } = this.#job;
    if (stated !== undefined) return stated;
    if (this.#run === "still") return 1;
    const seconds = this.#seconds() ?? duration;
    if (seconds === undefined && this.#run === "video") {
      throw new BacklotError(
        "INVALID_INPUT",
        "it has no animation to make a video of. Add `move`, `turntable` or `frames`.",
      );
    }
    const moments = Math.max(1, Math.round((seconds ?? 0) * fps));
    checkLimit(changeLimits(DEFAULT_LIMITS, limit), "frames", moments * viewCount(views));
    return moments;
  }

  /** The time in seconds that a moment's pose is taken from. */
  timeOf(moment: number): number {
    const { time = 0, fps } = this.#job;
    const { times } = this.#shot();
    if (times) {
      const nearest = Math.max(0, Math.min(times.length - 1, Math.round(moment)));
      return times[nearest] + (moment - nearest) / fps;
    }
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
    for (const change of this.#changes) change(time);
  }

  /** What sets each of the poses that together span the motion, or that of this take alone. */
  poses(within?: "take"): (() => void)[] {
    const { fps } = this.#job;
    const [first, moments] = this.#spanOf(within);
    const length = Math.min(moments, MOST_POSES);
    const momentAt = (index: number): number => Math.round(index * (moments - 1) / Math.max(1, length - 1));
    return Array.from({ length }, (_, index) => () => this.pose(first + momentAt(index) / fps));
  }

  /** The first time and the number of moments. A still of a film that has takes is framed as its frames are. */
  #spanOf(within?: "take"): [number, number] {
    const { time = 0, fps } = this.#job;
    if (!this.#takes) return [time, this.plays ? this.moments() : 1];
    const { start = 0, end = this.seconds ?? 0 } = within ? this.take : {};
    return [start, Math.max(1, Math.round((end - start) * fps))];
  }
}
