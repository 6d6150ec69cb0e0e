// `backlot pipe`: does a client's calls, from standard input to standard output, and ends when its input does.
import { withRemote } from "../base/system.ts";
import { type Call, callOf } from "../batch/calls.ts";
import { describeCall } from "../batch/info.ts";
import { runJob } from "../batch/run.ts";
import { checkShots, readJob } from "../job/job.ts";
import { Pool } from "../runner/pool.ts";
import type { Runner } from "../runner/runner.ts";
import { type Methods, serveCalls } from "../wire/callee.ts";
import { liveMethods } from "../live/methods.ts";

/** The second starts only when calls overlap. */
const RENDERERS = 2;

/** Python sends its scenes and arrays as they are. */
async function withFilesMade({ fields, model }: Call): Promise<Call> {
  return { model, ...await callOf(fields) };
}

function methodsOn(pool: Pool): Methods {
  const services = new Map<unknown, Promise<Runner>>();
  /** A service's runner is kept too, since it knows which files have been sent. */
  async function withRunner<Result>(
    { remote }: Call["fields"],
    signal: AbortSignal,
    work: (runner: Runner) => Promise<Result>,
  ): Promise<Result> {
    if (!remote) return await pool.use(signal, work);
    const connect = async (): Promise<Runner> =>
      new (await import("../runner/remote/runner.ts")).RemoteRunner(`${remote}`);
    return await work(await services.getOrInsertComputed(remote, connect));
  }

  return {
    ...liveMethods(),
    async render(call: Call, signal, tell) {
      const { fields: given, model } = await withFilesMade(call);
      const { fields, catalog } = await readJob(withRemote(given));
      const shots = checkShots(fields, catalog);
      const sent = new Map<unknown, number>();
      const result = await withRunner(fields, signal, (runner) =>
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
    info: (call: Call, signal) =>
      withRunner(
        withRemote(call.fields),
        signal,
        async (runner) => describeCall(await withFilesMade(call), signal, runner),
      ),
  };
}

/** Gives the exit status. */
export async function servePipe(): Promise<number> {
  await using pool = new Pool(RENDERERS);
  await serveCalls(methodsOn(pool));
  return 0;
}
