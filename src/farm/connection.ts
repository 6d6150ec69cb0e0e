import { type JobsOptions, Queue } from "bullmq";
import { once } from "node:events";
import { BacklotError, messageOf } from "../base/errors.ts";
import type { RedisAddress } from "./address.ts";
import { Client, type Shared } from "./client.ts";

const QUEUE_NAME = "backlot";
const PLAIN_KEYS = { prefix: "bull", formats: "backlot:formats" };
/** The braces put every key in one slot, as BullMQ's scripts need. */
const CLUSTER_KEYS = { prefix: "{backlot}", formats: "{backlot}:formats" };
const SENT_AT_ONCE = 500;
const CONNECT_MS = 3000;
/** An outage is over once a connection has lasted this long, since Redis may accept one and then refuse its work. */
const SETTLED_MS = 1000;

/** Not a pipeline: after an outage ioredis sends a lone command again, but fails a pipeline that was half answered. */
export async function sendEach<T>(items: T[], send: (item: T) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < items.length; start += SENT_AT_ONCE) {
    await Promise.all(items.slice(start, start + SENT_AT_ONCE).map(send));
  }
}

/** Tells of each outage once, and of its end. */
function reportOutages(redis: Client, address: RedisAddress, tell: (message: string) => void): void {
  const told = new Set<string | undefined>();
  let settling: ReturnType<typeof setTimeout> | undefined;
  redis.onOutage = (refusal) => {
    clearTimeout(settling);
    const kind = refusal?.split(" ")[0];
    if (refusal ? told.has(kind) : told.size > 0) return;
    told.add(kind);
    tell(
      refusal
        ? `waiting for Redis at ${address}, which says: ${address.hide(refusal)}`
        : `lost Redis at ${address}; waiting for it to come back`,
    );
  };
  redis.on("close", () => clearTimeout(settling)).on("ready", () => {
    if (told.size === 0) return;
    settling = setTimeout(() => {
      told.clear();
      tell("Redis is back");
    }, SETTLED_MS);
  });
}

/** A connection to Redis, and the farm's queue on it. */
export class Connection implements Disposable {
  readonly queue: Queue;
  /** Where workers list the formats that they read and write, so that a submitter needs none of their plugins. */
  readonly formatsKey: string;

  private constructor(
    readonly redis: Client,
    readonly address: RedisAddress,
    /** Aborts once Redis is of no more use. Every command then fails with the cause, which is also its reason. */
    readonly failed: AbortSignal,
    { prefix, formats }: typeof PLAIN_KEYS,
  ) {
    this.formatsKey = formats;
    this.queue = new Queue(QUEUE_NAME, { connection: redis, prefix, skipMetasUpdate: true });
    this.queue.on("error", () => {}); // The command that it affects rejects.
  }

  /** The first try must succeed. With `onOutage`, later outages are waited out; without, they fail what is asked. */
  static async open(address: RedisAddress, onOutage?: (message: string) => void): Promise<Connection> {
    const options = address.options();
    const failure = new AbortController();
    const shared: Shared = { patient: false, failure, nodes: [{ host: options.host, port: options.port }] };
    const redis = new Client(options, shared);
    const timer = setTimeout(() => failure.abort("it does not answer"), CONNECT_MS);
    try {
      await once(redis, "ready", { signal: failure.signal });
      const cluster = /^cluster_enabled:1/m.test(await redis.info());
      clearTimeout(timer);
      if (onOutage) {
        shared.patient = true;
        reportOutages(redis, address, onOutage);
        if (cluster) await redis.on("ready", () => redis.learnNodes().catch(() => {})).learnNodes();
      }
      const connection = new Connection(redis, address, failure.signal, cluster ? CLUSTER_KEYS : PLAIN_KEYS);
      await connection.check();
      return connection;
    } catch (error) {
      clearTimeout(timer);
      failure.abort(error);
      throw unusable(address, failure.signal.reason);
    }
  }

  /** Runs a script on the queue's keys, and so fails if Redis can no longer serve the farm. */
  async check(): Promise<void> {
    await this.queue.getJobCounts();
  }

  /** A warning if a restart of Redis would lose what was queued. */
  async checkPersistence(): Promise<string | undefined> {
    if (!/^aof_enabled:0/m.test(await this.redis.info("persistence"))) return undefined;
    const problem = `Redis at ${this.address} keeps no append-only file, so its restart would lose queued work`;
    return `${problem}. Start it with --appendonly yes.`;
  }

  add(entries: { name: string; data: unknown; opts: JobsOptions }[]): Promise<void> {
    return sendEach(entries, ({ name, data, opts }) => this.queue.add(name, data, opts));
  }

  [Symbol.dispose](): void {
    this.redis.disconnect();
  }
}

export function unusable(address: RedisAddress, cause: unknown): BacklotError {
  return new BacklotError("MISSING_DEPENDENCY", `cannot use Redis at ${address}: ${address.hide(messageOf(cause))}`);
}
