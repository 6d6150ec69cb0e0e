// Tells of a task's input in this process, with no renderer.
import { BacklotError } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import { Watchdog } from "../base/waiting.ts";
import { changeLimits, DEFAULT_LIMITS } from "../data/limits.ts";
import { defaultPlugins } from "../defaults.ts";
import { examineOnWorker } from "../info/examiner.ts";
import type { Info } from "../info/info.ts";
import { addedPlugins } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import { loadOptionsOf } from "../shot/shot.ts";
import { DEFAULT_TIMEOUT_SECONDS, inJobTerms, timeoutMessage } from "./runner.ts";

export async function describe(job: CheckedJob, task: Task, signal?: AbortSignal): Promise<Info> {
  const { timeout = DEFAULT_TIMEOUT_SECONDS } = job;
  const { root, limits, ...options } = await loadOptionsOf({ job, task });
  const late = new AbortController();
  using watchdog = new Watchdog(timeout, () => late.abort(new BacklotError("TIMEOUT", timeoutMessage(timeout))));
  return await examineOnWorker({
    model: typeof task.input === "string" ? absolutePath(task.input) : task.input,
    options: { ...options, root: root && absolutePath(root) },
    limits: changeLimits(DEFAULT_LIMITS, limits),
    plugins: [...defaultPlugins(job.without), ...addedPlugins(job)],
  }, () => (watchdog.feed(), AbortSignal.any([late.signal, ...signal ? [signal] : []])))
    .catch((error) => Promise.reject(signal?.aborted ? signal.reason : inJobTerms(error)));
}
