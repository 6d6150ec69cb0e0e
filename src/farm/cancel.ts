// Cancelling marks an order and leaves it queued. The worker that has it, or takes it next, drops it and its parts.
import type { Job as Entry, Queue } from "bullmq";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, sendEach } from "./connection.ts";
import { clearParts } from "./parts_folder.ts";
import type { SharedFolder } from "./shared_folder.ts";
import { CANCELLED, isCancelled, listOrders } from "./status.ts";

const POLL_MS = 250;
/** How long `cancel` waits for workers to let go. One that has died never does. */
const LET_GO_MS = 6000;

/** Marks what is unfinished, and waits for workers to stop. With `shared`, it removes parts that no worker has. */
export async function cancel(connection: Connection, submission: string, shared?: SharedFolder): Promise<void> {
  const { queue } = connection;
  const unfinished = (await listOrders(queue, submission)).filter(({ finishedOn }) => !finishedOn);
  // As its progress, since a worker may be rewriting its data.
  await sendEach(unfinished, (order) => order.updateProgress(CANCELLED));

  const ids = new Set(unfinished.map(({ id }) => id));
  const inHand = async (): Promise<boolean> =>
    (await queue.getJobs(["active"])).some(({ id, parent }) => ids.has(parent?.id ?? id));
  for (const end = performance.now() + LET_GO_MS; await inHand() && performance.now() < end;) await sleep(POLL_MS);

  if (!shared) return;
  const begun = (await listOrders(queue, submission)).filter((order) => order.processedOn && isCancelled(order));
  for (const order of begun) await clearParts(shared, order);
}

/** Looks out for the cancelling of an order while a worker has it, or one of its parts. */
export class CancelWatch implements Disposable {
  readonly #cancelled = new AbortController();
  readonly signal = this.#cancelled.signal;
  #watching = true;

  constructor(readonly queue: Queue, readonly order: Entry) {
    if (isCancelled(order)) this.#cancelled.abort();
    else this.#watch();
  }

  /** Throws if the order has been marked by now. */
  async check(): Promise<void> {
    const order = await this.queue.getJob(this.order.id!);
    if (this.#watching && order?.progress === CANCELLED) this.#cancelled.abort();
    this.signal.throwIfAborted();
  }

  /** Makes the order safe from cancelling. */
  end(): void {
    this.#watching = false;
  }

  [Symbol.dispose](): void {
    this.end();
  }

  async #watch(): Promise<void> {
    while (await sleep(POLL_MS, true, { ref: false }) && this.#watching) await this.check().catch(() => {});
  }
}
