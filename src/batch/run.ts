// Runs a job: finds its inputs, claims its outputs, and keeps its runners busy.
import { printWarning } from "../base/errors.ts";
import type { ModelBytes } from "../data/asset.ts";
import { type Device, type DeviceChoice, spreadOverDevices } from "../gpu/devices.ts";
import { catalogOf } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import { type CheckedJob, idleOptions, isBatch, STREAM } from "../job/job.ts";
import { isNumbered, type Task } from "../job/task.ts";
import type { Runner } from "../runner/runner.ts";
import { startRunner } from "../runner/start.ts";
import { checkOutputs } from "./clashes.ts";
import { OVERLAP, type TaskRunHooks } from "./drive.ts";
import { checkDistinct, namingFiles, runInMemory } from "./in_memory.ts";
import { type FileTask, findInputs, type Found, shardOf } from "./inputs.ts";
import { openFolders, type OutputFolder } from "./output_folder.ts";
import { type Plan, planShots, tasksByShot } from "./plan.ts";
import type { InputResult, JobHooks, JobProgress, JobResult } from "./results.ts";
import { runSet } from "./set_run.ts";
import { runInFolder } from "./in_folder.ts";

/** A runner, with the device that it is to use. */
interface Lane {
  runner: Runner;
  choice: DeviceChoice;
}

/** What a front brings to a job. */
export interface JobSetting {
  /** What an input of `STREAM` stands for. */
  model?: ModelBytes;
  /** Names the model, so that a warm runner keeps it loaded for the next job with the same name and `resolution`. */
  keptAs?: Task["set"];
  /** A warm runner, which outlives the job. */
  runner?: Runner;
  /** Is told of each file that comes in memory, and throws if that is too much. */
  spend?(bytes: number): void;
  /** Sees the shots before any is drawn, and may refuse them. */
  checkPlan?(plan: Plan): void;
  /** Is told where the camera of a job of one shot stands, as a direction from what it looks at. */
  onCamera?: TaskRunHooks["onCamera"];
  /** Rewrites the names of options in the report. */
  respell?(message: string): string;
}

async function startRunners(
  job: CheckedJob,
  stack: AsyncDisposableStack,
  onWarning: (message: string) => void,
  lent?: Runner,
): Promise<Lane[]> {
  const isShared = job.jobs > 1 && isBatch(job);
  if (lent && !isShared) return [{ runner: lent, choice: job.device }];
  const spread = (): Promise<DeviceChoice[]> | DeviceChoice[] =>
    job.remote ? Array(job.jobs).fill(job.device) : spreadOverDevices(job.device, job.jobs, onWarning);
  const choices = isShared ? await spread() : [job.device];
  return await Array.fromAsync(choices, async (choice) => ({ runner: stack.use(await startRunner(job)), choice }));
}

/** Gives each input's result. What fails the whole job stops the other inputs too. */
async function runAll(
  found: Found[],
  doTask: (lane: Lane, task: FileTask, hooks: TaskRunHooks) => Promise<InputResult>,
  lanes: Lane[],
  devices: Device[],
  overlap: number,
  hooks: JobHooks,
): Promise<InputResult[]> {
  const { onProgress, onResult, onWarning = printWarning } = hooks;
  const results: InputResult[] = [];
  const queue = found.entries();
  const progress: JobProgress = { inputs: 0, frames: 0 };
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...hooks.signal ? [hooks.signal] : []]);

  async function work(lane: Lane, device: Device): Promise<void> {
    for (const [index, { task, result }] of queue) {
      signal.throwIfAborted();
      let counted: JobProgress = { inputs: 0, frames: 0 };
      const advance = (now: JobProgress): void => {
        for (const key of ["inputs", "frames"] as const) progress[key] += now[key] - counted[key];
        counted = now;
        onProgress?.({ ...progress });
      };
      const count = (frames: number, total: number): void =>
        advance({ frames: Math.floor(frames), inputs: frames / (total || 1) });
      for (const warning of result?.warnings ?? []) onWarning(warning);
      results[index] = result ??
        { ...await doTask(lane, task, { signal, onWarning, onProgress: count }), device };
      advance({ ...counted, inputs: 1 });
      onResult?.(results[index]);
    }
  }

  const working = Array.from({ length: overlap }, () => lanes.map((lane, index) => work(lane, devices[index]))).flat();
  await Promise.all(working.map((each) => each.catch((error) => failure.abort(error))));
  failure.signal.throwIfAborted();
  return results;
}

/** An input that fails does not stop the others. */
export async function runJob(
  shots: CheckedJob[],
  hooks: JobHooks,
  { model, keptAs, runner, spend = () => {}, checkPlan, onCamera, respell }: JobSetting = {},
): Promise<JobResult> {
  const { signal, onWarning = printWarning } = hooks;
  const [job] = shots;
  signal?.throwIfAborted();
  // Declared first, so that the runners have ended before their drafts are removed.
  await using claims = new AsyncDisposableStack();
  await using runners = new AsyncDisposableStack();
  const [catalog, lanes] = await Promise.all([catalogOf(job), startRunners(job, runners, onWarning, runner)]);
  const opened = await Promise.all(
    lanes.map(({ runner, choice }) => runner.open({ ...job, device: choice }, { signal })),
  );
  const { formats } = opened[0];
  const devices = opened.map(({ device }) => device);

  const everything = findInputs(job, formats, catalog, model);
  const named = job.output === STREAM ? namingFiles(shots, formats, catalog) : shots;
  const found = shardOf(everything, job.shard, named.every(isNumbered));
  const plan = await planShots(named, everything, found, lanes[0].runner, signal);
  checkPlan?.(plan);
  let folders: Map<CheckedJob, OutputFolder> | undefined;
  if (job.output === STREAM) checkDistinct(plan);
  else {
    // Other shards' inputs may clash with this one's too.
    const all = everything.flatMap(({ task }) => task ?? []);
    if (job.shard) checkOutputs(new Map(named.map((shot) => [shot, all])), catalog, formats);
    const tasks = tasksByShot(plan);
    checkOutputs(tasks, catalog, formats);
    folders = await openFolders(tasks, catalog, claims, signal);
  }
  hooks.onStart?.({ devices, inputs: found.length });
  for (const warning of idleOptions(shots, catalog)) onWarning(warning);

  const doTask = ({ runner, choice }: Lane, task: FileTask, hooks: TaskRunHooks): Promise<InputResult> =>
    runSet(
      plan.get(task)!,
      { ...task, set: keptAs },
      (shot, task, hooks) =>
        folders
          ? runInFolder(runner, folders.get(shot)!, task, choice, hooks)
          : runInMemory(runner, { ...shot, device: choice }, catalog, task, spend, hooks),
      { ...hooks, onCamera },
    );
  // A set's shots overlap each other, and its model must stay loaded between them.
  const overlap = plan.values().some(({ length }) => length > 1) ? 1 : OVERLAP;
  const results = await runAll(found, doTask, lanes, devices, overlap, hooks);
  if (job.report) {
    await (await import("./report.ts")).writeReport(job.report, results, {
      inputs: [job.input].flat(),
      respell,
      datasets: shots.flatMap((shot) => datasetsOf(shot, catalog)),
    });
  }
  return { devices, results, stats: lanes[0].runner.stats };
}
