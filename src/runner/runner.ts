// What does a job's tasks: a renderer in this process, or one in a supervised child.
import type { BacklotError } from "../base/errors.ts";
import type { Device } from "../gpu/devices.ts";
import type { Formats, Stats } from "../renderer/renderer.ts";
import type { Job } from "../job/job.ts";
import type { Task } from "../job/tasks.ts";

/** What became of one input. */
export interface InputResult {
  /** Its path. */
  input: string;
  /** The files that were written. */
  outputs: string[];
  /** Whether an earlier run had done it, under `resume`. */
  skipped?: boolean;
  /** What it was given to. */
  device?: Device;
  /** Why it failed, if it did. */
  error?: BacklotError;
}

export interface TaskResult extends InputResult {
  /** The files that the outputs depend on. */
  sources: string[];
  /** How many frames the whole shot has, whichever of them were drawn. */
  frames: number;
}

export interface TaskHooks {
  /** Called once the input is loaded, and after each frame. */
  onProgress?(done: number, total: number): void;
  signal?: AbortSignal;
}

export interface Opened {
  device: Device;
  formats: Formats;
}

/**
 * Keeps a renderer warm from task to task, and from job to job while their plugins, device and limits agree.
 * Two tasks of one job may run at once, so that one loads while the other is drawn.
 */
export interface Runner extends AsyncDisposable {
  /** As of the last task that ended. */
  readonly stats: Stats | undefined;
  open(job: Job): Promise<Opened>;
  /** An input's failure is in the result. It rejects only when the job cannot be done at all, or is stopped. */
  run(job: Job, task: Task, hooks?: TaskHooks): Promise<TaskResult>;
}
