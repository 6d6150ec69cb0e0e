// Takes one input through all its shots, which share one load of it, to one result.
import { DEFAULT_SIZE } from "../data/view.ts";
import type { CheckedJob } from "../job/job.ts";
import { onceEach, OVERLAP, type TaskRunHooks } from "./drive.ts";
import type { FileTask } from "./inputs.ts";
import type { InputResult } from "./results.ts";

export type ShotRunner = (job: CheckedJob, task: FileTask, hooks: TaskRunHooks) => Promise<InputResult>;

/** No shot begins once one has failed, since a model that crashes or hangs would do so for each. */
export async function runSet(
  shots: CheckedJob[],
  task: FileTask,
  run: ShotRunner,
  hooks: TaskRunHooks,
): Promise<InputResult> {
  if (shots.length === 1) return await run(shots[0], task, hooks);
  const set = { id: crypto.randomUUID(), resolution: Math.max(...shots.flatMap(({ size = DEFAULT_SIZE }) => size)) };
  const results: InputResult[] = [];
  const warn = onceEach(hooks.onWarning);
  const progress = shots.map(() => ({ done: 0, total: 1 }));
  const sum = (key: "done" | "total"): number => progress.reduce((sum, shot) => sum + shot[key], 0);
  const queue = shots.entries();
  let failed = false;

  async function work(): Promise<void> {
    for (const [index, shot] of queue) {
      if (failed) return;
      results[index] = await run(shot, { ...task, set }, {
        signal: hooks.signal,
        onWarning: warn,
        onProgress(done, total) {
          progress[index] = { done, total };
          hooks.onProgress(sum("done"), sum("total"));
        },
      }).catch((error) => {
        failed = true;
        return Promise.reject(error);
      });
      failed ||= results[index].error !== undefined;
    }
  }

  const working = Array.from({ length: OVERLAP }, work);
  await Promise.allSettled(working);
  await Promise.all(working);
  return {
    input: results[0].input,
    outputs: results.flatMap(({ outputs }) => outputs),
    ...results[0].files && { files: results.flatMap(({ files }) => files!) },
    warnings: [...new Set(results.flatMap(({ warnings }) => warnings))],
    ...results.every(({ skipped }) => skipped) && { skipped: true },
    error: results.find(({ error }) => error)?.error,
  };
}
