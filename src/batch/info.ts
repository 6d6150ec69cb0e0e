import { checkArgument } from "../base/errors.ts";
import { withRemote } from "../base/system.ts";
import type { Bytes } from "../data/bytes.ts";
import type { SceneDescription } from "../data/scene_description.ts";
import type { Info } from "../info/info.ts";
import { type CheckedJob, checkJob, pluginsOf, STREAM } from "../job/job.ts";
import { startRunner } from "../runner/start.ts";
import type { Runner } from "../runner/runner.ts";
import { type Call, callOf, type InfoOptions } from "./calls.ts";

/** The job of reading some inputs. Whatever is missing from them is told, and not refused. */
export async function infoJob(fields: Call["fields"]): Promise<CheckedJob> {
  const given = Object.entries(withRemote(fields)).filter(([, value]) => value !== undefined);
  return checkJob({ missingTextures: "skip", ...Object.fromEntries(given), output: STREAM }, await pluginsOf(fields));
}

export async function describeCall({ fields, model }: Call, signal?: AbortSignal, lent?: Runner): Promise<Info> {
  checkArgument(typeof fields.input === "string", "`info` takes one path, or bytes");
  const job = await infoJob(fields);
  await using own = lent ? undefined : await startRunner(job);
  return await (lent ?? own!).describe(job, { input: model ?? fields.input, name: "", ext: "" }, { signal });
}

/**
 * Tells what a model holds, without drawing it and with no device.
 *
 * ```ts
 * const { triangles, bounds, variants } = await info("chair.glb");
 * ```
 */
export async function info(input: string | Bytes | SceneDescription, options: InfoOptions = {}): Promise<Info> {
  const { signal, ...fields } = options;
  return await describeCall(await callOf({ ...fields, input }), signal);
}
