// `backlot pipe`: does a client's calls, from standard input to standard output, and ends when its input does.
import type { Call } from "../batch/calls.ts";
import { describeCall } from "../batch/info.ts";
import { runJob } from "../batch/run.ts";
import { checkShots, readJob } from "../job/job.ts";
import { Pool } from "../runner/pool.ts";
import { type Methods, serveCalls } from "../wire/callee.ts";
import type { Stage } from "./stage.ts";

/** The second starts only when calls overlap. */
const RENDERERS = 2;

function methodsOn(pool: Pool): Methods {
  let stage: Stage;
  return {
    async render({ fields: given, model }: Call, signal, tell) {
      const { fields, catalog } = await readJob(given);
      const shots = checkShots(fields, catalog);
      const sent = new Map<unknown, number>();
      const result = await pool.use(signal, (runner) =>
        runJob(shots, {
          signal,
          onStart: (start) => tell("onStart", start),
          onProgress: (progress) => tell("onProgress", progress),
          onResult: (result) => {
            sent.set(result, sent.size);
            return tell("onResult", result);
          },
          onWarning: (message) => tell("onWarning", message),
        }, { model, runner }));
      // Each result has been sent already, so only their order is left to tell.
      return { ...result, results: result.results.map((each) => sent.get(each)) };
    },
    info: (call: Call, signal) => pool.use(signal, (runner) => describeCall(call, signal, runner)),
    open: async (settings: Parameters<typeof Stage.open>[0]) =>
      (stage = await (await import("./stage.ts")).Stage.open(settings)).device,
    load: (request: Parameters<Stage["load"]>[0], _, tell) => stage.load(request, tell),
    unload: (request: Parameters<Stage["unload"]>[0]) => stage.unload(request),
    draw: (request: Parameters<Stage["draw"]>[0], signal, tell) => stage.draw(request, signal, tell),
  };
}

/** Gives the exit status. */
export async function servePipe(): Promise<number> {
  await using pool = new Pool(RENDERERS);
  await serveCalls(methodsOn(pool));
  return 0;
}
