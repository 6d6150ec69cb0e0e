import { checkArgument } from "../base/errors.ts";
import type { Bytes } from "../data/bytes.ts";
import type { Info } from "../info/info.ts";
import { type CheckedJob, checkJob, pluginsOf, STREAM } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import type { SupervisedRunner } from "../runner/supervised.ts";
import { type Call, callOf, type InfoOptions } from "./calls.ts";

/** The job of reading some inputs. Whatever is missing from them is told, and not refused. */
export async function infoJob(fields: Call["fields"]): Promise<CheckedJob> {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return checkJob({ missingTextures: "skip", ...Object.fromEntries(given), output: STREAM }, await pluginsOf(fields));
}

/** Only a process of its own can be held to a limit on time or memory. */
export async function describeTask(
  job: CheckedJob,
  task: Task,
  signal?: AbortSignal,
  lent?: SupervisedRunner,
): Promise<Info> {
  if (lent) return await lent.describe(job, task, { signal });
  if (job.timeout === undefined && job.memory === undefined) {
    return await (await import("../runner/describe.ts")).describe(job, task, signal);
  }
  await using runner = new (await import("../runner/supervised.ts")).SupervisedRunner();
  return await runner.describe(job, task, { signal });
}

export async function describeCall(
  { fields, model }: Call,
  signal?: AbortSignal,
  lent?: SupervisedRunner,
): Promise<Info> {
  checkArgument(typeof fields.input === "string", "`info` takes one path, or bytes");
  return await describeTask(await infoJob(fields), { input: model ?? fields.input, name: "", ext: "" }, signal, lent);
}

/**
 * Tells what a model holds, without drawing it and with no device.
 *
 * ```ts
 * const { triangles, bounds, variants } = await info("chair.glb");
 * ```
 */
export async function info(input: string | Bytes, options: InfoOptions = {}): Promise<Info> {
  const { signal, ...fields } = options;
  return await describeCall(await callOf({ ...fields, input }), signal);
}
