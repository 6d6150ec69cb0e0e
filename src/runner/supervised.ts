// Does tasks in a child process, since a stuck Worker cannot be stopped and a driver's crash takes its process with it.
import { type ChildProcess, spawn } from "node:child_process";
import { BacklotError, fromRecord } from "../base/errors.ts";
import type { Stats } from "../renderer/renderer.ts";
import { CHILD_URL, type Order, type Report } from "./child.ts";
import type { Job } from "../job/job.ts";
import { configFlags } from "./project_config.ts";
import type { Opened, Runner, TaskHooks, TaskResult } from "./runner.ts";
import type { Task } from "../job/tasks.ts";

const DEFAULT_TIMEOUT_SECONDS = 300;
/** The part of the machine's memory that a job's children may use between them. */
const MEMORY_SHARE = 0.8;
/** How long a child has to tidy up after an abort. */
const GRACE_MS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Everything but the network. */
const PERMISSIONS = ["read", "write", "env", "sys", "ffi", "run", "import"].map((name) => `--allow-${name}`);

/** The end of a child, and with it of every order in progress. */
class Loss extends BacklotError {}

function overdrawn(bytes: number): Loss {
  const problem = `the renderer took more than ${Math.round(bytes / 2 ** 20)} MiB of memory`;
  return new Loss("LIMIT_EXCEEDED", `${problem}. --memory raises that.`);
}

class Child {
  /** How many tasks it has been given. */
  tasks = 0;
  /** Whether it has opened a renderer. */
  started = false;
  readonly ended: Promise<Loss>;
  readonly #process: ChildProcess;
  readonly #listeners = new Map<number, (report: Report) => void>();
  readonly #onEnd = new Set<(loss: Loss) => void>();
  #cause: Loss | undefined;
  #lastWords = "";
  #nextId = 0;

  constructor(onWarning: (message: string) => void) {
    const args = ["run", "--quiet", "--no-prompt", ...PERMISSIONS, ...configFlags(CHILD_URL), CHILD_URL];
    this.#process = spawn(Deno.execPath(), args, {
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      env: { ...Deno.env.toObject(), NO_COLOR: "1" },
    });
    this.#process.stderr!.setEncoding("utf8").on(
      "data",
      (text) => this.#lastWords = (this.#lastWords + text).slice(-1000),
    );
    this.#process.on("message", (report: Report) => {
      if (report.type === "warning") onWarning(report.message);
      else if (report.type === "out of memory") this.kill(overdrawn(report.bytes));
      else this.#listeners.get(report.id)?.(report);
    });
    this.ended = new Promise((resolve) => {
      this.#process.on("error", (error) => {
        this.kill(new Loss("CRASHED", `the renderer's process failed: ${error.message}`));
        // One that never started does not exit.
        if (this.#process.pid === undefined) resolve(this.#cause!);
      });
      this.#process.on("exit", (status, signal) => {
        const words = this.#lastWords.trim().split("\n").findLast((line) => /error|panic|fatal|assert/i.test(line));
        const how = signal === "SIGKILL"
          ? "was killed, probably for want of memory"
          : `crashed (${signal ?? `status ${status}`})`;
        resolve(this.#cause ??= new Loss("CRASHED", `the renderer ${how}${words ? `: ${words.trim()}` : ""}`));
      });
    });
    this.ended.then((loss) => this.#onEnd.forEach((listener) => listener(loss)));
  }

  get alive(): boolean {
    return !this.#cause;
  }

  kill(cause: Loss): void {
    this.#cause ??= cause;
    this.#process.kill("SIGKILL");
  }

  /** Gives the order's last report. Each sign of progress starts the time limit again. */
  async order(job: Job, task: Task | undefined, { signal, onProgress }: TaskHooks): Promise<Report> {
    signal?.throwIfAborted();
    const id = this.#nextId++;
    const { timeout = DEFAULT_TIMEOUT_SECONDS, memory, jobs = 1 } = job;
    const send = (order: Order): void => void (this.alive && this.#process.send(order, () => {}));
    const { promise, resolve } = Promise.withResolvers<Report | Loss>();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const allow = (milliseconds: number): void => {
      clearTimeout(timer);
      timer = setTimeout(
        () => this.kill(new Loss("TIMEOUT", `nothing came of it for ${timeout} s. --timeout allows longer.`)),
        Math.min(milliseconds, LONGEST_TIMER_MS),
      );
    };
    const abort = (): void => {
      send({ id, abort: true });
      allow(GRACE_MS);
    };
    this.#listeners.set(id, (report) => {
      if (report.type !== "progress") return resolve(report);
      if (!signal?.aborted) allow(1000 * timeout);
      onProgress?.(report.done, report.total);
    });
    this.#onEnd.add(resolve);
    signal?.addEventListener("abort", abort);
    // Starting is not an input's doing, so a short limit does not apply to it.
    allow(1000 * (task ? timeout : Math.max(timeout, DEFAULT_TIMEOUT_SECONDS)));
    send({
      id,
      job,
      task,
      memoryBytes: memory ? memory * 2 ** 20 : MEMORY_SHARE * Deno.systemMemoryInfo().total / jobs,
    });
    if (!this.alive) this.ended.then(resolve);

    const outcome = await promise;
    clearTimeout(timer);
    this.#listeners.delete(id);
    this.#onEnd.delete(resolve);
    signal?.removeEventListener("abort", abort);
    if (outcome instanceof Loss || outcome.type === "thrown") signal?.throwIfAborted();
    if (outcome instanceof Loss) throw outcome;
    if (outcome.type === "thrown") throw fromRecord(outcome.error);
    this.started = true;
    return outcome;
  }
}

export class Supervisor implements Runner {
  stats: Stats | undefined;
  readonly #onWarning: (message: string) => void;
  #child: Child | undefined;
  /** Settles when no task is being tried again. */
  #retries: Promise<unknown> = Promise.resolve();

  constructor(onWarning: (message: string) => void) {
    this.#onWarning = onWarning;
  }

  async open(job: Job): Promise<Opened> {
    return (await this.#current().order(job, undefined, {}) as Report & { type: "opened" }).opened;
  }

  /** A task that shared a child with others when it ended may be innocent, so it gets another try in one of its own. */
  async run(job: Job, task: Task, hooks: TaskHooks = {}): Promise<TaskResult> {
    for (let retries; retries !== this.#retries;) await (retries = this.#retries);
    const child = this.#current();
    const result = await this.#attempt(child, job, task, hooks);
    if (!isSuspect(result) || child.tasks === 1) return result;
    const retry = this.#retries.then(async () => {
      await this.#stop();
      return await this.#attempt(this.#current(), job, task, hooks);
    });
    this.#retries = retry.catch(() => {});
    return await retry;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#stop();
  }

  #current(): Child {
    if (!this.#child?.alive) this.#child = new Child(this.#onWarning);
    return this.#child;
  }

  /** An idle child holds nothing that needs saving. */
  async #stop(): Promise<void> {
    this.#child?.kill(new Loss("CRASHED", "the renderer was stopped"));
    await this.#child?.ended;
  }

  async #attempt(child: Child, job: Job, task: Task, hooks: TaskHooks): Promise<TaskResult> {
    child.tasks++;
    try {
      // A neighbour may end the child even while it starts, and that must not fail the job.
      if (!child.started) await child.order(job, undefined, { signal: hooks.signal });
      const { result, error, stats } = await child.order(job, task, hooks) as Report & { type: "result" };
      this.stats = stats;
      return { ...result, error: error && fromRecord(error) };
    } catch (error) {
      if (!(error instanceof Loss)) throw error;
      return { input: task.input, outputs: [], sources: [], frames: 0, error };
    }
  }
}

/** Whether a failure may have been another task's doing. */
function isSuspect({ error }: TaskResult): boolean {
  return error instanceof Loss ||
    ["CONTEXT_LOST", "TIMEOUT", "INTERNAL", "GL_ERROR", "PLUGIN_FAILED"].includes(error?.code ?? "");
}
