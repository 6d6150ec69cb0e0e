// Jobs on one warm renderer.
import { callOf, settle } from "../../src/batch/calls.ts";
import { runJob } from "../../src/batch/run.ts";
import { checkShots, readJob } from "../../src/job/job.ts";
import { LocalRunner } from "../../src/runner/local.ts";

const runner = new LocalRunner();

export const scene = (objects, more) => ({ backlot: "scene", objects, ...more });

/** As `render` does it. */
export async function run(job) {
  const { fields: given, model } = await callOf(job);
  const { fields, catalog } = await readJob(given);
  return settle(await runJob(checkShots(fields, catalog), { onWarning() {} }, { model, runner }));
}
