// The supervised process: a LocalRunner that takes requests over Node's IPC channel, and ends when that closes.
import process from "node:process";
import { type ErrorRecord, toRecord } from "../base/errors.ts";
import type { Info } from "../info/info.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import type { Stats } from "../renderer/renderer.ts";
import type { Delivery } from "../shot/draw.ts";
import type { Opened, ShotInfo, TaskEvent } from "./runner.ts";
import { warmUp } from "./warm_up.ts";

export const CHILD_URL: string = import.meta.url;

/** With no task it is to open the job's renderer, and with no delivery to inspect or describe the task. */
export interface Work {
  job: CheckedJob;
  task?: Task;
  delivery?: Delivery;
  describe?: boolean;
}

export type Request = { id: number } & (Work & { memoryBytes: number } | { abort: true });

/** The last message about a request. `stuck` says that the process is of no more use. */
export type Answer =
  | { type: "opened"; opened: Opened }
  | { type: "done"; shot?: ShotInfo; info?: Info; error?: ErrorRecord; stats?: Stats }
  | { type: "thrown"; error: ErrorRecord; stuck: boolean };

export type Message =
  | { id: number } & (Answer | { type: "event"; event: TaskEvent })
  | { type: "out of memory"; bytes: number };

const MEMORY_CHECK_MS = 50;

const [PR_SET_PDEATHSIG, SIGKILL] = [1, 9n];

/** Has the kernel end this process with its parent, which works even while this thread is stuck. */
function dieWithParent(): void {
  const { symbols } = Deno.dlopen("libc.so.6", { prctl: { parameters: ["i32", "u64"], result: "i32" } });
  symbols.prctl(PR_SET_PDEATHSIG, SIGKILL);
}

function serve(): void {
  dieWithParent();
  const send = (message: Message): void => void process.send!(message);
  warmUp();
  // Imported late, since the parent loads this module too, for its address.
  const starting = import("./local.ts").then(({ LocalRunner }) => new LocalRunner({ supervised: true }));
  const stops = new Map<number, AbortController>();
  let memoryBytes = Infinity;

  async function answer(id: number, { job, task, delivery, describe }: Work): Promise<Answer> {
    const { signal } = stops.getOrInsert(id, new AbortController());
    const runner = await starting;
    const hooks = { signal, onEvent: (event: TaskEvent): void => send({ id, type: "event", event }) };
    try {
      if (!task) return { type: "opened", opened: await runner.open(job) };
      if (describe) {
        const describing = (await import("./describe.ts")).describe(job, task, signal);
        return await describing.then(
          (info) => ({ type: "done", info }),
          (error) => signal.aborted ? Promise.reject(error) : { type: "done", error: toRecord(error) },
        );
      }
      const { shot, error } =
        await (delivery ? runner.run(job, task, delivery, hooks) : runner.inspect(job, task, hooks));
      return { type: "done", shot, error: error && toRecord(error), stats: runner.stats };
    } catch (error) {
      return { type: "thrown", error: toRecord(error), stuck: runner.stuck || describe === true };
    } finally {
      stops.delete(id);
    }
  }

  process.on("message", async (request: Request) => {
    if ("abort" in request) return stops.get(request.id)?.abort();
    // Jobs that share the process get the highest of their marks.
    memoryBytes = Math.max(request.memoryBytes, stops.size > 0 ? memoryBytes : 0);
    send({ id: request.id, ...await answer(request.id, request) });
  });
  process.on("disconnect", () => Deno.exit());
  // Ctrl-C and a scheduler's stop reach the whole process group, and it is the parent that decides what happens then.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  // This thread only passes messages, so it can watch while a Worker runs away.
  setInterval(() => {
    const { rss } = Deno.memoryUsage();
    if (rss > memoryBytes) send({ type: "out of memory", bytes: memoryBytes });
  }, MEMORY_CHECK_MS);
}

if (import.meta.main) serve();
