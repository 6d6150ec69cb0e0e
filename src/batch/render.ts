import { withRemote } from "../base/system.ts";
import { checkShots, readJob } from "../job/job.ts";
import { callOf, checkHooks, type JobFields, settle } from "./calls.ts";
import type { BytesResult, JobHooks, JobResult } from "./results.ts";
import { runJob } from "./run.ts";

/**
 * Renders a job, as `backlot render` does. If an input fails the others are still done, and the call then rejects with
 * the first failure. `job` names a job file, which supplies whatever the call leaves out. A job that
 * names plugins may have their options too. With a `format` and no `output`, nothing is written and bytes come back.
 *
 * ```ts
 * await render({ input: "chair.glb", output: "chair.mp4", turntable: true });
 * const { bytes } = await render({ input: await Deno.readFile("chair.glb"), format: "webp" });
 * ```
 */
export function render(job: JobFields & { format: string; output?: undefined }, hooks?: JobHooks): Promise<BytesResult>;
/** Renders a job into files. */
export function render(job: JobFields, hooks?: JobHooks): Promise<JobResult>;
export async function render(job: JobFields, hooks: JobHooks = {}): Promise<JobResult> {
  checkHooks(hooks);
  const { fields: given, model } = await callOf(job);
  const { fields, catalog } = await readJob(withRemote(given));
  return settle(await runJob(checkShots(fields, catalog), hooks, { model }));
}
