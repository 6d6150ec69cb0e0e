// Takes one task's events from its runner to a store: a folder, memory, or a farm's part.
import { BacklotError } from "../base/errors.ts";
import { discard } from "../base/files.ts";
import type { Vec3 } from "../base/math.ts";
import type { CheckedJob } from "../job/job.ts";
import { framesOf, lengthOf, type Task } from "../job/task.ts";
import type { FinishedFile } from "../renderer/destination.ts";
import type { Runner, ShotInfo, TaskEvent } from "../runner/runner.ts";
import type { FrameRecords } from "../shot/records.ts";

/** Tasks that a renderer has at once: one being set up, one being drawn and one being encoded. */
export const OVERLAP = 3;

/** Where a task's files and records go. Its calls come in order and never overlap. What one throws fails the task. */
export interface TaskStore<Result> {
  /** Files come as drafts of this owner, beside their names. Without one, they come as bytes. */
  readonly owner?: string;
  /** The input is loaded. After a crash this comes again, and the task starts over. */
  begin(shot: ShotInfo, warn: (message: string) => void): void | Promise<void>;
  add(files: FinishedFile[]): void | Promise<void>;
  note(records: FrameRecords): void | Promise<void>;
  finish(shot: ShotInfo, warnings: string[]): Result | Promise<Result>;
}

export interface TaskRunHooks {
  signal: AbortSignal;
  onWarning(message: string): void;
  onProgress(done: number, total: number): void;
  onCamera?(towards: Vec3): void;
}

export type Driven<Result> =
  & { warnings: string[] }
  & ({ result: Result; error?: undefined } | { result?: undefined; error: BacklotError });

/** Passes each warning on once. */
export function onceEach(onWarning: (message: string) => void, seen = new Set<string>()): (message: string) => void {
  return (message) => {
    if (!seen.has(message)) onWarning(message);
    seen.add(message);
  };
}

/** It rejects only if it is stopped, or if the job cannot be done at all. A failure leaves no drafts. */
export async function driveTask<Result>(
  runner: Runner,
  job: CheckedJob,
  task: Task,
  store: TaskStore<Result>,
  { signal, onWarning, onProgress, onCamera }: TaskRunHooks,
): Promise<Driven<Result>> {
  const warnings = new Set<string>();
  const warn = onceEach(onWarning, warnings);
  const drafts: string[] = [];
  const refusal = new AbortController();
  const stop = AbortSignal.any([signal, refusal.signal]);
  const refuse = (error: unknown): void => refusal.abort(error);
  let total = 0;

  async function receive(event: TaskEvent): Promise<void> {
    switch (event.type) {
      case "warning":
        return warn(event.message);
      case "loaded":
        await store.begin(event.shot, warn);
        total = lengthOf(framesOf(task, event.shot.frames));
        return onProgress(0, total);
      case "camera":
        return onCamera?.(event.towards);
      case "files":
        return await store.add(event.files);
      case "records":
        return await store.note(event);
      case "frame":
        return onProgress(event.done, total);
    }
  }

  // The runner goes on while the store deals with its events.
  let received = Promise.resolve();
  function onEvent(event: TaskEvent): void {
    if (event.type === "files") drafts.push(...event.files.flatMap(({ draft }) => draft ?? []));
    received = received.then(() => stop.aborted ? undefined : receive(event)).catch(refuse);
  }

  try {
    const { shot, error } = await runner.run(job, task, { owner: store.owner }, { signal: stop, onEvent });
    await received;
    stop.throwIfAborted();
    if (error) return { error, warnings: [...warnings] };
    const result = await Promise.try(() => store.finish(shot, [...warnings])).catch(refuse);
    refusal.signal.throwIfAborted();
    drafts.length = 0;
    return { result: result as Result, warnings: [...warnings] };
  } catch (error) {
    signal.throwIfAborted();
    if (!(refusal.signal.reason instanceof BacklotError)) throw error;
    return { error: refusal.signal.reason, warnings: [...warnings] };
  } finally {
    await received;
    for (const draft of drafts) await discard(draft);
  }
}
