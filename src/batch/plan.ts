// Works out each input's shots. Some depend on the models themselves, which are then examined first.
import { asBacklotError } from "../base/errors.ts";
import type { Info } from "../info/info.ts";
import { type CheckedJob, isBatch } from "../job/job.ts";
import { checkShotCount, variantKeys, wantsEveryVariant } from "../job/shots.ts";
import type { SupervisedRunner } from "../runner/supervised.ts";
import { describeTask } from "./info.ts";
import { type FileTask, forRunner, type Found } from "./inputs.ts";

/** The shots of each input that has a task. */
export type Plan = Map<FileTask, CheckedJob[]>;

/** How wide, high and deep a model is as it stands. */
function sizeOf({ bounds, up }: Info, job: CheckedJob): number[] {
  const [x, y, z] = bounds?.size ?? [0, 0, 0];
  return (job.up ?? up) === "z" ? [x, z, y] : [x, y, z];
}

/** An input that cannot be examined is given its result here, and no shots. `wanted` are those of this shard. */
export async function planShots(
  shots: CheckedJob[],
  everything: Found[],
  wanted: Found[],
  signal?: AbortSignal,
  lent?: SupervisedRunner,
): Promise<Plan> {
  const [job] = shots;
  const sharing = shots.find(({ sameScale }) => sameScale);
  const examined = sharing ? everything : shots.some(wantsEveryVariant) ? wanted : [];
  const supervised = examined.length > 0 && !lent && isBatch(job);
  await using runner = supervised ? new (await import("../runner/supervised.ts")).SupervisedRunner() : undefined;
  const variants = new Map<string, string[]>(), failures = new Map<string, unknown>();
  let frameBox: CheckedJob["frameBox"];
  for (const task of examined.flatMap(({ task }) => task ?? [])) {
    try {
      const info = await describeTask(
        { ...shots.find(wantsEveryVariant) ?? sharing!, missingTextures: "skip" },
        forRunner(task),
        signal,
        lent ?? runner,
      );
      variants.set(task.input, info.variants);
      if (sharing) {
        frameBox = sizeOf(info, sharing).map((side, axis) => Math.max(side, frameBox?.[axis] ?? 0)) as never;
      }
    } catch (error) {
      signal?.throwIfAborted();
      failures.set(task.input, error);
    }
  }

  const scaled = shots.map((shot) => shot.sameScale ? { ...shot, sameScale: undefined, frameBox } : shot);
  /** Inputs with a variant of the same name share its job. */
  const made = new Map<string, CheckedJob>();
  const plan: Plan = new Map();
  for (const each of wanted) {
    const { task } = each;
    if (!task) continue;
    try {
      if (failures.has(task.input)) throw failures.get(task.input);
      const keys = variantKeys(variants.get(task.input) ?? []);
      checkShotCount(scaled.reduce((count, shot) => count + (wantsEveryVariant(shot) ? keys.length : 1), 0));
      plan.set(
        task,
        scaled.flatMap((shot, index) =>
          wantsEveryVariant(shot)
            ? keys.map((variant) => made.getOrInsert(JSON.stringify([index, variant]), { ...shot, variant }))
            : shot
        ),
      );
    } catch (error) {
      const result = { input: task.model?.name ?? task.input, outputs: [], warnings: [], error: asBacklotError(error) };
      Object.assign(each, { task: undefined, result });
    }
  }
  return plan;
}

/** The same the other way round: the inputs of each shot. */
export function tasksByShot(plan: Plan): Map<CheckedJob, FileTask[]> {
  const tasks = new Map<CheckedJob, FileTask[]>();
  for (const [task, shots] of plan) for (const shot of shots) tasks.getOrInsert(shot, []).push(task);
  return tasks;
}
