// Takes up a frame sequence from its first missing frame.
import { resolve } from "node:path";
import type { Job } from "../job/job.ts";
import type { Checkpoint, Journal } from "./journal.ts";
import type { Runner, TaskHooks, TaskResult } from "../runner/runner.ts";
import { survey } from "./sources.ts";
import { outputOf, passesOfJob, type Task, wantsMetadata } from "../job/tasks.ts";

const CHECKPOINT_MS = 1000;

/** A video or a file of metadata is made in one go, and where a share begins is known only to the runner. */
function hasCheckpoints(job: Job, task: Task): boolean {
  return job.output.includes("{frame}") && !wantsMetadata(job) && !task.share;
}

/** As `runner.run`, but it notes how far a sequence has come, and under `resume` goes on from there. */
export async function runResumably(
  runner: Runner,
  job: Job,
  task: Task,
  journal: Journal,
  hooks: TaskHooks,
): Promise<TaskResult> {
  if (!hasCheckpoints(job, task)) return await runner.run(job, task, hooks);
  const [first, last] = task.range ?? [0, Number.MAX_SAFE_INTEGER];
  const filesBefore = (next: number): string[] =>
    Array.from({ length: next - first }, (_, index) => first + index)
      .flatMap((frame) => passesOfJob(job).map((pass) => resolve(outputOf(job, task, frame, pass))));

  async function lastSound(): Promise<Checkpoint | undefined> {
    const checkpoint = await journal.checkpoint(task, filesBefore);
    if (!checkpoint) return undefined;
    const { sources, error } = await survey(runner, job, task, hooks.signal);
    return !error && await journal.holds(checkpoint, sources) ? checkpoint : undefined;
  }

  const { next: start, since } = job.resume && await lastSound() || { next: first, since: journal.began };
  let [next, markedAt] = [start, 0];
  // Without a checkpoint, frames are only drawn again.
  const mark = (): Promise<void> => journal.mark(task, { next, since, until: markedAt = Date.now() }).catch(() => {});
  function onProgress(done: number, total: number): void {
    hooks.onProgress?.(done, total);
    next = start + done;
    if (done > 0 && Date.now() - markedAt > CHECKPOINT_MS) mark();
  }
  try {
    const result = await runner.run(job, { ...task, range: [start, last] }, { ...hooks, onProgress });
    return result.error ? result : { ...result, outputs: [...filesBefore(start), ...result.outputs] };
  } finally {
    if (next > start) await mark();
  }
}
