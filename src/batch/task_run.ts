// Takes one task from its runner to its files.
import { BacklotError } from "../base/errors.ts";
import { discard } from "../base/files.ts";
import { framesOf, lengthOf } from "../job/task.ts";
import type { Runner, TaskEvent } from "../runner/runner.ts";
import { type FileTask, forRunner } from "./inputs.ts";
import type { OutputFolder } from "./output_folder.ts";
import { type Move, Publication } from "./publication.ts";
import type { InputResult } from "./results.ts";

/** Tasks that a renderer has at once: one being set up, one being drawn and one being encoded. */
export const OVERLAP = 3;

export interface TaskRunHooks {
  signal: AbortSignal;
  onWarning(message: string): void;
  onProgress(done: number, total: number): void;
}

/** Passes each warning on once, and keeps them for a result. */
export function collectWarnings(
  onWarning: (message: string) => void,
): { warnings: Set<string>; warn(message: string): void } {
  const warnings = new Set<string>();
  return { warnings, warn: (message) => void (warnings.has(message) || onWarning(message), warnings.add(message)) };
}

/** `device` is the runner's own choice of one. Under `resume`, it does only what an earlier run has left. */
export async function runTask(
  runner: Runner,
  folder: OutputFolder,
  task: FileTask,
  device: OutputFolder["job"]["device"],
  { signal, onWarning, onProgress }: TaskRunHooks,
): Promise<InputResult> {
  const input = task.model?.name ?? task.input;
  const earlier = folder.job.resume ? await folder.progressOf(task) : undefined;
  if (earlier && !earlier.rest) return { input, outputs: earlier.outputs, warnings: earlier.warnings, skipped: true };
  const rest: FileTask = earlier ? { ...task, range: earlier.rest, share: undefined } : task;

  const { warnings, warn } = collectWarnings(onWarning);
  const drafts: string[] = [];
  const refusal = new AbortController();
  let [publication, total]: [Publication | undefined, number] = [undefined, 0];

  async function receive(event: TaskEvent): Promise<void> {
    if (event.type === "warning") warn(event.message);
    else if (event.type === "loaded") {
      publication = await Publication.begin(folder, task, event.shot);
      onProgress(0, total = lengthOf(framesOf(rest, event.shot.frames)));
    } else if (event.type === "files") await publication!.add(event.files as Move[]);
    else if (event.type === "records") await publication!.note(event);
    else onProgress(event.done, total);
  }

  // Events are dealt with in order, while the runner goes on.
  let received = Promise.resolve();
  const stop = AbortSignal.any([signal, refusal.signal]);
  const onEvent = (event: TaskEvent): void => {
    if (event.type === "files") drafts.push(...event.files.map(({ draft }) => draft!));
    received = received.then(() => stop.aborted ? undefined : receive(event)).catch((error) => refusal.abort(error));
  };
  const result = (outputs: string[], error?: BacklotError): InputResult => ({
    input,
    outputs,
    warnings: [...warnings],
    error,
  });
  let finished = false;
  try {
    const { error } = await runner.run({ ...folder.job, device }, forRunner(rest), { owner: folder.claim!.owner }, {
      signal: stop,
      onEvent,
    });
    await received;
    stop.throwIfAborted();
    if (error) return result([], error);
    await publication!.finish([...warnings]).catch((error) => refusal.abort(error));
    refusal.signal.throwIfAborted();
    finished = true;
    return result(publication!.outputs);
  } catch (error) {
    signal.throwIfAborted();
    if (!(refusal.signal.reason instanceof BacklotError)) throw error;
    return result([], refusal.signal.reason);
  } finally {
    await received;
    if (!finished) { for (const draft of drafts) await discard(draft); }
  }
}
