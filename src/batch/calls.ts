// What the library's `render` and `info` take and give, whichever runtime calls them. Node loads this file too.
import { checkKeys } from "../base/names.ts";
import type { ModelBytes } from "../data/asset.ts";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { type Bytes, isInMemory, isPacked, isPlainObject, modelOf } from "../data/bytes.ts";
import type { SceneDescription } from "../data/scene_description.ts";
import type { Job } from "../job/job.ts";
import type { BytesResult, JobHooks, JobResult } from "./results.ts";

/** The fields of a job that names plugins may be theirs too. */
export type WithPlugins<Fields> = Fields | Fields & Required<Pick<Job, "plugin">> & Record<string, unknown>;

/** A job as `render` takes it. */
export type JobFields = WithPlugins<
  & Partial<Omit<Job, "input">>
  & ({ input: Job["input"] | Bytes | SceneDescription } | { input?: undefined; job: string })
>;

/** The fields of a job that bear on reading a model, and a way to stop. */
export type InfoOptions = WithPlugins<
  & Pick<Job, "scene" | "entry" | "root" | "missingTextures" | "limit" | "timeout" | "memory" | "plugin" | "without">
  & Pick<Job, "remote">
  & Pick<JobHooks, "signal">
>;

/** A call as plain data. */
export interface Call {
  fields: Record<string, unknown>;
  model?: ModelBytes;
}

/** Turns all that some fields hold in memory into files. A scene's paths are relative to `folder`. */
async function withFiles(value: unknown, folder: string, depth = 0): Promise<unknown> {
  if (depth > 0 && isInMemory(value)) return isPacked(value) ? value : await modelOf(value, folder);
  if (value instanceof URL && value.protocol === "file:") return fileURLToPath(value);
  if (depth > 4) return value;
  if (Array.isArray(value)) return await Promise.all(value.map((item) => withFiles(item, folder, depth + 1)));
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).map(async ([key, field]) => [key, await withFiles(field, folder, depth + 1)]);
  return Object.fromEntries(await Promise.all(entries));
}

export async function callOf({ plugin, ...given }: Record<string, unknown>): Promise<Call> {
  const fields: Record<string, unknown> = { ...await withFiles(given, process.cwd()) as object, plugin };
  return isInMemory(given.input)
    ? { fields: { ...fields, input: "-" }, model: fields.input as ModelBytes }
    : { fields };
}

export function checkHooks(hooks: JobHooks): void {
  checkKeys("`render`", hooks, ["onStart", "onProgress", "onResult", "onWarning", "signal"]);
}

/** Throws the first failure, and gathers the files that came in memory. */
export function settle(result: JobResult): JobResult | BytesResult {
  const failure = result.results.find(({ error }) => error);
  if (failure) throw failure.error;
  const files = result.results.flatMap(({ files }) => files ?? []);
  return files.length > 0 ? { ...result, files, bytes: files[0].bytes } : result;
}
