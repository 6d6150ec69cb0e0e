// Takes one task from its runner to bytes, for a job that writes no files.
import { BacklotError } from "../base/errors.ts";
import { checkChoice } from "../base/names.ts";
import type { CheckedJob } from "../job/job.ts";
import { framesOf, lengthOf } from "../job/task.ts";
import { checkNames, type Formats } from "../renderer/formats.ts";
import { PathTemplate } from "../base/template.ts";
import type { Runner, TaskEvent } from "../runner/runner.ts";
import { type FileTask, forRunner } from "./inputs.ts";
import type { InputResult, OutputFile } from "./results.ts";
import type { TaskRunHooks } from "./task_run.ts";

/** The job with an output that names its files, below a root that stands for memory. */
export function namingFiles(job: CheckedJob, formats: Formats): CheckedJob {
  const { format = "png", pass, frames = 1, views, cameras, turntable, range } = job;
  checkChoice("a format", format, Object.keys(formats.outputs).map((extension) => extension.slice(1)));
  const numbered = !formats.outputs[`.${format}`].video && (frames > 1 || views || cameras || turntable || range);
  const output = ["/{name}", numbered && "{frame}", pass.length > 1 && "{pass}", format].filter(Boolean).join(".");
  checkNames(formats, (frame, pass) => new PathTemplate(output).fill({ frame, pass }), pass, 0, 1);
  return { ...job, output };
}

/** `job` has been through `namingFiles`. */
export async function runInMemory(
  runner: Runner,
  job: CheckedJob,
  task: FileTask,
  mostBytes: number,
  { signal, onWarning, onProgress }: TaskRunHooks,
): Promise<InputResult> {
  const warnings = new Set<string>();
  const refusal = new AbortController();
  let [files, size, total]: [OutputFile[], number, number] = [[], 0, 0];

  function onEvent(event: TaskEvent): void {
    if (event.type === "warning") {
      if (!warnings.has(event.message)) onWarning(event.message);
      warnings.add(event.message);
    } else if (event.type === "loaded") {
      [files, size, total] = [[], 0, lengthOf(framesOf(task, event.shot.frames))];
      onProgress(0, total);
    } else if (event.type === "files") {
      for (const { name, bytes } of event.files) {
        files.push({ name: name.slice(1), bytes: bytes as OutputFile["bytes"] });
        size += bytes!.length;
      }
      if (size > mostBytes) throw new BacklotError("LIMIT_EXCEEDED", `the result is larger than ${mostBytes} bytes`);
    } else onProgress(event.done, total);
  }

  const { error } = await runner.run(job, forRunner(task), {}, {
    signal: AbortSignal.any([signal, refusal.signal]),
    onEvent: (event) => void Promise.try(onEvent, event).catch((error) => refusal.abort(error)),
  });
  refusal.signal.throwIfAborted();
  const input = task.model?.name ?? task.input;
  return { input, outputs: [], files: error ? [] : files, warnings: [...warnings], error };
}
