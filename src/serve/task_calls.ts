// Does one task of a client's job, in a renderer's process. Nothing in it may lead to this machine's files.
import { z } from "zod";
import { checkArgument, refuse } from "../base/errors.ts";
import { validate } from "../base/validate.ts";
import type { ModelBytes } from "../data/asset.ts";
import { isFileInMemory, isPlainObject } from "../data/bytes.ts";
import { statedFrames } from "../data/frames.ts";
import { checkLimit } from "../data/limits.ts";
import { catalogOf } from "../job/catalog.ts";
import { checkFields } from "../job/check_fields.ts";
import { checkJob, STREAM } from "../job/job.ts";
import { checkAvailable } from "../job/left_out.ts";
import { openOptions } from "../job/open_options.ts";
import { mapPaths } from "../job/paths.ts";
import { framesOf, lengthOf } from "../job/task.ts";
import type { Outcome, Runner, TaskHooks } from "../runner/runner.ts";
import type { OwnFields } from "./errand.ts";
import { lowered, type ReceivedCall, refuseMethod } from "./received_call.ts";
import { checkSize } from "./respond.ts";
import { forClient, type Told } from "./streams.ts";

const NO_FOLDER = "/dev/null";

const bytes = z.instanceof(Uint8Array);
const files = z.record(z.string(), bytes);
const index = z.int().nonnegative();

/** It always gets a `disk`, so that its `folder` and `links` lead nowhere else. */
const fileSchema = z.object({
  name: z.string(),
  bytes,
  files: files.optional(),
  folder: z.string().optional(),
  links: z.record(z.string(), z.string()).optional(),
  disk: files.default({}),
});

const callSchema = z.object({
  fields: z.record(z.string(), z.unknown()),
  output: z.string().startsWith("/").optional(),
  task: z.object({
    input: fileSchema,
    name: z.string(),
    ext: z.string(),
    seed: z.int().optional(),
    range: z.tuple([index, index]).optional(),
    share: z.tuple([index, index.positive()]).optional(),
    set: z.object({ id: z.uuid(), resolution: z.number().positive() }).optional(),
  }).optional(),
});

/** A URL in a scene that an option holds would be a link to this machine's disk. */
function confined(value: unknown): unknown {
  if (isFileInMemory(value)) return validate(fileSchema, value, "INVALID_ARGUMENT") satisfies ModelBytes;
  if (Array.isArray(value)) return value.map(confined);
  checkArgument(!(value instanceof URL), "an option of a remote job cannot hold a URL");
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, confined(field)]));
}

export async function doTaskCall(
  call: ReceivedCall,
  own: OwnFields,
  runner: Runner,
  { signal, onEvent }: TaskHooks<Told>,
): Promise<unknown> {
  const { fields: given, output, task } = validate(callSchema, call, "INVALID_ARGUMENT");
  const catalog = await catalogOf(own);
  const { shots: _, ...open } = openOptions(catalog.options);
  checkAvailable(given, catalog.unavailable);
  const fields = checkFields(confined(given) as typeof given, open);
  mapPaths(fields, open, (_path, _type, name) => refuse(`\`${name}\` must come with its file, and not name one`));
  const limit = lowered(own.limit, call.limit);
  // Checking a job looks whether its output is a folder, which below a file it never is.
  const checked = checkJob(
    { ...fields, ...own, limit, input: STREAM, output: output ? NO_FOLDER + output : STREAM },
    catalog,
  );
  const job = { ...checked, output: output ?? STREAM };
  if (call.method === "open") return await runner.open(job);

  checkArgument(task, "the call has no task");
  if (call.method === "describe" || call.method === "measure") return await runner[call.method](job, task, { signal });
  checkSize(job);
  checkLimit(limit, "frames", Math.max(0, lengthOf(framesOf(task, statedFrames(job.frameLayout) ?? 1))));
  const hooks: TaskHooks = { signal, onEvent: (value) => onEvent?.({ event: "task", value }) };
  const told = ({ shot, error }: Outcome): Outcome => error ? { error: forClient(error) } : { shot };
  if (call.method === "inspect") return told(await runner.inspect(job, task, hooks));
  return call.method === "run" ? told(await runner.run(job, task, {}, hooks)) : refuseMethod(call.method);
}
