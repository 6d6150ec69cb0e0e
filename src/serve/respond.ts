// From an upload to its answer. It runs in a renderer's process, which the deadline and the memory mark can end.
import { win32 } from "node:path";
import { BacklotError } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import { plainName } from "../base/text.ts";
import { bundle } from "../batch/bundle.ts";
import { settle } from "../batch/calls.ts";
import type { Plan } from "../batch/plan.ts";
import type { BytesResult, JobProgress } from "../batch/results.ts";
import { runJob } from "../batch/run.ts";
import type { ModelBytes } from "../data/asset.ts";
import { statedFrames } from "../data/frames.ts";
import { checkLimit, type Limits } from "../data/limits.ts";
import { type CheckedJob, checkShots, pluginsOf, STREAM } from "../job/job.ts";
import { readAhead } from "../job/read_ahead.ts";
import type { Runner, TaskHooks } from "../runner/runner.ts";
import { type Answer, fileAnswer, formAnswer, jsonAnswer } from "./answers.ts";
import { MOST_ANSWER_BYTES } from "./settings.ts";
import { readUploads, type Upload } from "./upload.ts";

export interface Order {
  route: "render" | "info";
  /** Those of the query, and the operator's own. */
  fields: Record<string, unknown>;
  /** Which of the files is the input. */
  model?: string;
  /** Names the input of a preview, which stays loaded for the next. */
  keptAs?: string;
  /** Whether several files are to come as a form's parts. */
  asForm?: boolean;
}

/** A preview has no use for finer textures. */
const PREVIEW_RESOLUTION = 1024;

/** An animation's own length is held to the limit once it is loaded. */
function checkPlan(plan: Plan): void {
  const shots = [...plan.values()].flat();
  const frames = shots.reduce((sum, shot) => sum + (statedFrames(shot.frameLayout) ?? 1), 0);
  if (frames > 0) checkLimit(shots[0].limit as Limits, "frames", frames);
}

async function render(
  { keptAs: id, asForm }: Order,
  shots: CheckedJob[],
  model: ModelBytes,
  runner: Runner,
  { signal, onEvent }: TaskHooks<JobProgress>,
): Promise<Answer> {
  const warnings: string[] = [];
  const hooks = {
    signal,
    onProgress: onEvent,
    onWarning: (warning: string): void => {
      warnings.push(warning);
    },
  };
  let size = 0;
  function spend(bytes: number): void {
    size += bytes;
    if (size > MOST_ANSWER_BYTES) {
      throw new BacklotError("LIMIT_EXCEEDED", `the answer is over ${MOST_ANSWER_BYTES} bytes`);
    }
  }
  const keptAs = id === undefined ? undefined : { id, resolution: PREVIEW_RESOLUTION };
  let towards: Vec3 | undefined;
  const onCamera = (direction: Vec3): void => {
    towards = direction;
  };
  const setting = { model, keptAs, runner, spend, checkPlan, onCamera };
  const { files } = settle(await runJob(shots, hooks, setting)) as BytesResult;
  const whole = bundle(files, plainName(win32.parse(model.name).name));
  return asForm ? await formAnswer(files, whole, { warnings, towards }) : fileAnswer(whole, warnings);
}

export function checkSize({ size, limit }: CheckedJob): void {
  checkLimit(limit as Limits, "outputPixels", size ? size[0] * size[1] : 1);
}

export async function respond(
  order: Order,
  uploads: Upload[],
  runner: Runner,
  hooks: TaskHooks<JobProgress>,
): Promise<Answer> {
  const { model, fields } = await readUploads(uploads, order.fields, order.model);
  const catalog = await pluginsOf(fields);
  const shots = checkShots({ ...await readAhead(fields, catalog), input: STREAM, output: STREAM }, catalog);
  shots.forEach(checkSize);
  if (order.route === "render") return await render(order, shots, model, runner, hooks);
  const job = { ...shots[0], missingTextures: "skip" } as const;
  return jsonAnswer(await runner.describe(job, { input: model, name: "", ext: "" }, { signal: hooks.signal }));
}
