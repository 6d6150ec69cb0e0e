// Loads a task's input as its job asks.
import { DEFAULT_SIZE } from "../data/view.ts";
import { type Catalog, catalogOf } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import type { CheckedJob } from "../job/job.ts";
import { OutputNames, type Task } from "../job/task.ts";
import type { LoadOptions } from "../renderer/load.ts";
import type { Model } from "../scene/model.ts";
import type { Scene } from "../scene/scene.ts";
import type { Loader } from "./look.ts";

export interface ShotContext extends Required<Pick<LoadOptions, "onWarning">>, Pick<LoadOptions, "signal"> {
  loader: Loader;
  job: CheckedJob;
  task: Task;
  /** One to set up again, so that the device keeps its copy. It may be left empty. */
  scene?: Scene;
}

/** Whether a job gives coordinates, or writes them. */
export function dealsInCoordinates(job: CheckedJob, catalog: Catalog): boolean {
  const writesCoordinates = datasetsOf(job, catalog).length > 0 ||
    job.pass.some((pass) => catalog.outputs[pass]?.kind !== "color");
  return job.frameLayout.coordinates || writesCoordinates;
}

export async function loadOptionsOf({ job, task }: Pick<ShotContext, "job" | "task">): Promise<LoadOptions> {
  const { root, scene, missingTextures, limit: limits } = job;
  const catalog = await catalogOf(job);
  const added = catalog.features.map((feature) => feature.loadOptions?.(job));
  const resolution = task.set?.resolution ?? Math.max(...job.size ?? DEFAULT_SIZE);
  const keepAxes = job.up !== undefined;
  const guessUp = !keepAxes && !dealsInCoordinates(job, catalog);
  return Object.assign({ resolution, keepAxes, guessUp, scene, missingTextures }, ...added, {
    root,
    followLink: !task.found,
    limits,
  });
}

/** Its textures go on decoding while the shot is set up. */
export async function loadInput(context: ShotContext, textureSides?: LoadOptions["textureSides"]): Promise<Model> {
  const { loader, job, task, signal, onWarning } = context;
  return await loader.load(task.input, {
    ...await loadOptionsOf(context),
    outputs: new OutputNames(job, task, []).pictures(0),
    signal,
    onWarning,
    textureSides,
    stream: true,
  });
}
