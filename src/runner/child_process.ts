// The supervisor's end of one child process, which it holds to a time limit and a memory mark.
import { type ChildProcess, spawn } from "node:child_process";
import process from "node:process";
import { OUT_OF_MEMORY_STATUS } from "../../ffi/shim.ts";
import { BacklotError } from "../base/errors.ts";
import { checkSystem } from "../base/system.ts";
import { Watchdog } from "../base/waiting.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Stats } from "../renderer/stats.ts";
import { Caller, type Ending } from "../wire/caller.ts";
import { CHILD_URL, type Method, type Work } from "./child.ts";
import { configFlags } from "./project_config.ts";
import { DEFAULT_TIMEOUT_SECONDS, type TaskEvent, type TaskHooks, timeoutMessage } from "./runner.ts";

/** The part of the memory that a job's children may use between them. */
const MEMORY_SHARE = 0.8;
/** How long a child has to tidy up after an abort. */
const GRACE_SECONDS = 1;
/** Everything but the network. */
const PERMISSIONS = ["read", "write", "env", "sys", "ffi", "run", "import"].map((name) => `--allow-${name}`);

/** The end of a child, and with it of every request in progress. */
export class Loss extends BacklotError {}

const stopped = (): Loss => new Loss("CRASHED", "the renderer was stopped");

/** In a container, its limit counts and not the machine's. */
export function memoryMark({ memory, jobs }: CheckedJob): number {
  if (memory) return memory * 2 ** 20;
  return MEMORY_SHARE * Math.min(Deno.systemMemoryInfo().total, process.constrainedMemory() || Infinity) / jobs;
}

export class Child {
  /** How many tasks it has been given. */
  tasks = 0;
  /** Whether it has opened a renderer. */
  started = false;
  /** As of its last request. */
  stats: Stats | undefined;
  readonly #process: ChildProcess;
  readonly #caller: Caller;
  #cause: Loss | undefined;
  #lastWords = "";
  #memoryBytes = 0;

  constructor() {
    checkSystem();
    const flags = ["--quiet", "--no-prompt", "--unstable-lazy-dynamic-imports", ...PERMISSIONS];
    this.#process = spawn(Deno.execPath(), ["run", ...flags, ...configFlags(CHILD_URL), CHILD_URL], {
      env: { ...Deno.env.toObject(), NO_COLOR: "1" },
    });
    this.#process.stderr!.setEncoding("utf8").on("data", (text) => {
      this.#lastWords = (this.#lastWords + text).slice(-1000);
    });
    this.#caller = new Caller(this.#process, (ending) => this.#cause ??= this.#explain(ending));
  }

  get alive(): boolean {
    return !this.#cause;
  }

  async stop(): Promise<void> {
    this.#kill(stopped());
    await this.#caller.ended;
  }

  /** Each sign of progress starts the time limit again. */
  async request<Result>(method: Method, work: Work, { signal, onEvent }: TaskHooks): Promise<Result> {
    const { timeout: given = DEFAULT_TIMEOUT_SECONDS } = work.job;
    // Starting is not an input's doing, so a short limit does not apply to it.
    const timeout = method === "open" ? Math.max(given, DEFAULT_TIMEOUT_SECONDS) : given;
    using watchdog = new Watchdog(timeout, () => this.#kill(new Loss("TIMEOUT", timeoutMessage(timeout))));
    using grace = new Watchdog(GRACE_SECONDS, () => this.#kill(stopped()));
    const startGrace = (): void => grace.feed();
    const receive = (name: string, value: unknown): void => {
      watchdog.feed();
      if (name === "task") return onEvent?.(value as TaskEvent);
      const { stats, stuck } = value as { stats?: Stats; stuck: boolean };
      this.stats = stats;
      if (stuck && signal?.aborted) this.#kill(stopped());
    };

    const memoryBytes = memoryMark(work.job);
    this.#memoryBytes = Math.max(memoryBytes, this.#caller.busy ? this.#memoryBytes : 0);
    signal?.addEventListener("abort", startGrace);
    watchdog.feed();
    try {
      const result = await this.#caller.call<Result>(method, { ...work, memoryBytes }, { signal, onEvent: receive });
      this.started ||= method === "open";
      return result;
    } catch (error) {
      // A child that is being killed may first see its input close, and answer that it was aborted.
      throw signal?.aborted ? error : this.#cause ?? error;
    } finally {
      signal?.removeEventListener("abort", startGrace);
    }
  }

  #kill(cause: Loss): void {
    this.#cause ??= cause;
    this.#process.kill("SIGKILL");
  }

  #explain({ status, signal, failure }: Ending): Loss {
    if (failure) return new Loss("CRASHED", `the renderer's process failed: ${failure.message}`);
    if (status === OUT_OF_MEMORY_STATUS) {
      const problem = `the renderer took more than ${Math.round(this.#memoryBytes / 2 ** 20)} MiB of memory`;
      return new Loss("LIMIT_EXCEEDED", `${problem}. \`memory\` raises that.`);
    }
    const words = this.#lastWords.trim().split("\n").findLast((line) => /error|panic|fatal|assert/i.test(line));
    const how = signal === "SIGKILL"
      ? "was killed, probably for want of memory"
      : `crashed (${signal ?? `status ${status}`})`;
    return new Loss("CRASHED", `the renderer ${how}${words ? `: ${words.trim()}` : ""}`);
  }
}
