import { checkSystem } from "../base/system.ts";
import { type CheckedJob, isBatch } from "../job/job.ts";
import type { Runner } from "./runner.ts";

/** A lone input with no limits is not worth a process of its own: there is nothing else for it to spoil. */
export async function startRunner(job: CheckedJob): Promise<Runner> {
  if (job.remote) return new (await import("./remote/runner.ts")).RemoteRunner(job.remote);
  checkSystem();
  const needsProcess = isBatch(job) || job.timeout !== undefined || job.memory !== undefined;
  if (needsProcess) return new (await import("./supervised.ts")).SupervisedRunner();
  return new (await import("./local.ts")).LocalRunner();
}
