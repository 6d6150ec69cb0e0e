// A `backlot pipe` process. It keeps Node alive only while it has calls in hand.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import process from "node:process";
import { BacklotError } from "../../src/base/errors.ts";
import { Caller, type CallHooks, type Ending } from "../../src/wire/caller.ts";
import { backlotWith } from "./launch.ts";

function explain({ status, signal, failure }: Ending): BacklotError {
  const how = failure ? `could not start: ${failure.message}` : `ended (${signal ?? `status ${status}`})`;
  return new BacklotError("CRASHED", `Backlot's process ${how}`);
}

export class Child {
  /** What its paths are relative to. */
  readonly folder: string = process.cwd();
  /** Whether it takes calls. */
  open = true;
  readonly #process: ChildProcess;
  readonly #caller: Caller;

  constructor() {
    // In a group of its own, so that Ctrl-C leaves it to the program to finish or to cancel its calls.
    const { path, args, env } = backlotWith(["pipe"]);
    this.#process = spawn(path, args, { env, stdio: ["pipe", "pipe", "inherit"], detached: true, windowsHide: true });
    for (const event of ["error", "exit"]) this.#process.on(event, () => this.open = false);
    this.#caller = new Caller(this.#process, explain);
    this.#holdIfBusy();
  }

  call<Result>(method: string, request: object, hooks?: CallHooks): Promise<Result> {
    const calling = this.#caller.call<Result>(method, request, hooks);
    this.#holdIfBusy();
    return calling.finally(() => this.#holdIfBusy());
  }

  /** Lets it end once its calls have. */
  retire(): void {
    this.open = false;
    this.#holdIfBusy();
  }

  #holdIfBusy(): void {
    const { stdin, stdout } = this.#process;
    const { busy } = this.#caller;
    for (const handle of [this.#process, stdin as Socket, stdout as Socket]) handle[busy ? "ref" : "unref"]?.();
    if (!busy && !this.open) stdin!.end();
  }
}
