// Works out each input's shots. Some depend on the models themselves, which are then examined first.
import { asBacklotError } from "../base/errors.ts";
import { type Catalog, catalogOf } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import { checkShotCount, sharedFields, variantKeys, wantsEveryVariant } from "../job/shots.ts";
import type { Runner } from "../runner/runner.ts";
import { type FileTask, forRunner, type Found } from "./inputs.ts";

/** The shots of each input that has a task. */
export type Plan = Map<FileTask, CheckedJob[]>;

/** One of each group of shots that share a scale and differ in nothing that bears on a model's size. */
function shotsToMeasure(shots: CheckedJob[], { options }: Catalog): CheckedJob[] {
  const keyOf = (shot: CheckedJob): string => JSON.stringify(sharedFields(shot, options));
  const distinct = new Map(shots.filter(({ sameScale }) => sameScale).map((shot) => [keyOf(shot), shot]));
  return Array.from(distinct.values(), (shot) => ({ ...shot, variant: undefined, missingTextures: "skip" }));
}

/** An input that cannot be examined is given its result here, and no shots. `wanted` are those of this shard. */
export async function planShots(
  shots: CheckedJob[],
  everything: Found[],
  wanted: Found[],
  runner: Runner,
  signal?: AbortSignal,
): Promise<Plan> {
  const failures = new Map<string, unknown>();
  async function examineEach(inputs: Found[], examine: (task: FileTask) => Promise<void>): Promise<void> {
    for (const { task } of inputs) {
      if (!task || failures.has(task.input)) continue;
      await examine(task).catch((error) => failures.set(task.input, error));
      signal?.throwIfAborted();
    }
  }

  const frameBox: [number, number, number] = [0, 0, 0];
  for (const shot of shotsToMeasure(shots, await catalogOf(shots[0]))) {
    await examineEach(everything, async (task) => {
      const size = await runner.measure(shot, forRunner(task), { signal });
      size.forEach((side, axis) => frameBox[axis] = Math.max(side, frameBox[axis]));
    });
  }
  const variants = new Map<string, string[]>();
  const varied = shots.find(wantsEveryVariant);
  await examineEach(varied ? wanted : [], async (task) => {
    const info = await runner.describe({ ...varied!, missingTextures: "skip" }, forRunner(task), { signal });
    variants.set(task.input, info.variants);
  });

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
