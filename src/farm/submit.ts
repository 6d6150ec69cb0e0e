import { DEFAULT_PLUGINS } from "../../plugins/defaults.ts";
import { extensionList, importPlugins } from "../plugin/define.ts";
import type { Formats } from "../renderer/renderer.ts";
import { Registry } from "../stages/loader/registry.ts";
import type { Job } from "../job/job.ts";
import { mapPaths } from "../job/job_file.ts";
import { checkSources } from "../batch/sources.ts";
import { Supervisor } from "../runner/supervised.ts";
import { listTasks } from "../job/tasks.ts";
import type { Connection } from "./connection.ts";
import { type Order, ORDER_VERSION } from "./entries.ts";
import type { SharedFolder } from "./shared_folder.ts";

export const RETRIES = { attempts: 3, backoff: { type: "exponential", delay: 1000 } };
/** How long a result stays for `status` to show. */
const KEPT = { age: 7 * 24 * 60 * 60 };

/** The built-in formats and those of the worker that started last. It takes no device, which a submitter may lack. */
export async function farmFormats({ redis, formatsKey }: Connection): Promise<Formats> {
  const plugins = await importPlugins(DEFAULT_PLUGINS);
  const listed: Partial<Formats> = JSON.parse(await redis.get(formatsKey) ?? "{}");
  const outputs = { ...listed.outputs };
  for (const plugin of plugins) {
    plugin.output?.({
      format: (extensions, format) => extensionList(extensions).forEach((extension) => outputs[extension] = format),
    });
  }
  return { inputs: [...new Set([...new Registry(plugins).formats.keys(), ...listed.inputs ?? []])], outputs };
}

/** Queues an order for each input, or none if the job is at fault. Gives the ids of the submission and its orders. */
export async function submit(
  connection: Connection,
  shared: SharedFolder,
  job: Job,
  chunk: number,
): Promise<{ submission: string; ids: string[] }> {
  const queued = mapPaths(job, (path) => shared.nameOf(path));
  shared.locateJob({ ...queued, input: [] });
  const submission = crypto.randomUUID().slice(-12);
  const tasks = listTasks(job, await farmFormats(connection));
  if (tasks.length > 1) {
    // It starts a renderer only if some output exists already where a model could read it.
    await using surveyor = new Supervisor(() => {});
    await checkSources(surveyor, job, tasks);
  }
  const entries = tasks.map(({ input, folder, name, ext }, index) => {
    const root = queued.root ?? (folder && shared.nameOf(folder));
    const data: Order = {
      version: ORDER_VERSION,
      submission,
      job: { ...queued, input: shared.nameOf(input), root },
      name,
      ext,
      chunk,
    };
    const opts = { ...RETRIES, jobId: `${submission}-${index}`, removeOnComplete: KEPT, removeOnFail: KEPT };
    return { name: "order", data, opts };
  });
  await connection.add(entries);
  return { submission, ids: entries.map(({ opts }) => opts.jobId) };
}
