// Does tasks in a child process, since a stuck Worker cannot be stopped and a driver's crash takes its process with it.
import { asBacklotError, type BacklotError } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import type { Info } from "../info/info.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import type { Stats } from "../renderer/stats.ts";
import type { Delivery } from "../shot/draw.ts";
import type { Method, Work } from "./child.ts";
import { Child, Loss } from "./child_process.ts";
import { deservesRetry } from "./retries.ts";
import type { Opened, Outcome, Runner, TaskHooks } from "./runner.ts";

/** What became of a try: the child's answer, or the input's own failure. */
type Tried<Result> = { result: Result; error?: undefined } | { result?: undefined; error: BacklotError };

/** How a supervised runner deals with failures. */
export interface SupervisorOptions {
  /** False where something else tries a failed task again, as a farm's queue does. */
  retries?: boolean;
  /** Is told of each attempt that a crash ends. */
  onCrash?(): void;
}

let spare: Child | undefined;

/** Starts the next runner's child now. If no runner takes it, it ends with this process. */
export function startChildEarly(): void {
  spare ??= new Child();
}

/** Does tasks in a child process, which it replaces when that is lost. */
export class SupervisedRunner implements Runner {
  stats: Stats | undefined;
  #child: Child | undefined;
  /** Settles when no task is being tried again. */
  #retries: Promise<unknown> = Promise.resolve();
  readonly #options: SupervisorOptions;

  constructor(options: SupervisorOptions = {}) {
    this.#options = options;
  }

  /** Whether it has a process, and so still has whatever that was left with. */
  get isRunning(): boolean {
    return this.#child?.alive === true;
  }

  open(job: CheckedJob, hooks: TaskHooks = {}): Promise<Opened> {
    return this.#current().request("open", { job }, hooks);
  }

  describe(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Info> {
    return this.#ask("describe", { job, task }, hooks);
  }

  measure(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Vec3> {
    return this.#ask("measure", { job, task }, hooks);
  }

  inspect(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#outcomeOf("inspect", { job, task }, hooks);
  }

  run(job: CheckedJob, task: Task, delivery: Delivery, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#outcomeOf("run", { job, task, delivery }, hooks);
  }

  /** Has the child run a module's `Delegate`, so that all of that is held to the job's time and memory. */
  delegate<Result>(
    job: CheckedJob,
    module: string,
    argument: unknown,
    hooks: TaskHooks<unknown> = {},
  ): Promise<Result> {
    return this.#ask("delegate", { job, module, argument }, hooks);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#child?.stop();
  }

  async #ask<Result>(method: Method, work: Work, hooks: TaskHooks): Promise<Result> {
    const { result, error } = await this.#withRetry(async (child): Promise<Tried<Result>> => {
      try {
        return { result: await child.request<Result>(method, work, hooks) };
      } catch (error) {
        hooks.signal?.throwIfAborted();
        return { error: asBacklotError(error) };
      }
    });
    if (error) throw error;
    return result;
  }

  #outcomeOf(method: Method, work: Work, hooks: TaskHooks): Promise<Outcome> {
    return this.#withRetry(async (child): Promise<Outcome> => {
      try {
        // A neighbour may end the child even while it starts, and that must not fail the job.
        if (!child.started) await child.request("open", { job: work.job }, { signal: hooks.signal });
        return await child.request<Outcome>(method, work, hooks);
      } catch (error) {
        if (!(error instanceof Loss)) throw error;
        return { error };
      } finally {
        this.stats = child.stats ?? this.stats;
      }
    });
  }

  /** A task is tried again in a child of its own, while the others wait. */
  async #withRetry<Result extends { error?: BacklotError }>(
    attempt: (child: Child) => Promise<Result>,
  ): Promise<Result> {
    const { retries = true, onCrash } = this.#options;
    let attempts = 0;
    const tryOnce = async (): Promise<{ result: Result; again: boolean }> => {
      const child = this.#current();
      child.tasks++;
      const result = await attempt(child);
      const { error } = result;
      if (error?.code === "CRASHED") onCrash?.();
      const circumstances = { attempts: ++attempts, wasShared: child.tasks > 1 };
      return {
        result,
        again: retries && error !== undefined && deservesRetry(error.code, error instanceof Loss, circumstances),
      };
    };
    for (let awaited; awaited !== this.#retries;) await (awaited = this.#retries);
    const first = await tryOnce();
    if (!first.again) return first.result;
    const retry = this.#retries.then(async () => {
      for (;;) {
        await this.#child?.stop();
        const { result, again } = await tryOnce();
        if (!again) return result;
      }
    });
    this.#retries = retry.catch(() => {});
    return await retry;
  }

  #current(): Child {
    if (this.#child?.alive) return this.#child;
    this.#child = spare?.alive ? spare : new Child();
    spare = undefined;
    return this.#child;
  }
}
