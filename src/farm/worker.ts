// Takes orders and parts from the queue. An order is measured, waits for its parts as their parent, and then joins them.
import { type Job as Entry, UnrecoverableError, WaitingChildrenError, WaitingError, Worker } from "bullmq";
import { setTimeout as sleep } from "node:timers/promises";
import { asBacklotError, BacklotError, checkArgument, messageOf } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { Journal } from "../batch/journal.ts";
import type { Device } from "../gpu/devices.ts";
import { catalogOf } from "../job/catalog.ts";
import { withDefaults } from "../job/job.ts";
import { deservesRetry } from "../runner/retries.ts";
import { SupervisedRunner } from "../runner/supervised.ts";
import { CancelWatch } from "./cancel.ts";
import type { Connection } from "./connection.ts";
import { ORDER_VERSION, parseOrder, parsePart } from "./entries.ts";
import { Parts, type WorkerState } from "./parts.ts";
import { clearParts } from "./parts_folder.ts";
import type { SharedFolder } from "./shared_folder.ts";
import { CANCELLED, failureOf, reasonOf } from "./status.ts";
import { type Listing, RETRIES } from "./submit.ts";

export interface WorkOptions {
  shared: SharedFolder;
  settings: WorkerState["settings"];
  /** How many seconds a worker may be silent before its part goes to another. */
  lease: number;
  signal: AbortSignal;
  onStart(device: Device): void;
  onMessage(message: string): void;
  onFailure(message: string): void;
}

/** How many workers may die with one part before it counts as failed. */
const MOST_LOST_WORKERS = 3;
/** How long a stopping worker waits for Redis. A part that it could not hand back is redone after its lease. */
const CLOSE_MS = 5000;
const RETRY_MS = 1000;
/** The least time between two warnings about the queue. */
const WARNING_GAP_MS = 60_000;

/** BullMQ asks for work again at once after an error. */
class PacedWorker extends Worker {
  protected override async moveToActive(token: string, name?: string): Promise<Entry> {
    try {
      return await super.moveToActive(token, name);
    } catch (error) {
      if (!this.closing) await sleep(RETRY_MS);
      throw error;
    }
  }
}

class EntryProcessor {
  constructor(readonly state: WorkerState, readonly connection: Connection, readonly options: WorkOptions) {}

  /** Turns each outcome into what BullMQ expects of it. */
  async process(entry: Entry, lost: AbortSignal): Promise<unknown> {
    const signal = AbortSignal.any([this.options.signal, lost]);
    try {
      return await this.#unlessCancelled(entry, signal);
    } catch (thrown) {
      if (thrown instanceof WaitingChildrenError || thrown instanceof UnrecoverableError) throw thrown;
      if (signal.aborted) {
        // Handing it back costs it no attempt. Failing that, it is redone after its lease.
        if (!lost.aborted) await entry.moveToWait(entry.token).catch(() => {});
        throw new WaitingError();
      }
      const error = asBacklotError(thrown);
      // The count is the worker's own, since a queued job could ask for any number of attempts.
      const again = !(thrown instanceof PartFailure) &&
        deservesRetry(error.code, false, { attempts: entry.attemptsMade + 1, mayMove: true });
      throw new (again ? Error : UnrecoverableError)(reasonOf(error));
    }
  }

  async #unlessCancelled(entry: Entry, stop: AbortSignal): Promise<unknown> {
    const { queue } = this.connection;
    const order = entry.name === "part" ? entry.parent?.id && await queue.getJob(entry.parent.id) : entry;
    checkArgument(order, "it is a part of nothing");
    using watch = new CancelWatch(queue, order);
    const signal = AbortSignal.any([stop, watch.signal]);
    try {
      watch.signal.throwIfAborted();
      return await (order === entry ? this.#order(entry, signal, watch) : this.#part(entry, order, signal));
    } catch (thrown) {
      if (!watch.signal.aborted || thrown instanceof WaitingChildrenError) throw thrown;
      // Each worker clears after its own part, so the last to stop leaves nothing.
      await clearParts(this.state.shared, order);
      if (order === entry) throw new UnrecoverableError(CANCELLED);
    }
  }

  async #order(entry: Entry, signal: AbortSignal, watch: CancelWatch): Promise<{ outputs: string[] }> {
    const order = parseOrder(entry.data);
    const parts = new Parts(this.state, entry);
    let { next } = order;
    const advance = async (step: "join" | "publish", frames: number): Promise<typeof next & object> => {
      // Two workers must not both go on, should this one have been taken for dead.
      if (!await entry.extendLock(entry.token!, 1000 * this.options.lease)) throw new Error("another worker has it");
      await entry.updateData({ ...entry.data, next: { step, frames } });
      return { step, frames };
    };

    next ??= await advance("join", await this.#begin(entry, parts, signal));
    if (next.step === "join") {
      if (await entry.moveToWaitingChildren(entry.token!)) throw new WaitingChildrenError();
      const [reason] = Object.values(await entry.getIgnoredChildrenFailures());
      if (reason) throw new PartFailure(failureOf(reason).code, failureOf(reason).message);
      await parts.join(next.frames, signal);
      await advance("publish", next.frames);
      // In this order, so that no input that `status` has called cancelled is published.
      await watch.check();
    }
    watch.end();
    const result = await parts.publish(next.frames, signal);
    await clearParts(this.state.shared, entry);
    this.options.onMessage(`finished ${quote(order.job.input)}`);
    return result;
  }

  /** Draws a short shot, or queues the parts of a long one. Gives the number of frames. */
  async #begin(entry: Entry, parts: Parts, signal: AbortSignal): Promise<number> {
    const frames = parts.splittable ? (await parts.inspect(signal)).frames : 1;
    const ranges = parts.rangesOf(frames);
    if (ranges.length <= 1) return await parts.draw(signal);
    // Their ids keep a second try from queueing them twice. They go first, so that few shots are unfinished at once.
    await this.connection.add(
      ranges.toReversed().map((range) => ({
        name: "part",
        data: { version: ORDER_VERSION, range },
        opts: {
          ...RETRIES,
          jobId: `${entry.id}-part-${range[0]}`,
          parent: { id: entry.id!, queue: entry.queueQualifiedName },
          lifo: true,
          ignoreDependencyOnFailure: true,
          removeOnComplete: true,
          removeOnFail: true,
        },
      })),
    );
    return frames;
  }

  async #part(entry: Entry, parent: Entry, signal: AbortSignal): Promise<void> {
    const range = parsePart(entry.data);
    // Once one part has failed for good, the others are of no use.
    if (parent.finishedOn || (await parent.getDependenciesCount({ ignored: true })).ignored) return;
    const subject = `frames ${range.join("-")} of ${quote(parseOrder(parent.data).job.input)}`;
    this.options.onMessage(`drawing ${subject}`);
    await new Parts(this.state, parent).draw(signal, range);
  }
}

/** A part has had its own tries. */
class PartFailure extends BacklotError {}

/** Works until the signal aborts, then hands back whatever it has in hand. Throws if Redis is of no more use. */
export async function work(connection: Connection, options: WorkOptions): Promise<void> {
  const { redis, address, queue, failed } = connection;
  const { shared, settings, lease, onMessage, onFailure } = options;
  const signal = AbortSignal.any([options.signal, failed]);
  await using runner = new SupervisedRunner({ retries: false });
  const catalog = await catalogOf(settings);
  const { device, formats } = await runner.open(withDefaults(settings, catalog));
  const onWarning = (message: string): void => onMessage(`warning: ${message}`);
  const state = { shared, runner, settings, catalog, formats, journal: new Journal(), device: device.name, onWarning };
  const listing: Listing = { ...formats, options: catalog.options };
  const processor = new EntryProcessor(state, connection, { ...options, signal });
  const stopped = new Promise((resolve) => signal.aborted ? resolve(0) : signal.addEventListener("abort", resolve));
  await Promise.race([connection.checkPersistence().then((risk) => risk && onWarning(risk)), stopped]);
  await Promise.race([redis.set(connection.formatsKey, JSON.stringify(listing)), stopped]);

  let inHand: Promise<unknown> | undefined;
  // BullMQ passes a signal only to a function that declares three parameters.
  const worker = new PacedWorker(queue.name, (entry, _token, lost) => inHand = processor.process(entry, lost!), {
    connection: redis,
    prefix: queue.opts.prefix,
    lockDuration: Math.ceil(1000 * lease),
    stalledInterval: Math.ceil(500 * lease),
    maxStalledCount: MOST_LOST_WORKERS - 1,
    runRetryDelay: RETRY_MS,
  });
  let clearing: Promise<unknown> | undefined;
  let warnedAt = -Infinity;
  worker.on("lockRenewalFailed", (ids) => ids.forEach((id) => worker.cancelJob(id)));
  worker.on("error", (error) => {
    // An outage is reported once, by the connection.
    if (failed.aborted || redis.status !== "ready" || "syscall" in error) return;
    if (performance.now() - warnedAt < WARNING_GAP_MS) return;
    warnedAt = performance.now();
    onMessage(`warning: ${address.hide(messageOf(error))}`);
  });
  worker.on("failed", (entry, { message }) => {
    if (!entry || message === CANCELLED) return;
    onFailure(
      `${quote(entry.id)} ${entry.finishedOn ? "failed" : "will be tried again"}: ${failureOf(message).message}`,
    );
    if (entry.finishedOn) clearing = clearParts(shared, entry);
  });
  options.onStart(device);

  await stopped;
  // `close` does not wait for the part in hand if its connection fails meanwhile.
  await Promise.race([Promise.allSettled([worker.close(), inHand]), sleep(CLOSE_MS, undefined, { ref: false })]);
  await clearing;
  failed.throwIfAborted();
}
