// Tells of a task's input in this process, with no renderer.
import { BacklotError } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import { Watchdog } from "../base/waiting.ts";
import { changeLimits, DEFAULT_LIMITS } from "../data/limits.ts";
import { defaultPlugins } from "../defaults.ts";
import { examineOnWorker } from "../info/examiner.ts";
import type { Info } from "../info/info.ts";
import { addedPlugins, catalogOf } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Task } from "../job/task.ts";
import { DEFAULT_TIMEOUT_SECONDS, inJobTerms, timeoutMessage } from "./runner.ts";

export async function describe(job: CheckedJob, task: Task, signal?: AbortSignal): Promise<Info> {
  const { root = task.root, scene, missingTextures, timeout = DEFAULT_TIMEOUT_SECONDS } = job;
  const added = (await catalogOf(job)).features.map((feature) => feature.loadOptions?.(job));
  const late = new AbortController();
  using watchdog = new Watchdog(timeout, () => late.abort(new BacklotError("TIMEOUT", timeoutMessage(timeout))));
  return await examineOnWorker({
    model: typeof task.input === "string" ? absolutePath(task.input) : task.input,
    options: Object.assign({ scene, missingTextures, root: root && absolutePath(root) }, ...added),
    limits: changeLimits(DEFAULT_LIMITS, job.limit),
    plugins: [...defaultPlugins(job.without), ...addedPlugins(job)],
  }, () => (watchdog.feed(), AbortSignal.any([late.signal, ...signal ? [signal] : []])))
    .catch((error) => Promise.reject(signal?.aborted ? signal.reason : inJobTerms(error)));
}
