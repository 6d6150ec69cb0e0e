// The supervised process: a LocalRunner that takes its orders over Node's IPC channel, and ends when that closes.
import process from "node:process";
import { type ErrorRecord, toRecord } from "../base/errors.ts";
import type { Stats } from "../renderer/renderer.ts";
import type { Job } from "../job/job.ts";
import type { Opened, TaskResult } from "./runner.ts";
import type { Task } from "../job/tasks.ts";
import { warmUp } from "./warm_up.ts";

export const CHILD_URL: string = import.meta.url;

/** With no task, an order is to open the job's renderer. */
export type Order = { id: number; job: Job; task?: Task; memoryBytes: number } | { id: number; abort: true };

export type Report =
  | { id: number; type: "opened"; opened: Opened }
  | { id: number; type: "progress"; done: number; total: number }
  | { id: number; type: "result"; result: Omit<TaskResult, "error">; error?: ErrorRecord; stats?: Stats }
  | { id: number; type: "thrown"; error: ErrorRecord }
  | { type: "warning"; message: string }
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
  const report = (message: Report): void => void process.send!(message);
  warmUp();
  // Imported late, since the parent loads this module too, for its address.
  const starting = import("./local.ts").then(({ LocalRunner }) =>
    new LocalRunner((message) => report({ type: "warning", message }))
  );
  const stops = new Map<number, AbortController>();
  let memoryBytes = Infinity;

  async function obey(id: number, job: Job, task: Task | undefined): Promise<Report> {
    if (!task) return { id, type: "opened", opened: await (await starting).open(job) };
    const { signal } = stops.getOrInsert(id, new AbortController());
    const runner = await starting;
    const onProgress = (done: number, total: number): void => report({ id, type: "progress", done, total });
    const { error, ...result } = await runner.run(job, task, { signal, onProgress }).finally(() => stops.delete(id));
    return { id, type: "result", result, error: error && toRecord(error), stats: runner.stats };
  }

  process.on("message", async (order: Order) => {
    if ("abort" in order) return stops.get(order.id)?.abort();
    const { id, job, task } = order;
    memoryBytes = order.memoryBytes;
    report(await obey(id, job, task).catch((error) => ({ id, type: "thrown", error: toRecord(error) })));
  });
  process.on("disconnect", () => Deno.exit());
  // Ctrl-C and a scheduler's stop reach the whole process group, and it is the parent that decides what happens then.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  // This thread only passes messages, so it can watch while a Worker runs away.
  setInterval(() => {
    const { rss } = Deno.memoryUsage();
    if (rss > memoryBytes) report({ type: "out of memory", bytes: memoryBytes });
  }, MEMORY_CHECK_MS);
}

if (import.meta.main) serve();
