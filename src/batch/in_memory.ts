// Takes one task from its runner to bytes, for a job that writes no files.
import { relative } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { withSlashes } from "../base/files.ts";
import { checkChoice, quote } from "../base/names.ts";
import { hasViews } from "../data/frames.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf, withDatasets } from "../job/datasets.ts";
import { type CheckedJob, isBatch } from "../job/job.ts";
import { labelsOf, wantsEveryVariant } from "../job/shots.ts";
import { framesOf, OutputNames, templateOf } from "../job/task.ts";
import { checkNames, type Formats, isVideo } from "../renderer/formats.ts";
import { PathTemplate } from "../base/template.ts";
import type { Runner } from "../runner/runner.ts";
import { datasetBytes } from "./dataset_files.ts";
import { driveTask, type TaskRunHooks, type TaskStore } from "./drive.ts";
import { type FileTask, forRunner } from "./inputs.ts";
import type { Plan } from "./plan.ts";
import type { InputResult, OutputFile } from "./results.ts";

const belowRoot = (path: string): string => withSlashes(relative("/", path));

/** The shots with outputs that name their files, below a root that stands for memory. */
export function namingFiles(shots: CheckedJob[], formats: Formats, catalog: Catalog): CheckedJob[] {
  const varies = (key: string): boolean =>
    new Set(shots.map((shot) => labelsOf(shot)[key])).size > 1 || (key === "variant" && shots.some(wantsEveryVariant));
  const labels = Object.keys(labelsOf(shots[0])).filter(varies).map((key) => `{${key}}`);
  const taken = new Set<string>();
  return shots.map((job, index) => {
    const { format = "png", pass, frames = 1, range, frameLayout } = job;
    const areSeparate = frameLayout.cameras === "several" || hasViews(frameLayout);
    checkChoice("a format", format, Object.keys(formats.outputs).map((extension) => extension.slice(1)));
    if (job.dataset?.length) return withDatasets(job, catalog, ["", ...labels].join("/") || "/", isBatch(job));
    // Where a format can hold a run or a still, a turn is one file, and separate views are several.
    const isOneFile = isVideo(formats.outputs[`.${format}`], !areSeparate);
    const numbered = !isOneFile && (frames > 1 || areSeparate || frameLayout.cameras === "moving" || range);
    const name = (...more: unknown[]): string =>
      ["/{name}", ...labels, ...more, numbered && "{frame}", pass.length > 1 && "{pass}", format].filter(Boolean).join(
        ".",
      );
    const own = templateOf({ ...job, output: name() }).fill(labelsOf(job));
    const output = taken.has(own) ? name(`shot${index}`) : name();
    taken.add(own);
    checkNames(formats, (frame, pass) => new PathTemplate(output).fill({ frame, pass }), pass, [0, 1], 1);
    return { ...job, output };
  });
}

/** An archive, or a client's table of files, would keep only one of each name. */
export function checkDistinct(plan: Plan): void {
  const taken = new Set<string>();
  for (const [task, shots] of plan) {
    for (const name of shots.flatMap((shot) => new OutputNames(shot, task, []).pictures(0))) {
      checkArgument(!taken.has(name), `two files would be called ${quote(belowRoot(name))}. Render them apart.`);
      taken.add(name);
    }
  }
}

/** `spend` throws once there are too many bytes. */
function memoryStore(
  job: CheckedJob,
  catalog: Catalog,
  task: FileTask,
  spend: (bytes: number) => void,
): TaskStore<OutputFile[]> {
  const datasets = datasetsOf(job, catalog);
  let files: OutputFile[] = [];
  /** For each dataset, its head and then its records. */
  let logs: string[][] = [];
  return {
    begin() {
      for (const { bytes } of files) spend(-bytes.length);
      files = [];
    },
    add(finished) {
      for (const { name, bytes } of finished) {
        files.push({ name: belowRoot(name), bytes: bytes as OutputFile["bytes"] });
        spend(bytes!.length);
      }
    },
    note({ heads, lines }) {
      if (heads) logs = heads.map((head) => [head]);
      for (const [index, line] of lines.entries()) {
        spend(line.length);
        logs[index].push(line);
      }
    },
    async finish({ frames }) {
      for (const [index, lines] of logs.entries()) {
        const place = new OutputNames(job, task, []).placeOf(datasets[index], framesOf(task, frames), frames);
        for (const { name, bytes } of await datasetBytes(datasets[index], lines, place, spend)) {
          files.push({ name: belowRoot(name), bytes });
        }
      }
      return files;
    },
  };
}

/** `job` has been through `namingFiles`. */
export async function runInMemory(
  runner: Runner,
  job: CheckedJob,
  catalog: Catalog,
  task: FileTask,
  spend: (bytes: number) => void,
  hooks: TaskRunHooks,
): Promise<InputResult> {
  const store = memoryStore(job, catalog, task, spend);
  const { result: files = [], warnings, error } = await driveTask(runner, job, forRunner(task), store, hooks);
  return { input: task.model?.name ?? task.input, outputs: [], files, warnings, error };
}
