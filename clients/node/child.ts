// A `backlot pipe` process, and the calls that it has in hand. It keeps Node alive only while there are some.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { BacklotError } from "../../src/base/errors.ts";
import { decode, encode, type Reply, type Request, type Tell } from "../../src/pipe/wire.ts";

/** From where a package has this file. */
const COMMAND = fileURLToPath(new URL("../../../../bin/backlot", import.meta.url));

export class Child {
  /** What its paths are relative to. */
  readonly folder: string = process.cwd();
  /** Whether it takes calls. */
  open = true;
  readonly #process: ChildProcessByStdio<Socket, Socket, null>;
  readonly #calls = new Map<number, (reply: Reply) => void>();
  #nextId = 0;

  constructor() {
    // In a group of its own, so that Ctrl-C leaves it to the program to finish or to cancel its calls.
    this.#process = spawn(COMMAND, ["pipe"], { stdio: ["pipe", "pipe", "inherit"], detached: true }) as never;
    this.#process.stdin.on("error", () => {}); // Its end tells the calls.
    this.#process.on("error", ({ message }) => this.#lose(`could not start: ${message}`));
    this.#process.on("exit", () => this.open = false);
    this.#process.on("close", (status, signal) => this.#lose(`ended (${signal ?? `status ${status}`})`));
    this.#listen().catch(() => this.#process.kill("SIGKILL"));
    this.#holdIfBusy();
  }

  /** A call that is stopped, or whose listener throws, ends only once its work has been tidied away. */
  call(method: string, request: object, signal?: AbortSignal, onEvent?: Tell): Promise<unknown> {
    signal?.throwIfAborted();
    const id = this.#nextId++;
    let stopped: { reason: unknown } | undefined;
    const stop = (reason: unknown): void => {
      stopped ??= { reason };
      this.#send({ id, method: "cancel" });
    };
    const abort = (): void => stop(signal!.reason);
    return new Promise((resolve, reject) => {
      this.#send({ id, method, ...request });
      signal?.addEventListener("abort", abort);
      this.#calls.set(id, ({ event, value, error }) => {
        if (event) {
          try {
            if (!stopped) onEvent?.(event, value);
          } catch (thrown) {
            stop(thrown);
          }
          return;
        }
        signal?.removeEventListener("abort", abort);
        this.#calls.delete(id);
        this.#holdIfBusy();
        if (stopped || error) reject(stopped ? stopped.reason : error);
        else resolve(value);
      });
      this.#holdIfBusy();
    });
  }

  /** Lets it end once its calls have. */
  retire(): void {
    this.open = false;
    this.#holdIfBusy();
  }

  #send(request: Request): void {
    for (const part of encode(request)) this.#process.stdin.write(part);
  }

  async #listen(): Promise<void> {
    for await (const reply of decode<Reply>(this.#process.stdout)) this.#calls.get(reply.id)?.(reply);
  }

  #holdIfBusy(): void {
    const [{ stdin, stdout }, busy] = [this.#process, this.#calls.size > 0];
    for (const handle of [this.#process, stdin, stdout]) handle[busy ? "ref" : "unref"]?.();
    if (!busy && !this.open) stdin.end();
  }

  #lose(how: string): void {
    this.open = false;
    for (const [id, settle] of this.#calls) {
      settle({ id, error: new BacklotError("CRASHED", `Backlot's process ${how}`) });
    }
  }
}
