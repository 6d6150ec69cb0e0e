// Takes one task to its files.
import type { DeviceChoice } from "../gpu/devices.ts";
import type { Runner } from "../runner/runner.ts";
import { driveTask, type TaskRunHooks, type TaskStore } from "./drive.ts";
import { type FileTask, forRunner } from "./inputs.ts";
import type { OutputFolder } from "./output_folder.ts";
import { type Move, Publication } from "./publication.ts";
import type { InputResult } from "./results.ts";

/** Its result is the paths of the task's files. */
function folderStore(folder: OutputFolder, task: FileTask): TaskStore<string[]> {
  let publication: Publication;
  return {
    owner: folder.claim!.owner,
    async begin(shot, warn) {
      publication = await Publication.begin(folder, task, shot);
      for (const warning of publication.warnings) warn(warning);
    },
    add: (files) => publication.add(files as Move[]),
    note: (records) => publication.note(records),
    async finish(_, warnings) {
      await publication.finish(warnings);
      return publication.outputs;
    },
  };
}

/** `device` is the runner's own choice of one. Under `resume`, it does only what an earlier run has left. */
export async function runInFolder(
  runner: Runner,
  folder: OutputFolder,
  task: FileTask,
  device: DeviceChoice,
  hooks: TaskRunHooks,
): Promise<InputResult> {
  const input = task.model?.name ?? task.input;
  const earlier = folder.job.resume ? await folder.progressOf(task) : undefined;
  if (earlier && !earlier.rest) return { input, outputs: earlier.outputs, warnings: earlier.warnings, skipped: true };
  const rest = forRunner(earlier ? { ...task, range: earlier.rest, share: undefined } : task);
  const job = { ...folder.job, device };
  const { result: outputs = [], warnings, error } = await driveTask(
    runner,
    job,
    rest,
    folderStore(folder, task),
    hooks,
  );
  return { input, outputs, warnings, error };
}
