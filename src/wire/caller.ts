// The caller's end of a process that serves calls. Node loads this file too.
import type { ChildProcess } from "node:child_process";
import type { BacklotError } from "../base/errors.ts";
import { decode, encode, type Reply, type Request, type Tell } from "./messages.ts";

/** How a process ended. One that never started has a `failure`. */
export interface Ending {
  status: number | null;
  signal: string | null;
  failure?: Error;
}

export interface CallHooks {
  signal?: AbortSignal;
  onEvent?: Tell;
}

export class Caller {
  /** Gives the error with which the process's end failed the calls that were in hand. */
  readonly ended: Promise<BacklotError>;
  readonly #process: ChildProcess;
  readonly #calls = new Map<number, (reply: Reply) => void>();
  #loss: BacklotError | undefined;
  #nextId = 0;

  /** The process has pipes for its standard input and output. */
  constructor(process: ChildProcess, explain: (ending: Ending) => BacklotError) {
    this.#process = process;
    process.stdin?.on("error", () => {}); // Its end tells the calls.
    const listening = this.#listen().catch(() => process.kill("SIGKILL"));
    const ending = new Promise<Ending>((resolve) => {
      process.on("error", (failure) => resolve({ status: null, signal: null, failure }));
      // Its last replies may still be on their way.
      process.on("exit", (status, signal) => listening.then(() => resolve({ status, signal })));
    });
    this.ended = ending.then((ending) => {
      const error = this.#loss = explain(ending);
      for (const [id, receive] of this.#calls) receive({ id, error });
      return error;
    });
  }

  get busy(): boolean {
    return this.#calls.size > 0;
  }

  /** A call that is stopped, or whose listener throws, ends only once its work has been tidied away. */
  async call<Result>(method: string, request: object, { signal, onEvent }: CallHooks = {}): Promise<Result> {
    signal?.throwIfAborted();
    if (this.#loss) throw this.#loss;
    const id = this.#nextId++;
    let stopped: { reason: unknown } | undefined;
    const stop = (reason: unknown): void => {
      stopped ??= { reason };
      this.#send({ id, method: "cancel" });
    };
    const abort = (): void => stop(signal!.reason);

    this.#send({ ...request, id, method });
    signal?.addEventListener("abort", abort);
    const { value, error } = await new Promise<Reply>((resolve) => {
      this.#calls.set(id, (reply) => {
        if (reply.event === undefined) return resolve(reply);
        try {
          onEvent?.(reply.event, reply.value);
        } catch (thrown) {
          stop(thrown);
        }
      });
    });
    signal?.removeEventListener("abort", abort);
    this.#calls.delete(id);
    if (stopped) throw stopped.reason;
    if (error) throw error;
    return value as Result;
  }

  #send(request: Request): void {
    for (const part of encode(request)) this.#process.stdin?.write(part);
  }

  async #listen(): Promise<void> {
    for await (const reply of decode<Reply>(this.#process.stdout!)) this.#calls.get(reply.id)?.(reply);
  }
}
