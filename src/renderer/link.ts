import type { MessagePort, Worker } from "node:worker_threads";
import { BacklotError, fromRecord, messageOf, type StageName } from "../base/errors.ts";
import { type CommandTable, CommandWriter, type Sent } from "../channel/commands.ts";
import type { ContextTicket, StageCounters, StageStart, WorkerMessage } from "../channel/protocol.ts";
import { type KnownPlugin, manifestsFor } from "../plugin/manifest.ts";
import { borrowWorker, returnWorker } from "./pool.ts";

export interface LinkOptions {
  plugins: readonly KnownPlugin[];
  trace: boolean;
  /** For a request that has no listener of its own. */
  onWarning(message: string): void;
  /** A request was made or a message came. */
  onActivity(): void;
  /** The Worker cannot go on, so neither can the renderer. */
  onFailure(error: BacklotError): void;
}

/** What receives the messages that come ahead of a reply. */
export interface Listeners {
  onProgress?(value: never): void;
  onWarning?(message: string): void;
}

type Pending = PromiseWithResolvers<unknown> & Listeners;

/** The caller's end of one Worker. The Worker keeps the process alive only while something is expected of it. */
export class Link<Table extends CommandTable, Abilities> {
  readonly commands: CommandWriter<Table>;
  counters: StageCounters = { busyMs: 0, fencesInserted: 0, fenceWaits: 0, fenceWaitMs: 0, liveObjects: 0 };
  readonly #stage: StageName;
  readonly #options: LinkOptions;
  readonly #worker: Worker;
  readonly #pending = new Map<number, Pending>();
  readonly #ready = Promise.withResolvers<Abilities>();
  /** Whether the Worker let go of its context, as opposed to dying with it. */
  readonly #stopped = Promise.withResolvers<boolean>();
  #state: "starting" | "serving" | "stopping" = "starting";
  #ticketSent = false;
  #nextRequest = 1;

  constructor(stage: StageName, table: Table, settings: object, ports: MessagePort[], options: LinkOptions) {
    this.#stage = stage;
    this.#options = options;
    this.commands = new CommandWriter(table);
    this.#ready.promise.catch(() => {}); // Nobody may be waiting yet.
    this.#worker = borrowWorker(stage).on("message", this.#onMessage).on("error", this.#onDeath).on(
      "exit",
      this.#onDeath,
    );
    this.#worker.ref();
    const { readerEnd } = this.commands;
    const start: StageStart = {
      plugins: manifestsFor(stage, options.plugins),
      trace: options.trace,
      commands: readerEnd,
      settings,
    };
    this.#worker.postMessage(start, [readerEnd.port, ...ports]);
  }

  get pendingCount(): number {
    return this.#pending.size;
  }

  /** The number that the next request will have. */
  get nextRequest(): number {
    return this.#nextRequest;
  }

  /** Gives the Worker its context, and settles when it is ready for commands. */
  grant(ticket: ContextTicket): Promise<Abilities> {
    this.#sendTicket(ticket);
    return this.#ready.promise;
  }

  /** Sends a command, with whatever was written before it, and gives the reply. */
  request<Name extends keyof Table, Reply = void>(
    name: Name,
    command: Omit<Sent<Table[Name]>, "request">,
    { onProgress, onWarning }: Listeners = {},
    transfer?: ArrayBuffer[],
  ): Promise<Reply> {
    const request = this.#nextRequest++;
    this.commands.write(name, { ...command, request } as Sent<Table[Name]>, transfer);
    this.commands.commit();
    const pending = { ...Promise.withResolvers<unknown>(), onProgress, onWarning };
    this.#pending.set(request, pending);
    this.#holdProcess();
    this.#options.onActivity();
    return pending.promise as Promise<Reply>;
  }

  /** Rejects whatever is pending, and settles when the Worker has stopped: with false if it died instead. */
  stop(reason: BacklotError): Promise<boolean> {
    this.#state = "stopping";
    this.#holdProcess();
    this.#sendTicket(null);
    this.commands.close();
    this.#ready.reject(reason);
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
    return this.#stopped.promise;
  }

  /** Lets the process end without it. It still stops in order if it ever gets that far. */
  abandon(): void {
    this.#worker.unref();
  }

  #sendTicket(ticket: ContextTicket | null): void {
    if (!this.#ticketSent) this.#worker.postMessage(ticket);
    this.#ticketSent = true;
  }

  #holdProcess(): void {
    if (this.#state !== "serving" || this.#pending.size > 0) this.#worker.ref();
    else this.#worker.unref();
  }

  #letGo(alive: boolean): void {
    this.#worker.off("message", this.#onMessage).off("error", this.#onDeath).off("exit", this.#onDeath);
    this.#stopped.resolve(alive);
    if (alive) returnWorker(this.#stage, this.#worker);
  }

  readonly #onDeath = (cause: unknown): void => {
    const how = typeof cause === "number" ? `exited with status ${cause}` : `died: ${messageOf(cause)}`;
    this.#options.onFailure(
      Object.assign(new BacklotError("INTERNAL", `the ${this.#stage} Worker ${how}`, { cause }), {
        stage: this.#stage,
      }),
    );
    this.#letGo(false);
  };

  readonly #onMessage = (message: WorkerMessage): void => {
    this.#receive(message);
    this.#options.onActivity();
  };

  #receive(message: WorkerMessage): void {
    switch (message.type) {
      case "ready":
        if (this.#state === "starting") this.#state = "serving";
        this.#ready.resolve(message.abilities as Abilities);
        return this.#holdProcess();
      case "progress":
        return this.#pending.get(message.request)?.onProgress?.(message.value as never);
      case "reply": {
        const pending = this.#pending.get(message.request);
        this.#pending.delete(message.request);
        this.counters = message.counters;
        if (message.error) pending?.reject(fromRecord(message.error));
        else pending?.resolve(message.value);
        return this.#holdProcess();
      }
      case "counters":
        this.counters = message.counters;
        return;
      case "warning":
        return (this.#pending.get(message.request)?.onWarning ?? this.#options.onWarning)(message.message);
      case "failed":
        return this.#options.onFailure(fromRecord(message.error));
      case "stopped":
        return this.#letGo(true);
    }
  }
}
