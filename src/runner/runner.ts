// What does a job's tasks: renderers in this process, or in a supervised child.
import { asBacklotError, type BacklotError } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import type { Device } from "../gpu/devices.ts";
import type { Info } from "../info/info.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import type { FinishedFile } from "../renderer/destination.ts";
import type { Formats } from "../renderer/formats.ts";
import type { Stats } from "../renderer/stats.ts";
import type { Delivery } from "../shot/draw.ts";
import type { FrameRecords } from "../shot/records.ts";

/** How long an input may go without loading or finishing a frame, unless its job says. */
export const DEFAULT_TIMEOUT_SECONDS = 300;

/** What is known of a shot once its input is loaded. */
export interface ShotInfo {
  /** How many frames it has, whichever of them are drawn. */
  frames: number;
  /** The files that its pictures depend on. */
  sources: string[];
  /** What it chose for itself that its pictures depend on. Options that otherwise only add files have a say in it. */
  choices: unknown;
  /** The names of its model's variants. */
  variants?: readonly string[];
  /** The files that its model names and does not need. */
  mentioned: readonly string[];
}

/** What happens to a task, as plain data. After a crash it may begin again, with another `loaded`. */
export type TaskEvent =
  | { type: "warning"; message: string }
  | { type: "loaded"; shot: ShotInfo }
  /** The direction from what the first frame looks at to its camera. */
  | { type: "camera"; towards: Vec3 }
  | { type: "files"; files: FinishedFile[] }
  | { type: "records" } & FrameRecords
  | { type: "frame"; done: number };

export interface TaskHooks<Event = TaskEvent> {
  onEvent?(event: Event): void;
  signal?: AbortSignal;
}

/** An input's own failure is an outcome. A call rejects only when its job cannot be done at all, or is stopped. */
export type Outcome = { shot: ShotInfo; error?: undefined } | { shot?: undefined; error: BacklotError };

export interface Opened {
  device: Device;
  formats: Formats;
  /** What `engine` and `tonemap` may name. */
  techniques: readonly string[];
  toneMappings: readonly string[];
}

/** Keeps renderers warm from task to task. Any tasks of any jobs may be in hand at once. */
export interface Runner extends AsyncDisposable {
  /** As of the last task that ended. */
  readonly stats: Stats | undefined;
  /** Opens the renderer for a job's plugins and device. */
  open(job: CheckedJob, hooks?: TaskHooks): Promise<Opened>;
  /** Tells what an input holds. It needs no device, and rejects if the input is at fault. */
  describe(job: CheckedJob, task: Task, hooks?: TaskHooks): Promise<Info>;
  /** The same for how wide, high and deep the subject of its shot is. */
  measure(job: CheckedJob, task: Task, hooks?: TaskHooks): Promise<Vec3>;
  /** Loads an input and sets up its shot, and draws nothing. */
  inspect(job: CheckedJob, task: Task, hooks?: TaskHooks): Promise<Outcome>;
  run(job: CheckedJob, task: Task, delivery: Delivery, hooks?: TaskHooks): Promise<Outcome>;
}

export function timeoutMessage(seconds: number): string {
  return `nothing came of it for ${seconds} s. \`timeout\` allows longer.`;
}

/** A renderer calls its limits `limits`, and a job calls them `limit`. */
export function inJobTerms(thrown: unknown): BacklotError {
  const error = asBacklotError(thrown);
  return Object.assign(error, { message: error.message.replace(/`limits\.(?=\w+` raises it)/, "`limit.") });
}
