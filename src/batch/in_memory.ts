// Takes one task from its runner to bytes, for a job that writes no files.
import { checkArgument } from "../base/errors.ts";
import { checkChoice, quote } from "../base/names.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf, withDatasets } from "../job/datasets.ts";
import { type CheckedJob, isBatch } from "../job/job.ts";
import { labelsOf, wantsEveryVariant } from "../job/shots.ts";
import { framesOf, lengthOf, OutputNames } from "../job/task.ts";
import { checkNames, type Formats, isVideo } from "../renderer/formats.ts";
import { PathTemplate } from "../base/template.ts";
import type { Runner, TaskEvent } from "../runner/runner.ts";
import { datasetBytes } from "./dataset_files.ts";
import { type FileTask, forRunner } from "./inputs.ts";
import type { Plan } from "./plan.ts";
import type { InputResult, OutputFile } from "./results.ts";
import { collectWarnings, type TaskRunHooks } from "./task_run.ts";

/** The shots with outputs that name their files, below a root that stands for memory. */
export function namingFiles(shots: CheckedJob[], formats: Formats, catalog: Catalog): CheckedJob[] {
  const varies = (key: "variant" | "angle" | "size"): boolean =>
    new Set(shots.map((shot) => labelsOf(shot)[key])).size > 1 || (key === "variant" && shots.some(wantsEveryVariant));
  const labels = (["variant", "angle", "size"] as const).filter(varies).map((key) => `{${key}}`);
  const taken = new Set<string>();
  return shots.map((job, index) => {
    const { format = "png", pass, frames = 1, views, cameras, turntable, range } = job;
    checkChoice("a format", format, Object.keys(formats.outputs).map((extension) => extension.slice(1)));
    if (job.dataset?.length) return withDatasets(job, catalog, ["", ...labels].join("/") || "/", isBatch(job));
    // Where a format can hold a run or a still, a turn is one file, and separate views are several.
    const isOneFile = isVideo(formats.outputs[`.${format}`], !views && !cameras);
    const numbered = !isOneFile && (frames > 1 || views || cameras || turntable || range);
    const name = (...more: unknown[]): string =>
      ["/{name}", ...labels, ...more, numbered && "{frame}", pass.length > 1 && "{pass}", format].filter(Boolean).join(
        ".",
      );
    const own = new PathTemplate(name()).fill(labelsOf(job));
    const output = taken.has(own) ? name(`shot${index}`) : name();
    taken.add(own);
    checkNames(formats, (frame, pass) => new PathTemplate(output).fill({ frame, pass }), pass, 0, 1);
    return { ...job, output };
  });
}

/** An archive, or a client's table of files, would keep only one of each name. */
export function checkDistinct(plan: Plan): void {
  const taken = new Set<string>();
  for (const [task, shots] of plan) {
    for (const name of shots.flatMap((shot) => new OutputNames(shot, task, []).pictures(0))) {
      checkArgument(!taken.has(name), `two files would be called ${quote(name.slice(1))}. Render them apart.`);
      taken.add(name);
    }
  }
}

/** `job` has been through `namingFiles`. `spend` throws once there are too many bytes. */
export async function runInMemory(
  runner: Runner,
  job: CheckedJob,
  catalog: Catalog,
  task: FileTask,
  spend: (bytes: number) => void,
  { signal, onWarning, onProgress }: TaskRunHooks,
): Promise<InputResult> {
  const [{ warnings, warn }, datasets] = [collectWarnings(onWarning), datasetsOf(job, catalog)];
  const refusal = new AbortController();
  let [files, total]: [OutputFile[], number] = [[], 0];
  let records: string[][] = [];

  function onEvent(event: TaskEvent): void {
    if (event.type === "warning") warn(event.message);
    else if (event.type === "loaded") {
      for (const { bytes } of files) spend(-bytes.length);
      [files, total] = [[], lengthOf(framesOf(task, event.shot.frames))];
      onProgress(0, total);
    } else if (event.type === "files") {
      for (const { name, bytes } of event.files) {
        files.push({ name: name.slice(1), bytes: bytes as OutputFile["bytes"] });
        spend(bytes!.length);
      }
    } else if (event.type === "records") {
      const { heads, lines } = event;
      if (heads) records = heads.map((head) => [head]);
      lines.forEach((line, index) => (spend(line.length), records[index].push(line)));
    } else onProgress(event.done, total);
  }

  const { shot, error } = await runner.run(job, forRunner(task), {}, {
    signal: AbortSignal.any([signal, refusal.signal]),
    onEvent: (event) => void Promise.try(onEvent, event).catch((error) => refusal.abort(error)),
  });
  refusal.signal.throwIfAborted();
  for (const [index, lines] of shot ? records.entries() : []) {
    const place = new OutputNames(job, task, []).placeOf(datasets[index], framesOf(task, shot!.frames), shot!.frames);
    for (const { name, bytes } of await datasetBytes(datasets[index], lines, place, spend)) {
      files.push({ name: name.slice(1), bytes });
    }
  }
  const input = task.model?.name ?? task.input;
  return { input, outputs: [], files: error ? [] : files, warnings: [...warnings], error };
}
