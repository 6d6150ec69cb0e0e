// Refuses, before anything is drawn, a job whose outputs would replace each other or what it reads.
import { extname, join } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { isFolder, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { statedFrames, viewCount } from "../data/frames.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import type { CheckedJob } from "../job/job.ts";
import { labelsOf } from "../job/shots.ts";
import { filesOfJob } from "../job/sources.ts";
import { isNumbered, OutputNames, templateOf, unnamedViews } from "../job/task.ts";
import { checkNames, type Formats } from "../renderer/formats.ts";
import type { FileTask } from "./inputs.ts";

/** A path with each number in it that could be a frame's replaced, in turn, by a stand-in. */
export function asFrames(path: string, standIn: string): { path: string; frame: number }[] {
  return [...path.matchAll(/(?=(\d{4,}))/g)].map(({ index, 1: digits }) => (
    { path: path.slice(0, index) + standIn + path.slice(index + digits.length), frame: Number(digits) }
  ));
}

function checkTemplate(job: CheckedJob, task: FileTask, formats: Formats): void {
  const names = new OutputNames(job, task, []);
  const views = names.takesTurns ? unnamedViews(job) : job.frameLayout.views;
  const frames = statedFrames({ ...job.frameLayout, views }) ?? viewCount(views);
  checkNames(formats, (frame, pass) => names.picture(frame, pass), job.pass, names.takesTurns ? [0] : [0, 1], frames);
}

/** Says what would tell two writers of one path apart. */
function describeClash([jobA, a]: Writer, [jobB, b]: Writer, path: string): string {
  const labelsA = labelsOf(jobA);
  const labelsB = labelsOf(jobB);
  const differing = a === b ? Object.keys(labelsA).filter((key) => labelsA[key] !== labelsB[key]) : ["name", "ext"];
  const hint = differing.find((placeholder) => !templateOf(jobB).has(placeholder));
  const both = a === b ? `two shots of ${quote(a.input)}` : `${quote(a.input)} and ${quote(b.input)}`;
  return `${both} would both be written to ${quote(path)}.${hint ? ` Put {${hint}} in the output.` : ""}`;
}

type Writer = [CheckedJob, FileTask];

export function checkOutputs(shots: Map<CheckedJob, FileTask[]>, catalog: Catalog, formats: Formats): void {
  const writers = new Map<string, Writer>();
  for (const [job, tasks] of shots) {
    checkArgument(
      extname(job.output) || !(job.output.endsWith("/") || isFolder(job.output)),
      `the output is a folder. Name the files in it, as in ${quote(join(job.output, "{name}.png"))}.`,
    );
    if (tasks.length > 0) checkTemplate(job, tasks[0], formats);
    const datasets = datasetsOf(job, catalog);
    for (const task of tasks) {
      const names = new OutputNames(job, task, datasets);
      for (const path of [...names.pictures(0), ...names.datasets()].map(realPath)) {
        if (writers.has(path)) checkArgument(false, describeClash(writers.get(path)!, [job, task], path));
        writers.set(path, [job, task]);
      }
    }
  }
  const numbered = shots.keys().some(isNumbered);
  const isWritten = (real: string): boolean =>
    writers.has(real) || (numbered && asFrames(real, "0000").some(({ path }) => writers.has(path)));
  const read = [...shots].flatMap((
    [job, tasks],
  ) => [...tasks.map(({ input }) => input), ...filesOfJob(job, catalog.options)]);
  const replaced = [...new Set(read)].find((path) => isWritten(realPath(path)));
  checkArgument(!replaced, `an output would replace the input ${quote(replaced)}. Write to another folder.`);
}
