import { dirname } from "node:path";
import { messageOf, printWarning } from "../base/errors.ts";
import { removeAbandonedDrafts } from "../base/files.ts";
import { type Device, spreadOverDevices } from "../gpu/devices.ts";
import type { Stats } from "../renderer/renderer.ts";
import type { Job } from "../job/job.ts";
import { withJobFile } from "../job/job_file.ts";
import { Journal } from "./journal.ts";
import { runResumably } from "./resume.ts";
import type { InputResult, Runner, TaskHooks } from "../runner/runner.ts";
import { parseJob } from "../job/schema.ts";
import { checkSources } from "./sources.ts";
import { firstOutputs, isFolder, listTasks, metadataPath, type Task } from "../job/tasks.ts";

/** What a job did. */
export interface JobResult {
  /** What it was drawn on: one for each of `jobs`. */
  devices: Device[];
  /** In the order of the inputs. */
  results: InputResult[];
  /** Those of the first renderer, at the end. */
  stats?: Stats;
}

/** How far a job has come. */
export interface JobProgress {
  /** Inputs that are done, with a fraction for those in progress. */
  inputs: number;
  /** Frames that have been written. */
  frames: number;
}

/** Ways to follow a job, and to stop it. */
export interface JobHooks {
  /** Called once the devices are open and the outputs are known not to clash. */
  onStart?(start: { devices: Device[]; inputs: number }): void;
  /** Called after each frame. */
  onProgress?(progress: JobProgress): void;
  /** Called as each input is done or has failed. */
  onResult?(result: InputResult): void;
  /** Receives what does not stop the work. By default it is printed to standard error. */
  onWarning?(message: string): void;
  /** Stops the job. No unfinished file is left. */
  signal?: AbortSignal;
}

/** Tasks that a renderer has at once: one loading, one being drawn and one being encoded. */
const OVERLAP = 3;

function isBatch(job: Job): boolean {
  const inputs = [job.input].flat();
  return inputs.length > 1 || isFolder(inputs[0]);
}

/** A lone input with no limits is not worth a process of its own: there is nothing else for it to spoil. */
async function hire(
  job: Job,
  { onWarning }: JobHooks,
  stack: AsyncDisposableStack,
): Promise<{ runner: Runner; job: Job }[]> {
  const { jobs = 1, device = "auto" } = job;
  if (!isBatch(job) && job.timeout === undefined && job.memory === undefined) {
    const { LocalRunner } = await import("../runner/local.ts");
    return [{ runner: stack.use(new LocalRunner(onWarning)), job }];
  }
  const { Supervisor } = await import("../runner/supervised.ts");
  // A model may be loaded more than once: to see what it reads, or after a neighbour's crash.
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) onWarning?.(message);
    warned.add(message);
  };
  const devices = jobs > 1 && isBatch(job) ? await spreadOverDevices(device, jobs) : [device];
  return devices.map((device) => ({ runner: stack.use(new Supervisor(warnOnce)), job: { ...job, device } }));
}

class Batch {
  readonly results: InputResult[] = [];
  readonly #hooks: JobHooks;
  readonly #journal: Journal | undefined;
  readonly #queue: IteratorObject<[number, Task]>;
  readonly #progress: JobProgress = { inputs: 0, frames: 0 };

  constructor(tasks: Task[], journal: Journal | undefined, hooks: JobHooks) {
    this.#queue = tasks.entries();
    this.#journal = journal;
    this.#hooks = hooks;
  }

  /** Takes tasks until none is left. Any number of calls share the queue. */
  async work(runner: Runner, job: Job, device: Device): Promise<void> {
    for (const [index, task] of this.#queue) {
      this.#hooks.signal?.throwIfAborted();
      this.results[index] = { ...await this.#do(runner, job, task), device };
      this.#hooks.onResult?.(this.results[index]);
    }
  }

  async #do(runner: Runner, job: Job, task: Task): Promise<InputResult> {
    let counted: JobProgress = { inputs: 0, frames: 0 };
    const advance = (now: JobProgress): void => {
      for (const key of ["inputs", "frames"] as const) this.#progress[key] += now[key] - counted[key];
      counted = now;
      this.#hooks.onProgress?.({ ...this.#progress });
    };
    try {
      const journal = this.#journal;
      const finished = job.resume && await journal?.finished(task);
      if (finished) return { input: task.input, outputs: finished, skipped: true };
      const hooks: TaskHooks = {
        signal: this.#hooks.signal,
        onProgress: (frames, total) => advance({ frames, inputs: frames / (total || 1) }),
      };
      const result = journal
        ? await runResumably(runner, job, task, journal, hooks)
        : await runner.run(job, task, hooks);
      const { input, outputs, error } = result;
      if (!error) await journal?.record(task, result).catch((error) => this.#hooks.onWarning?.(messageOf(error)));
      return { input, outputs, error };
    } finally {
      advance({ ...counted, inputs: 1 });
    }
  }
}

/** A process that was killed, in this run or an earlier one, could not remove its drafts. */
async function tidy(job: Job, tasks: Task[]): Promise<void> {
  const files = tasks.flatMap((task) => [...firstOutputs(job, task), metadataPath(job, task)]);
  await removeAbandonedDrafts([...files, job.report ?? []].flat().map(dirname));
}

/** Runs a checked job. An input that fails does not stop the others. */
export async function runJob(job: Job, hooks: JobHooks): Promise<JobResult> {
  hooks = { ...hooks, onWarning: hooks.onWarning ?? printWarning };
  const journal = isBatch(job) || job.resume ? new Journal(job) : undefined;
  let tasks: Task[] = [];
  await using stack = new AsyncDisposableStack();
  // A failure to tidy would hide the one that ended the job.
  stack.defer(() => tidy(job, tasks).catch(() => {}));
  const hands = await hire(job, hooks, stack);
  const opened = await Promise.all(hands.map(({ runner, job }) => runner.open(job)));
  const devices = opened.map(({ device }) => device);
  tasks = listTasks(job, opened[0].formats, hooks.onWarning);
  await journal?.read();
  if (isBatch(job)) {
    const everyShard = job.shard ? listTasks({ ...job, shard: undefined }, opened[0].formats) : tasks;
    await checkSources(hands[0].runner, hands[0].job, everyShard, journal, hooks.signal);
  }
  hooks.onStart?.({ devices, inputs: tasks.length });

  // What fails the whole job stops the other lanes too.
  const failure = new AbortController();
  const batch = new Batch(tasks, journal, {
    ...hooks,
    signal: AbortSignal.any([failure.signal, ...hooks.signal ? [hooks.signal] : []]),
  });
  const lanes = Array.from({ length: OVERLAP }, () => hands).flat();
  await Promise.all(
    lanes.map(({ runner, job }, lane) =>
      batch.work(runner, job, devices[lane % hands.length]).catch((error) => failure.abort(error))
    ),
  );
  failure.signal.throwIfAborted();

  if (job.report) await (await import("./report.ts")).writeReport(job.report, batch.results);
  return { devices, results: batch.results, stats: hands[0].runner.stats };
}

/**
 * Renders a job, as `backlot render` does. If an input fails the others are still done, and the call then rejects with
 * the first failure. An input that ends in `.json` is a job file, which supplies whatever the job leaves out.
 *
 * ```ts
 * await render({ input: "chair.glb", output: "chair.mp4", turntable: true });
 * ```
 */
export async function render(job: Partial<Job> & Pick<Job, "input">, hooks: JobHooks = {}): Promise<JobResult> {
  const result = await runJob(parseJob(withJobFile(job)), hooks);
  const failure = result.results.find(({ error }) => error);
  if (failure) throw failure.error;
  return result;
}
