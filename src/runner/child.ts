// The supervised process: a LocalRunner that serves its parent's calls, and ends with it.
import process from "node:process";
import { loadShim } from "../../ffi/compile.ts";
import { dieWithParent } from "../base/system.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import type { Delivery } from "../shot/draw.ts";
import { type Methods, serveCalls } from "../wire/callee.ts";
import type { Runner, TaskEvent, TaskHooks } from "./runner.ts";
import { warmUp } from "./warm_up.ts";

export const CHILD_URL: string = import.meta.url;

/** The default export of a module that a child can be asked to run. */
export type Delegate<Argument, Result, Event = TaskEvent> = (
  argument: Argument,
  runner: Runner,
  hooks: TaskHooks<Event>,
) => Promise<Result>;

export interface Work {
  job: CheckedJob;
  task?: Task;
  delivery?: Delivery;
  /** The URL of a `Delegate`, and what to give it. */
  module?: string;
  argument?: unknown;
}

const METHODS = {
  open: (runner, { job }) => runner.open(job),
  describe: (runner, { job, task }, hooks) => runner.describe(job, task!, hooks),
  measure: (runner, { job, task }, hooks) => runner.measure(job, task!, hooks),
  inspect: (runner, { job, task }, hooks) => runner.inspect(job, task!, hooks),
  run: (runner, { job, task, delivery }, hooks) => runner.run(job, task!, delivery!, hooks),
  delegate: async (runner, { module, argument }, hooks) => (await import(module!)).default(argument, runner, hooks),
} satisfies Record<string, (runner: Runner, work: Work, hooks: TaskHooks) => Promise<unknown>>;

export type Method = keyof typeof METHODS;

function methods(): Methods {
  // Imported late, since the parent loads this module too, for its address.
  const starting = import("./local.ts").then(({ LocalRunner }) => new LocalRunner({ supervised: true }));
  let inHand = 0;
  let mark = 0;
  const serve = (name: Method): Methods[string] => async (work: Work & { memoryBytes: number }, signal, tell) => {
    const runner = await starting;
    // Jobs that share the process get the highest of their marks.
    mark = Math.max(work.memoryBytes, inHand > 0 ? mark : 0);
    inHand++;
    try {
      (await loadShim()).shim.limitMemory(mark);
      return await METHODS[name](runner, work, { signal, onEvent: (event) => tell("task", event) });
    } finally {
      inHand--;
      tell("state", { stats: runner.stats, stuck: runner.stuck });
    }
  };
  return Object.fromEntries(Object.keys(METHODS).map((name) => [name, serve(name as Method)]));
}

if (import.meta.main) {
  dieWithParent();
  // Ctrl-C and a scheduler's stop reach the whole process group, and it is the parent that decides what happens then.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  warmUp([".png"]);
  serveCalls(methods()).then(() => Deno.exit());
}
