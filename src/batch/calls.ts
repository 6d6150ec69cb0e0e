// What the library's `render` and `info` take and give, whichever runtime calls them. Node loads this file too.
import { checkKeys } from "../base/names.ts";
import type { ModelBytes } from "../data/asset.ts";
import { type Bytes, isBytes, modelOf } from "../data/bytes.ts";
import type { Job } from "../job/job.ts";
import type { BytesResult, JobHooks, JobResult } from "./results.ts";

/** The fields of a job that names plugins may be theirs too. */
export type WithPlugins<Fields> = Fields | Fields & Required<Pick<Job, "plugin">> & Record<string, unknown>;

/** A job as `render` takes it. */
export type JobFields = WithPlugins<
  Partial<Omit<Job, "input">> & ({ input: Job["input"] | Bytes } | { input?: undefined; job: string })
>;

/** The fields of a job that bear on reading a model, and a way to stop. */
export type InfoOptions = WithPlugins<
  & Pick<Job, "scene" | "entry" | "root" | "missingTextures" | "limit" | "timeout" | "memory" | "plugin" | "without">
  & Pick<JobHooks, "signal">
>;

/** A call as plain data. */
export interface Call {
  fields: Record<string, unknown>;
  model?: ModelBytes;
}

export async function callOf({ input, ...fields }: { input?: unknown }): Promise<Call> {
  return isBytes(input)
    ? { fields: { ...fields, input: "-" }, model: await modelOf(input) }
    : { fields: { ...fields, input } };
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
