// Refuses, before anything is drawn, a job whose outputs would replace each other or what it reads.
import { extname, join } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { isFolder, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import type { Catalog } from "../job/catalog.ts";
import { type CheckedJob, datasetsOf } from "../job/job.ts";
import { filesOfJob } from "../job/sources.ts";
import { OutputNames } from "../job/task.ts";
import { checkNames, type Formats } from "../renderer/formats.ts";
import type { FileTask } from "./inputs.ts";

/** A path with each number in it that could be a frame's replaced, in turn, by a stand-in. */
export function asFrames(path: string, standIn: string): { path: string; frame: number }[] {
  return [...path.matchAll(/(?=(\d{4,}))/g)].map(({ index, 1: digits }) => (
    { path: path.slice(0, index) + standIn + path.slice(index + digits.length), frame: Number(digits) }
  ));
}

export function checkOutputs(job: CheckedJob, catalog: Catalog, tasks: FileTask[], formats: Formats): void {
  checkArgument(
    extname(job.output) || !(job.output.endsWith("/") || isFolder(job.output)),
    `the output is a folder. Name the files in it, as in ${quote(join(job.output, "{name}.png"))}.`,
  );
  if (tasks.length === 0) return;
  const datasets = datasetsOf(job, catalog);
  const first = new OutputNames(job, tasks[0], datasets);
  const frames = job.frames ?? job.views ?? (job.turntable ? 2 : 1);
  checkNames(formats, (frame, pass) => first.picture(frame, pass), job.pass, 0, frames);

  const writers = new Map<string, string>();
  const hint = (["name", "ext"] as const).find((placeholder) => !first.template.has(placeholder));
  for (const task of tasks) {
    const names = new OutputNames(job, task, datasets);
    for (const path of [...names.pictures(0), ...names.datasets()].map(realPath)) {
      if (writers.has(path)) {
        const both = `${quote(writers.get(path))} and ${quote(task.input)} would both be written to ${quote(path)}.`;
        checkArgument(false, hint ? `${both} Put {${hint}} in the output.` : both);
      }
      writers.set(path, task.input);
    }
  }
  const isWritten = (real: string): boolean =>
    writers.has(real) || (first.numbered && asFrames(real, "0000").some(({ path }) => writers.has(path)));
  const read = [...tasks.map(({ input }) => input), ...filesOfJob(job, catalog.options)];
  const replaced = read.find((path) => isWritten(realPath(path)));
  checkArgument(!replaced, `an output would replace the input ${quote(replaced)}. Write to another folder.`);
}
