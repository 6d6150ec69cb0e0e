// Serves calls from standard input to standard output.
import { asBacklotError, checkArgument } from "../base/errors.ts";
import { CAN_DRAW } from "../base/system.ts";
import { settlesWithin } from "../base/waiting.ts";
import { decode, encode, type Reply, type Request, type Tell } from "./messages.ts";

/** In pieces far larger than a stream's, each of which costs a turn of the event loop. A piece lasts until the next. */
async function* standardInput(): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(2 ** 20);
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) yield buffer.subarray(0, count);
}

/** Each method states the type of its own request, which its caller is trusted to keep to. */
export type Methods = Record<string, { call(request: unknown, signal: AbortSignal, tell: Tell): unknown }["call"]>;

const TIDYING_MS = 5000;
const F_DUPFD_CLOEXEC = 1030;

/** Where there is no glibc to ask, only this thread's console can be kept out of the messages. */
function shareOutput(): (reply: Reply) => void {
  console.log = console.info = console.error;
  return (reply) => {
    for (let part of encode(reply)) while (part.length > 0) part = part.subarray(Deno.stdout.writeSync(part));
  };
}

/** Takes standard output for the messages alone. Whatever a plugin prints, on any thread, goes to standard error. */
function takeOutput(): (reply: Reply) => void {
  if (!CAN_DRAW) return shareOutput();
  const { symbols: libc } = Deno.dlopen("libc.so.6", {
    fcntl: { parameters: ["i32", "i32", "i32"], result: "i32" },
    dup2: { parameters: ["i32", "i32"], result: "i32" },
    write: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  });
  const output = libc.fcntl(1, F_DUPFD_CLOEXEC, 3);
  libc.dup2(2, 1);
  return (reply) => {
    for (let part of encode(reply)) {
      while (part.length > 0) {
        const written = Number(libc.write(output, part as Uint8Array<ArrayBuffer>, BigInt(part.length)));
        if (written < 0) return; // The caller has gone, and the input is about to end.
        part = part.subarray(written);
      }
    }
  };
}

/** Ends when its input does, and stops the calls that are then in hand. */
export async function serveCalls(methods: Methods): Promise<void> {
  const send = takeOutput();
  const calls = new Map<number, { stop: AbortController; done: Promise<unknown> }>();

  async function answer({ id, method, ...request }: Request, signal: AbortSignal): Promise<void> {
    try {
      checkArgument(Object.hasOwn(methods, method), `this Backlot has no ${method}. Use the client that came with it.`);
      const value = await methods[method](request, signal, (event, value) => send({ id, event, value }));
      send({ id, value });
    } catch (error) {
      send({ id, error: asBacklotError(error) });
    }
  }

  for await (const request of decode<Request>(standardInput())) {
    const { id, method } = request;
    if (method === "cancel") {
      calls.get(id)?.stop.abort();
      continue;
    }
    const stop = new AbortController();
    calls.set(id, { stop, done: answer(request, stop.signal).finally(() => calls.delete(id)) });
  }
  for (const { stop } of calls.values()) stop.abort();
  await settlesWithin(Promise.all(calls.values().map(({ done }) => done)), TIDYING_MS);
}
