// Jobs on one warm renderer.
import { relative } from "node:path";
import { callOf, settle } from "../../src/batch/calls.ts";
import { runJob } from "../../src/batch/run.ts";
import { checkShots, readJob } from "../../src/job/job.ts";
import { LocalRunner } from "../../src/runner/local.ts";
import { tempFolder } from "../support/mod.ts";

const runner = new LocalRunner();

export const scene = (objects, more) => ({ backlot: "scene", objects, ...more });

/** As `render` does it. */
export async function run(job) {
  const { fields: given, model } = await callOf(job);
  const { fields, catalog } = await readJob(given);
  return settle(await runJob(checkShots(fields, catalog), { onWarning() {} }, { model, runner }));
}

/** Runs a job into a folder. Gives each file's bytes by its path there, and the parsed frames.json as `metadata`. */
export async function filesOf(job, output = "{pass}/{frame}.npy") {
  using folder = tempFolder();
  const { results: [{ outputs, warnings }] } = await run({ ...job, output: `${folder.path()}/${output}` });
  const files = Object.fromEntries(outputs.map((path) => [relative(folder.path(), path), Deno.readFileSync(path)]));
  const metadata = outputs.find((path) => /\.frames\b.*\.json$/.test(path));
  return { ...files, warnings, metadata: metadata && JSON.parse(Deno.readTextFileSync(metadata)) };
}
