// Keeps one Worker that reads models with no device, so that a slow parser holds up nothing on the caller's thread.
import { once } from "node:events";
import { parentPort, type Worker } from "node:worker_threads";
import { BacklotError, type ErrorRecord, fromRecord, toRecord } from "../base/errors.ts";
import { Watchdog } from "../base/waiting.ts";
import { type Parcel, unwrap, wrap } from "../channel/parcel.ts";
import { buffersIn, copyOf } from "../data/transfer.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import { startWorker } from "../renderer/pool.ts";
import type * as examinations from "./examinations.ts";
import { DEFAULT_TIMEOUT_SECONDS, inJobTerms, timeoutMessage } from "./runner.ts";

type Examinations = typeof examinations;
type Finding<Name extends keyof Examinations> = Awaited<ReturnType<Examinations[Name]>>;

interface Question {
  name: keyof Examinations;
  job: CheckedJob;
  task: Task;
}

let worker: Worker | undefined;
let turn: Promise<unknown> = Promise.resolve();

/** Runs on the Worker. */
export function enter(): void {
  const importing = import("./examinations.ts");
  parentPort!.on("message", async (parcel: Parcel<Question>) => {
    const { name, job, task } = unwrap(parcel);
    try {
      parentPort!.postMessage({ finding: await (await importing)[name](job, task) });
    } catch (error) {
      parentPort!.postMessage({ error: toRecord(error) });
    }
  });
}

async function ask(question: Question, stop: AbortSignal | undefined): Promise<unknown> {
  stop?.throwIfAborted();
  const { timeout = DEFAULT_TIMEOUT_SECONDS } = question.job;
  const late = new AbortController();
  const signal = AbortSignal.any(stop ? [late.signal, stop] : [late.signal]);
  using watchdog = new Watchdog(timeout, () => late.abort(new BacklotError("TIMEOUT", timeoutMessage(timeout))));
  watchdog.feed();

  const asked = worker ??= startWorker(import.meta.url, "examiner");
  const task = copyOf(question.task);
  asked.ref();
  asked.postMessage(wrap({ ...question, task }), buffersIn(task));
  const [{ finding, error }] = await once(asked, "message", { signal }).catch((error) => {
    worker = undefined;
    asked.terminate();
    throw signal.reason ?? error;
  }).finally(() => asked.unref()) as [{ finding: unknown; error?: ErrorRecord }];
  if (error) throw inJobTerms(fromRecord(error));
  return finding;
}

/** Models take their turns, and each has the job's time limit from when its own comes. */
export function examine<Name extends keyof Examinations>(
  name: Name,
  job: CheckedJob,
  task: Task,
  signal?: AbortSignal,
): Promise<Finding<Name>> {
  const asking = turn.then(() => ask({ name, job, task }, signal));
  turn = asking.catch(() => {});
  return asking as Promise<Finding<Name>>;
}
