// `backlot pipe`: does a client's calls, from standard input to standard output, and ends when its input does.
import { asBacklotError, checkArgument } from "../base/errors.ts";
import { settlesWithin } from "../base/waiting.ts";
import type { Call } from "../batch/calls.ts";
import { describeCall } from "../batch/info.ts";
import { runJob } from "../batch/run.ts";
import { checkShots, readJob } from "../job/job.ts";
import { Pool } from "../runner/pool.ts";
import type { Stage } from "./stage.ts";
import { decode, encode, type Reply, type Request, type Tell } from "./wire.ts";

/** The second starts only when calls overlap. */
const RENDERERS = 2;
const TIDYING_MS = 5000;

type Method = (request: never, signal: AbortSignal, tell: Tell) => unknown;

/** Takes standard output for the messages alone. Whatever a plugin prints, on any thread, goes to standard error. */
function takeOutput(): (reply: Reply) => void {
  const { symbols: libc } = Deno.dlopen("libc.so.6", {
    fcntl: { parameters: ["i32", "i32", "i32"], result: "i32" },
    dup2: { parameters: ["i32", "i32"], result: "i32" },
    write: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  });
  const F_DUPFD_CLOEXEC = 1030;
  const output = libc.fcntl(1, F_DUPFD_CLOEXEC, 3);
  libc.dup2(2, 1);
  return (reply) => {
    for (let part of encode(reply)) {
      while (part.length > 0) {
        const written = Number(libc.write(output, part as Uint8Array<ArrayBuffer>, BigInt(part.length)));
        if (written < 0) return; // The client has gone, and the input is about to end.
        part = part.subarray(written);
      }
    }
  };
}

function methodsOn(pool: Pool): Record<string, Method> {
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
          onResult: (result) => (sent.set(result, sent.size), tell("onResult", result)),
          onWarning: (message) => tell("onWarning", message),
        }, { model, runner }));
      // Each result has been sent already, so only their order is left to tell.
      return { ...result, results: result.results.map((each) => sent.get(each)) };
    },
    info: (call: Call, signal) => pool.use(signal, (runner) => describeCall(call, signal, runner)),
    open: async (settings: Parameters<typeof Stage.open>[0]) =>
      (stage = await (await import("./stage.ts")).Stage.open(settings)).device,
    load: (request, _, tell) => stage.load(request, tell),
    unload: (request) => stage.unload(request),
    draw: (request, signal, tell) => stage.draw(request, signal, tell),
  };
}

/** Gives the exit status. */
export async function servePipe(): Promise<number> {
  const send = takeOutput();
  await using pool = new Pool(RENDERERS);
  const methods = methodsOn(pool);
  const calls = new Map<number, { stop: AbortController; done: Promise<unknown> }>();

  async function answer({ id, method, ...request }: Request, signal: AbortSignal): Promise<void> {
    try {
      checkArgument(Object.hasOwn(methods, method), `this Backlot has no ${method}. Use the client that came with it.`);
      send({
        id,
        value: await methods[method](request as never, signal, (event, value) => send({ id, event, value })),
      });
    } catch (error) {
      send({ id, error: asBacklotError(error) });
    }
  }

  for await (const request of decode<Request>(Deno.stdin.readable)) {
    const { id, method } = request, stop = new AbortController();
    if (method === "cancel") calls.get(id)?.stop.abort();
    else calls.set(id, { stop, done: answer(request, stop.signal).finally(() => calls.delete(id)) });
  }
  for (const { stop } of calls.values()) stop.abort();
  await settlesWithin(Promise.all(calls.values().map(({ done }) => done)), TIDYING_MS);
  return 0;
}
