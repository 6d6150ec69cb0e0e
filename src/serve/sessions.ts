// Live scenes that clients keep open. Each has a renderer's process, for as long as the request that began it lasts.
import { once } from "node:events";
import { checkArgument, messageOf } from "../base/errors.ts";
import { Loss } from "../runner/child_process.ts";
import { SupervisedRunner } from "../runner/supervised.ts";
import { type Answer, Refusal } from "./answers.ts";
import type { Exchange } from "./exchange.ts";
import { lastMessage, SessionLoss, tell } from "./streams.ts";

/** Writing finds out a client that has vanished, and keeps a proxy from closing the connection. */
const PULSE_MS = 20_000;

interface Open {
  runner: SupervisedRunner;
  end: AbortController;
  isBusy: boolean;
}

export class Sessions {
  readonly #most: number;
  readonly #open = new Map<string, Open>();

  constructor(most: number) {
    this.#most = most;
  }

  /** Tells the client its session's id, and ends the session when the client leaves. */
  async keepFor(exchange: Exchange): Promise<Answer> {
    if (this.#open.size >= this.#most) {
      throw new Refusal(
        429,
        "BUSY",
        `it has its ${this.#most} live scenes open. "backlot serve --sessions" allows more.`,
      );
    }
    const id = crypto.randomUUID();
    await using runner = new SupervisedRunner({ retries: false });
    const end = new AbortController();
    const ended = AbortSignal.any([end.signal, exchange.left]);
    this.#open.set(id, { runner, end, isBusy: false });
    exchange.request.resume();
    tell(exchange, { event: "session", value: id });
    const pulse = setInterval(() => tell(exchange, { event: "pulse" }), PULSE_MS);
    if (!ended.aborted) await once(ended, "abort");
    clearInterval(pulse);
    this.#open.delete(id);
    return lastMessage({});
  }

  async use<Result>(id: string, work: (runner: SupervisedRunner) => Promise<Result>): Promise<Result> {
    const open = this.#open.get(id);
    if (!open) throw new SessionLoss("the service no longer has this scene");
    checkArgument(!open.isBusy, "a live scene takes one call at a time");
    open.isBusy = true;
    try {
      return await work(open.runner);
    } catch (error) {
      if (open.runner.isRunning && !(error instanceof Loss)) throw error;
      open.end.abort();
      throw new SessionLoss(messageOf(error));
    } finally {
      open.isBusy = false;
    }
  }

  endAll(): void {
    for (const { end } of this.#open.values()) end.abort();
  }
}
