// The life of a pooled Worker: it serves one renderer after another, always as the same stage.
import process from "node:process";
import { parentPort } from "node:worker_threads";
import { asBacklotError, type StageName, toRecord } from "../base/errors.ts";
import { type ChannelEnd, serveCommands } from "../channel/commands.ts";
import type { ContextTicket, StageCounters, StageStart, WarmUp, WorkerMessage } from "../channel/protocol.ts";
import { Signal } from "../channel/signal.ts";
import type { Manifest } from "../data/plugin.ts";
import { buffersIn } from "../data/transfer.ts";
import { Context } from "../gpu/context.ts";
import { importPlugins } from "../plugin/import.ts";
import { isEager } from "./plugins.ts";
import { isFatal, type Replies, type Stage, type StageHost } from "./stage.ts";

/** The caller sends each stage the settings of its own type. */
interface StageModule {
  createStage(host: StageHost, settings: unknown): Promise<Stage>;
}

const STAGES: Record<StageName, () => Promise<unknown>> = {
  loader: () => import("./loader/mod.ts"),
  render: () => import("./render/mod.ts"),
  readback: () => import("./readback/mod.ts"),
};

function post(message: WorkerMessage, transfer: ArrayBuffer[] = []): void {
  parentPort!.postMessage(message, transfer);
}

class Host implements StageHost {
  readonly #stage: StageName;
  readonly #working = new Set<Promise<void>>();
  #busySince = 0;
  #busyMs = 0;
  #jobs = 0;
  #drained = false;

  constructor(stage: StageName, readonly context: Context, readonly plugins: readonly Manifest[]) {
    this.#stage = stage;
  }

  answer(request: number, work: (replies: Replies) => unknown): Promise<void> {
    if (this.#drained) return Promise.resolve();
    return this.#track(
      () =>
        work({
          progress: (value, transfer) => post({ type: "progress", request, value }, transfer),
          warn: (message) => post({ type: "warning", request, message }),
        }),
      (counters, value) => post({ type: "reply", request, value, counters }, buffersIn(value)),
      (counters, thrown) => {
        if (isFatal(asBacklotError(thrown))) this.fail(thrown);
        else post({ type: "reply", request, error: toRecord(thrown, this.#stage), counters });
      },
    );
  }

  background(work: () => Promise<void>): void {
    // A port still delivers what was queued when it closed, and by then the group may be gone.
    if (this.#drained) return;
    this.#track(
      work,
      (counters) => post({ type: "counters", counters }),
      (_, thrown) => this.fail(thrown),
    );
  }

  fail(error: unknown): void {
    post({ type: "failed", error: toRecord(error, this.#stage) });
  }

  async drain(): Promise<void> {
    while (this.#working.size > 0) await Promise.all(this.#working);
    this.#drained = true;
  }

  #track(
    work: () => unknown,
    ...[done, failed]: ((counters: StageCounters, outcome: unknown) => void)[]
  ): Promise<void> {
    if (this.#jobs++ === 0) this.#busySince = performance.now();
    const finish = (): StageCounters => {
      this.#busyMs += performance.now() - this.#busySince;
      this.#busySince = performance.now();
      this.#jobs--;
      return { busyMs: this.#busyMs, ...this.context.fenceCounters, liveObjects: this.context.liveObjects };
    };
    const tracked: Promise<void> = Promise.try(work)
      .then((value) => done(finish(), value), (error) => failed(finish(), error))
      .finally(() => this.#working.delete(tracked));
    this.#working.add(tracked);
    return tracked;
  }
}

async function serve(stage: Stage, host: Host, commands: ChannelEnd, trace?: (line: string) => void): Promise<void> {
  // A handler may be waiting for another thread that has failed, so closing must reach it directly.
  const closed = new Signal(commands.ring).until(() => undefined).then(() => stage.interrupt?.());
  post({ type: "ready", abilities: stage.abilities });
  try {
    await serveCommands(stage.commands, commands, stage.handlers, trace);
  } catch (error) {
    host.fail(error);
  }
  await closed;
  await host.drain();
  await stage.stop?.();
}

async function runOnce(name: StageName, start: StageStart, ticket: Promise<ContextTicket | null>): Promise<void> {
  let context: Context | undefined;
  try {
    // The imports run while the caller is still opening the device.
    const eager = start.plugins.filter(isEager).map(({ plugin }) => plugin);
    const [{ createStage }] = await Promise.all([STAGES[name]() as Promise<StageModule>, importPlugins(eager)]);
    const granted = await ticket;
    if (!granted) return;
    context = new Context(granted);
    context.shim.deferToWaker(); // Or sending a command could cost the caller its core.
    const host = new Host(name, context, start.plugins);
    const trace = start.trace ? (line: string): void => console.error(`${name}: ${line}`) : undefined;
    await serve(await createStage(host, start.settings), host, start.commands, trace);
  } catch (error) {
    post({ type: "failed", error: toRecord(error, name) });
  } finally {
    await ticket;
    await context?.release();
    start.commands.port.close();
    post({ type: "stopped" });
  }
}

export async function runWorker(name: StageName, next: <Message>() => Promise<Message>): Promise<never> {
  // A plugin's stray error must not end the thread while its context is current.
  const report = (error: unknown): void =>
    post({ type: "failed", error: toRecord(asBacklotError(error, "PLUGIN_FAILED"), name) });
  process.on("uncaughtException", report).on("unhandledRejection", report);
  STAGES[name]().catch(() => {}); // It may be a while until a renderer comes, and that reports a failure.
  for (;;) {
    const message = await next<StageStart | WarmUp>();
    // Whatever needs the same modules later reports a failure to warm up.
    if ("warm" in message) {
      importPlugins(message.warm).then((all) => Promise.all(all.map((each) => each.warmUp?.(name)))).catch(() => {});
    } else await runOnce(name, message, next());
  }
}
