// Does tasks in a child process, since a stuck Worker cannot be stopped and a driver's crash takes its process with it.
import { type ChildProcess, spawn } from "node:child_process";
import process from "node:process";
import { BacklotError, fromRecord } from "../base/errors.ts";
import { Watchdog } from "../base/waiting.ts";
import type { Info } from "../info/info.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import type { Stats } from "../renderer/renderer.ts";
import type { Delivery } from "../shot/draw.ts";
import { type Answer, CHILD_URL, type Message, type Request, type Work } from "./child.ts";
import { configFlags } from "./project_config.ts";
import {
  DEFAULT_TIMEOUT_SECONDS,
  type Opened,
  type Outcome,
  type Runner,
  type TaskHooks,
  timeoutMessage,
} from "./runner.ts";

/** The part of the memory that a job's children may use between them. */
const MEMORY_SHARE = 0.8;
/** How long a child has to tidy up after an abort. */
const GRACE_SECONDS = 1;
/** Everything but the network. */
const PERMISSIONS = ["read", "write", "env", "sys", "ffi", "run", "import"].map((name) => `--allow-${name}`);

/** The end of a child, and with it of every request in progress. */
class Loss extends BacklotError {}

const stopped = (): Loss => new Loss("CRASHED", "the renderer was stopped");

function overdrawn(bytes: number): Loss {
  const problem = `the renderer took more than ${Math.round(bytes / 2 ** 20)} MiB of memory`;
  return new Loss("LIMIT_EXCEEDED", `${problem}. \`memory\` raises that.`);
}

/** In a container, its limit counts and not the machine's. */
export function memoryMark({ memory, jobs }: CheckedJob): number {
  if (memory) return memory * 2 ** 20;
  return MEMORY_SHARE * Math.min(Deno.systemMemoryInfo().total, process.constrainedMemory() || Infinity) / jobs;
}

class Child {
  /** How many tasks it has been given. */
  tasks = 0;
  /** Whether it has opened a renderer. */
  started = false;
  readonly ended: Promise<Loss>;
  readonly #process: ChildProcess;
  readonly #listeners = new Map<number, (message: Message) => void>();
  readonly #onEnd = new Set<(loss: Loss) => void>();
  #cause: Loss | undefined;
  #lastWords = "";
  #nextId = 0;

  constructor() {
    const args = [
      "run",
      "--quiet",
      "--no-prompt",
      "--unstable-lazy-dynamic-imports",
      ...PERMISSIONS,
      ...configFlags(CHILD_URL),
      CHILD_URL,
    ];
    this.#process = spawn(Deno.execPath(), args, {
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      serialization: "advanced",
      env: { ...Deno.env.toObject(), NO_COLOR: "1" },
    });
    this.#process.stderr!.setEncoding("utf8").on(
      "data",
      (text) => this.#lastWords = (this.#lastWords + text).slice(-1000),
    );
    this.#process.on("message", (message: Message) => {
      if (message.type === "out of memory") this.kill(overdrawn(message.bytes));
      else this.#listeners.get(message.id)?.(message);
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

  /** Each sign of progress starts the time limit again. */
  async request(work: Work, { signal, onEvent }: TaskHooks): Promise<Answer> {
    signal?.throwIfAborted();
    const id = this.#nextId++;
    const { timeout: given = DEFAULT_TIMEOUT_SECONDS } = work.job;
    // Starting is not an input's doing, so a short limit does not apply to it.
    const timeout = work.task ? given : Math.max(given, DEFAULT_TIMEOUT_SECONDS);
    const send = (request: Request): void => void (this.alive && this.#process.send(request, () => {}));
    const { promise, resolve } = Promise.withResolvers<Answer | Loss>();
    using watchdog = new Watchdog(timeout, () => this.kill(new Loss("TIMEOUT", timeoutMessage(timeout))));
    using grace = new Watchdog(GRACE_SECONDS, () => this.kill(stopped()));
    const abort = (): void => {
      send({ id, abort: true });
      grace.feed();
    };
    this.#listeners.set(id, (message) => {
      if (message.type !== "event") return resolve(message as Answer);
      watchdog.feed();
      onEvent?.(message.event);
    });
    this.#onEnd.add(resolve);
    signal?.addEventListener("abort", abort);
    watchdog.feed();
    send({ id, ...work, memoryBytes: memoryMark(work.job) });
    if (!this.alive) this.ended.then(resolve);

    const outcome = await promise;
    this.#listeners.delete(id);
    this.#onEnd.delete(resolve);
    signal?.removeEventListener("abort", abort);
    if (outcome instanceof Loss || outcome.type === "thrown") {
      if (!(outcome instanceof Loss) && outcome.stuck) this.kill(stopped());
      signal?.throwIfAborted();
      throw outcome instanceof Loss ? outcome : fromRecord(outcome.error);
    }
    this.started ||= !work.describe;
    return outcome;
  }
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

  async open(job: CheckedJob, hooks: TaskHooks = {}): Promise<Opened> {
    return (await this.#current().request({ job }, hooks) as Answer & { type: "opened" }).opened;
  }

  inspect(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#do({ job, task }, hooks);
  }

  run(job: CheckedJob, task: Task, delivery: Delivery, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#do({ job, task, delivery }, hooks);
  }

  /** Tells of an input, and opens no device for it. */
  async describe(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Info> {
    const { info, error } = await this.#do({ job, task, describe: true }, hooks);
    if (error) throw error;
    return info!;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#stop();
  }

  /** A task that shared a child with others when it ended may be innocent, so it gets another try in one of its own. */
  async #do(work: Work, hooks: TaskHooks): Promise<Outcome & { info?: Info }> {
    for (let retries; retries !== this.#retries;) await (retries = this.#retries);
    const child = this.#current();
    const outcome = await this.#attempt(child, work, hooks);
    if (!isSuspect(outcome) || child.tasks === 1) return outcome;
    const retry = this.#retries.then(async () => {
      await this.#stop();
      return await this.#attempt(this.#current(), work, hooks);
    });
    this.#retries = retry.catch(() => {});
    return await retry;
  }

  #current(): Child {
    if (this.#child?.alive) return this.#child;
    [this.#child, spare] = [spare?.alive ? spare : new Child(), undefined];
    return this.#child;
  }

  /** An idle child holds nothing that needs saving. */
  async #stop(): Promise<void> {
    this.#child?.kill(stopped());
    await this.#child?.ended;
  }

  async #attempt(child: Child, work: Work, hooks: TaskHooks): Promise<Outcome & { info?: Info }> {
    child.tasks++;
    try {
      // A neighbour may end the child even while it starts, and that must not fail the job.
      if (!child.started && !work.describe) await child.request({ job: work.job }, { signal: hooks.signal });
      const { shot, info, error, stats } = await child.request(work, hooks) as Answer & { type: "done" };
      this.stats = stats ?? this.stats;
      return error ? { error: fromRecord(error) } : { shot: shot!, info };
    } catch (error) {
      if (!(error instanceof Loss)) throw error;
      return { error };
    }
  }
}

/** Whether a failure may have been another task's doing. */
function isSuspect({ error }: Outcome): boolean {
  return error instanceof Loss ||
    ["CONTEXT_LOST", "TIMEOUT", "INTERNAL", "GL_ERROR", "PLUGIN_FAILED"].includes(error?.code ?? "");
}
