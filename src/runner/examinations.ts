// What can be found out about a task with no device. It runs on the examiner's Worker.
import { about, type ErrorRecord, toRecord } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import { quote } from "../base/names.ts";
import { DevicelessLoader } from "../info/deviceless.ts";
import type { Info } from "../info/info.ts";
import { summarize } from "../info/summary.ts";
import { catalogOf } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import { outputFormatsOf } from "../plugin/writers.ts";
import { checkLook } from "../shot/direction.ts";
import { loadInput, loadOptionsOf } from "../shot/input.ts";
import { prepareLook } from "../shot/look.ts";
import { setUpShot } from "../shot/shot.ts";
import { runOf } from "../shot/timeline.ts";
import type { FoundFiles } from "./remote/copies.ts";

export async function describe(job: CheckedJob, task: Task): Promise<Info> {
  const loader = await DevicelessLoader.open(await catalogOf(job));
  const warnings: string[] = [];
  const onWarning = (warning: string): void => {
    warnings.push(warning);
  };
  const contents = await loader.read(task.input, { ...await loadOptionsOf({ job, task }), onWarning });
  const { description } = contents.model;
  try {
    if (description) checkLook(description, await catalogOf(job));
  } catch (error) {
    throw about(quote(contents.model.name), error, "INVALID_INPUT");
  }
  return { ...await summarize(contents, loader.decoders), warnings };
}

/** A read that fails gives what a local run would have said until then. */
export type ModelReading = { found: FoundFiles; mentioned: string[] } | { error: ErrorRecord; warnings: string[] };

/** The files that a model is read from, for a service that is to draw it. Reading it is the only way to know them. */
export async function modelFiles(job: CheckedJob, task: Task): Promise<ModelReading> {
  const loader = await DevicelessLoader.open(await catalogOf(job), { isClient: true });
  const warnings: string[] = [];
  try {
    using model = await loadInput({ loader, job, task, onWarning: (warning) => warnings.push(warning) });
    return { found: { files: model.files, homes: loader.homes }, mentioned: [...model.mentionedFiles] };
  } catch (error) {
    return { error: toRecord(error), warnings };
  }
}

/** The same of what a job's options name. */
export async function lookFiles(job: CheckedJob): Promise<FoundFiles> {
  const catalog = await catalogOf(job);
  const loader = await DevicelessLoader.open(catalog, { isClient: true });
  using look = await prepareLook(job, catalog, loader);
  return { files: look.sources, homes: loader.homes };
}

/** How wide, high and deep the subject of a task's shot is, as the job has it stand, move and look. */
export async function measure(job: CheckedJob, task: Task): Promise<Vec3> {
  const catalog = await catalogOf(job);
  const loader = await DevicelessLoader.open(catalog);
  const context = { loader, job, task, onWarning() {} };
  const formats = { inputs: [], outputs: outputFormatsOf(catalog.plugins), passes: catalog.outputs };
  using look = await prepareLook(job, catalog, loader);
  using model = await loadInput(context);
  using ready = await setUpShot(context, model, look, runOf(formats, job, task));
  const { size, isEmpty } = ready.shot.bounds();
  return isEmpty ? [0, 0, 0] : size;
}
