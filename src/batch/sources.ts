// Which files a model reads is known only once it is loaded, so a batch that could replace one of them looks first.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { Job } from "../job/job.ts";
import type { Journal } from "./journal.ts";
import type { Runner, TaskResult } from "../runner/runner.ts";
import { firstOutputs, PAST_THE_END, realPath, type Task, writtenBy } from "../job/tasks.ts";

/** Loads an input and draws none of its frames. Its name is changed so that its own output cannot fail it. */
export function survey(runner: Runner, job: Job, task: Task, signal?: AbortSignal): Promise<TaskResult> {
  return runner.run(job, { ...task, name: crypto.randomUUID(), range: PAST_THE_END, share: undefined }, { signal });
}

function* foldersAbove(path: string): Generator<string> {
  while (path !== dirname(path)) yield path = dirname(path);
}

/** The tasks that may read where an output would replace a file, other than one that this same job wrote. */
async function endangered(job: Job, tasks: Task[], journal?: Journal): Promise<Task[]> {
  const folders = new Set<string>();
  for (const task of tasks) {
    // Any frame of a sequence may exist, though its first does not.
    const existing = firstOutputs(job, task).filter((path) =>
      existsSync(job.output.includes("{frame}") ? dirname(path) : path)
    );
    if (existing.length === 0 || await journal?.finished(task)) continue;
    for (const folder of existing.values().flatMap(foldersAbove)) folders.add(folder);
  }
  return tasks.filter(({ input, folder }) => folders.has(realPath(job.root ?? folder ?? dirname(input))));
}

/** Refuses a batch in which an output would replace a file, such as a texture, that one of its models reads. */
export async function checkSources(
  runner: Runner,
  job: Job,
  tasks: Task[],
  journal?: Journal,
  signal?: AbortSignal,
): Promise<void> {
  const isWritten = writtenBy(job, tasks);
  for (const task of await endangered(job, tasks, journal)) {
    const { sources } = await survey(runner, job, task, signal);
    const replaced = sources.find((path) => isWritten(path) && existsSync(path));
    checkArgument(
      !replaced,
      `the output ${quote(replaced)} would replace a file that ${quote(task.input)} reads. Write to another folder.`,
    );
  }
}
