import { checkOutputs } from "../batch/clashes.ts";
import { findInputs } from "../batch/inputs.ts";
import { OutputFolder } from "../batch/output_folder.ts";
import { planShots, tasksByShot } from "../batch/plan.ts";
import type { InputResult } from "../batch/results.ts";
import { type Catalog, catalogOf } from "../job/catalog.ts";
import { type CheckedJob, checkShots } from "../job/job.ts";
import { mapPaths } from "../job/paths.ts";
import { splitIntoShots } from "../job/shots.ts";
import type { Options } from "../plugin/options.ts";
import { outputFormatsOf } from "../plugin/writers.ts";
import type { Formats } from "../renderer/formats.ts";
import { MOST_ATTEMPTS } from "../runner/retries.ts";
import { startRunner } from "../runner/start.ts";
import { Registry } from "../stages/loader/registry.ts";
import type { Connection } from "./connection.ts";
import { checkFarmFields, type Order, ORDER_VERSION } from "./entries.ts";
import type { SharedFolder } from "./shared_folder.ts";

export const RETRIES = { attempts: MOST_ATTEMPTS, backoff: { type: "exponential", delay: 1000 } };
const GIVEN = Symbol("the fields as they are queued");
/** How long a result stays for `status` to show. */
const KEPT = { age: 7 * 24 * 60 * 60 };

/** What a worker tells submitters of its plugins, so that they need none of them. */
export type Listing = Formats & { options: Options };

export interface Submission {
  id: string;
  /** Those of its orders. */
  orders: string[];
  /** What lay in its folders and could not be queued. */
  others: InputResult[];
}

/** The built-in plugins, with what those of the worker that started last add. It takes no device. */
export async function farmAbilities(
  { redis, formatsKey }: Connection,
): Promise<{ catalog: Catalog; formats: Formats }> {
  const builtIn = await catalogOf();
  const listed: Partial<Listing> = JSON.parse(await redis.get(formatsKey) ?? "{}");
  const outputs = { ...listed.outputs, ...outputFormatsOf(builtIn.plugins) };
  const inputs = [...new Set([...Registry.of(builtIn.plugins).extensions, ...listed.inputs ?? []])];
  return {
    catalog: { ...builtIn, options: { ...listed.options, ...builtIn.options } },
    formats: { inputs, outputs, passes: { ...listed.passes, ...builtIn.outputs } },
  };
}

/** Queues an order for each shot of each input, or none if the job is at fault. `fields` are as the user gave them. */
export async function submit(
  connection: Connection,
  shared: SharedFolder,
  fields: Record<string, unknown>,
  { catalog, formats }: Awaited<ReturnType<typeof farmAbilities>>,
  chunk: number,
): Promise<Submission> {
  checkFarmFields(fields, catalog.options);
  const shots = checkShots(fields, catalog);
  const split = splitIntoShots(mapPaths(fields, catalog.options, (path) => shared.nameOf(path)), catalog.options);
  for (const queued of split) shared.locateJob({ ...queued, input: undefined }, catalog.options);
  const found = findInputs(shots[0], formats, catalog);
  await using runner = await startRunner(shots[0]);
  const plan = await planShots(shots.map((shot, index) => ({ ...shot, [GIVEN]: split[index] })), found, found, runner);
  checkOutputs(tasksByShot(plan), catalog, formats);
  for (const [job, tasks] of tasksByShot(plan)) await new OutputFolder(job, catalog, tasks).checkAll();

  const id = crypto.randomUUID().slice(-12);
  const orders = [...plan].flatMap(([{ input, found, seed, name, ext }, shots]) =>
    shots.map((shot): Order => {
      const { variant, frameBox, [GIVEN]: queued } = shot as CheckedJob & { [GIVEN]: Record<string, unknown> };
      const own = {
        input: shared.nameOf(input),
        seed: seed ?? queued.seed,
        // A worker has one input, and could not tell how a dataset was to be laid out in a folder.
        ...shot.dataset && { output: shared.nameOf(shot.output), passName: shot.passName },
      };
      const job = { ...queued, ...own, variant, frameBox, sameScale: undefined };
      return { version: ORDER_VERSION, submission: id, job, name, ext, found, chunk };
    })
  );
  const entries = orders.map((data, index) => (
    { name: "order", data, opts: { ...RETRIES, jobId: `${id}-${index}`, removeOnComplete: KEPT, removeOnFail: KEPT } }
  ));
  await connection.add(entries);
  return { id, orders: entries.map(({ opts }) => opts.jobId), others: found.flatMap(({ result }) => result ?? []) };
}
