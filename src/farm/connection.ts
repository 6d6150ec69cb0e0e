import { type JobsOptions, Queue } from "bullmq";
import { Redis } from "ioredis";
import { BacklotError, messageOf } from "../base/errors.ts";
import type { RedisAddress } from "./address.ts";

export const QUEUE_NAME = "backlot";
/** Where workers list the formats that they read and write, so that a submitter needs none of their plugins. */
export const FORMATS_KEY = "backlot:formats";
const ADDED_AT_ONCE = 500;
const CONNECT_MS = 3000;
const RECONNECT_MS = 500;
/** A machine that loses power closes no connection. It is longer than BullMQ's longest wait for work, of 10 s. */
const SILENCE_MS = 20_000;
/** Redis is there but takes no work, and has changed nothing. After a failover, only a new connection helps. */
const REFUSAL = /(^|-)(READONLY|MASTERDOWN|NOREPLICAS|LOADING|OOM|MISCONF) /;
/** Refusals that are closer together than this are one outage. */
const REFUSAL_GAP_MS = 5000;
const RECONNECT_AND_RESEND = 2;

/** A connection to Redis, and the farm's queue on it. */
export class Connection implements Disposable {
  readonly queue: Queue;

  private constructor(readonly redis: Redis, readonly address: RedisAddress) {
    this.queue = new Queue(QUEUE_NAME, { connection: redis });
    this.queue.on("error", () => {}); // The command that it affects rejects.
  }

  /** The first try must succeed. With `onOutage`, later outages are waited out; without, they fail what is asked. */
  static async open(address: RedisAddress, onOutage?: (message: string) => void): Promise<Connection> {
    let [connected, up, refusedAt] = [false, false, -Infinity];
    const tell = (message: string): void =>
      void (performance.now() - refusedAt > REFUSAL_GAP_MS && onOutage?.(message));
    // Not `lazyConnect`: BullMQ copies these options, and its lazy copy never recovers from a failed first try.
    const redis = new Redis({
      ...address.options(),
      maxRetriesPerRequest: null,
      retryStrategy: () => connected && onOutage ? RECONNECT_MS : null,
      socketTimeout: onOutage && SILENCE_MS,
      reconnectOnError({ message }) {
        if (!onOutage || !REFUSAL.test(message)) return false;
        tell(`waiting for Redis at ${address}, which says: ${address.hide(message)}`);
        refusedAt = performance.now();
        return RECONNECT_AND_RESEND;
      },
    });
    const { promise, resolve, reject } = Promise.withResolvers();
    redis.once("ready", resolve).on("error", reject).once("end", () => reject("it closed the connection"));
    const timer = setTimeout(() => reject("it does not answer"), CONNECT_MS);
    try {
      await promise;
    } catch (error) {
      redis.disconnect();
      throw new BacklotError("MISSING_DEPENDENCY", `cannot use Redis at ${address}: ${address.hide(messageOf(error))}`);
    } finally {
      clearTimeout(timer);
    }
    connected = up = true;
    redis.on("reconnecting", () => {
      if (up) tell(`lost Redis at ${address}; waiting for it to come back`);
      up = false;
    });
    redis.on("ready", () => {
      up = true;
      tell("Redis is back");
    });
    return new Connection(redis, address);
  }

  /** Not `addBulk`: after an outage ioredis sends a lone command again, but fails a pipeline that was half answered. */
  async add(entries: { name: string; data: unknown; opts: JobsOptions }[]): Promise<void> {
    for (let start = 0; start < entries.length; start += ADDED_AT_ONCE) {
      const batch = entries.slice(start, start + ADDED_AT_ONCE);
      await Promise.all(batch.map(({ name, data, opts }) => this.queue.add(name, data, opts)));
    }
  }

  [Symbol.dispose](): void {
    this.redis.disconnect();
  }
}
