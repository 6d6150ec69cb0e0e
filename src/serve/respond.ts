// From an upload to its answer. It runs in a renderer's process, which the deadline and the memory mark can end.
import { BacklotError } from "../base/errors.ts";
import { bundle } from "../batch/bundle.ts";
import { settle } from "../batch/calls.ts";
import type { Plan } from "../batch/plan.ts";
import type { BytesResult } from "../batch/results.ts";
import { runJob } from "../batch/run.ts";
import type { ModelBytes } from "../data/asset.ts";
import { statedFrames } from "../data/frames.ts";
import { checkLimit, type Limits } from "../data/limits.ts";
import { type CheckedJob, checkShots, pluginsOf, STREAM } from "../job/job.ts";
import { readAhead } from "../job/read_ahead.ts";
import type { Delegate } from "../runner/child.ts";
import type { Runner } from "../runner/runner.ts";
import { type Answer, fileAnswer, jsonAnswer } from "./answers.ts";
import { MOST_ANSWER_BYTES } from "./settings.ts";
import { readUpload, type Upload } from "./upload.ts";

export const RESPOND_URL: string = import.meta.url;

export interface Order {
  route: "render" | "info";
  /** Those of the query, and the operator's own. */
  fields: Record<string, unknown>;
  upload: Upload;
}

/** An animation's own length is held to the limit once it is loaded. */
function checkPlan(plan: Plan): void {
  const shots = [...plan.values()].flat();
  const frames = shots.reduce((sum, shot) => sum + (statedFrames(shot.frameLayout) ?? 1), 0);
  if (frames > 0) checkLimit(shots[0].limit as Limits, "frames", frames);
}

async function render(shots: CheckedJob[], model: ModelBytes, runner: Runner, signal?: AbortSignal): Promise<Answer> {
  const warnings: string[] = [];
  const hooks = {
    signal,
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
  const { files } = settle(await runJob(shots, hooks, { model, runner, spend, checkPlan })) as BytesResult;
  return fileAnswer(bundle(files, files[0].name.split(/[./]/)[0]), warnings);
}

const respond: Delegate<Order, Answer> = async ({ route, fields: given, upload }, runner, { signal }) => {
  const { model, fields } = await readUpload(upload, given);
  const catalog = await pluginsOf(fields);
  const shots = checkShots({ ...await readAhead(fields, catalog), input: STREAM, output: STREAM }, catalog);
  for (const { size, limit } of shots) checkLimit(limit as Limits, "outputPixels", size ? size[0] * size[1] : 1);
  if (route === "render") return await render(shots, model, runner, signal);
  const job = { ...shots[0], missingTextures: "skip" } as const;
  return jsonAnswer(await runner.describe(job, { input: model, name: "", ext: "" }, { signal }));
};

export default respond;
