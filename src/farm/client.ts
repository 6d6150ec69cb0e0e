// The Redis client, which sorts errors into those that pass and those that do not, and follows a cluster's redirections.
// Every key of the farm is in one slot, so one node serves it. ioredis's Cluster cannot use a cluster of one node,
// which does not know its own address.
import { type Command, Redis, type RedisOptions } from "ioredis";
import { messageOf } from "../base/errors.ts";

const RECONNECT_MS = 500;
/** A machine that loses power closes no connection. It is longer than BullMQ's longest wait for work, of 10 s. */
const SILENCE_MS = 20_000;
/** After this many, a redirection is taken for an outage. */
const PROMPT_REDIRECTIONS = 5;
const RECONNECT_AND_RESEND = 2;

/** Redis is there but takes no work, and has changed nothing. After a failover, only a new connection helps. */
const REFUSAL = /(^|-)(READONLY|MASTERDOWN|NOREPLICAS|LOADING|OOM|MISCONF|BUSY|CLUSTERDOWN|TRYAGAIN|ASK) /;
/** Only a person can cure these. Within a script, each version of Redis has its own words for them. */
const PERMANENT = [
  /\b(NOPERM|NOAUTH|WRONGPASS|WRONGTYPE|CROSSSLOT|DENIED) /,
  /unknown (redis |valkey |sub)?command/i,
  /user executing the script|ACL failure|invalid password|DB index is out of range/,
];
const REDIRECTION = /^MOVED \d+ (.*):(\d+)$/;

interface Node {
  host: string;
  port: number;
}

/** What a client shares with the copies that BullMQ makes of it. */
export interface Shared {
  /** Whether outages are waited out. */
  patient: boolean;
  /** Aborts, with the cause as its reason, once Redis is of no more use. */
  failure: AbortController;
  /** The URL's node, and in a cluster the others. They are tried in turn during an outage. */
  nodes: Node[];
}

export class Client extends Redis {
  /** Gets what Redis said, or nothing if the connection was lost. */
  onOutage?: (refusal?: string) => void;
  readonly #shared: Shared;
  readonly #unanswered = new Set<Command>();
  #redirection: Node | undefined;
  #redirections = 0;
  #turn = 0;

  constructor(options: Omit<RedisOptions, "replyMapping">, shared: Shared) {
    // Not `lazyConnect`: BullMQ's lazy copy never recovers from a failed first try.
    super({ ...options, maxRetriesPerRequest: null, enableReadyCheck: false, socketTimeout: SILENCE_MS });
    this.#shared = shared;
    this.options.retryStrategy = () => this.#retry();
    this.options.reconnectOnError = (error) => this.#sort(error);
    this.on("error", (error) => {
      if (shared.patient && !isPermanent(error)) return;
      shared.failure.abort(/^Socket timeout/.test(error.message) ? "it does not answer" : error);
    });
    const { signal } = shared.failure;
    signal.addEventListener("abort", () => {
      // ioredis keeps a command that an outage cut short until a connection succeeds.
      for (const command of this.#unanswered) command.reject(new Error(messageOf(signal.reason)));
      this.disconnect();
    });
  }

  override duplicate(override?: Partial<RedisOptions>): never {
    return new Client({ ...this.options, ...override }, this.#shared) as never;
  }

  override sendCommand(...args: Parameters<Redis["sendCommand"]>): unknown {
    const [command] = args;
    const { signal } = this.#shared.failure;
    if (signal.aborted) {
      command.reject(new Error(messageOf(signal.reason)));
      return command.promise;
    }
    if (!this.#unanswered.has(command)) {
      const forget = (): boolean => this.#unanswered.delete(command);
      this.#unanswered.add(command);
      command.promise.then(forget, forget);
    }
    return super.sendCommand(...args);
  }

  /** Notes a cluster's nodes, so that the farm outlives the one in the URL. */
  async learnNodes(): Promise<void> {
    const { nodes } = this.#shared;
    for (const [, , ...servers] of await this.cluster("SLOTS")) {
      for (const [host, port] of servers) {
        const node = { host: host || this.options.host!, port };
        if (!nodes.some((known) => known.host === node.host && known.port === port)) nodes.push(node);
      }
    }
  }

  #sort(error: Error): false | typeof RECONNECT_AND_RESEND {
    const [, host, port] = REDIRECTION.exec(error.message) ?? [];
    if (port) {
      this.#redirection = { host: host || this.options.host!, port: Number(port) };
      return RECONNECT_AND_RESEND;
    }
    if (this.#shared.patient && REFUSAL.test(error.message)) {
      this.onOutage?.(error.message);
      return RECONNECT_AND_RESEND;
    }
    if (isPermanent(error)) this.#shared.failure.abort(error);
    return false;
  }

  /** Chooses the node to connect to. Gives the milliseconds to wait first, or null to give up. */
  #retry(): number | null {
    const { patient, nodes, failure } = this.#shared;
    const redirection = this.#redirection;
    this.#redirection = undefined;
    Object.assign(this.options, redirection ?? nodes[this.#turn++ % nodes.length]);
    if (redirection && this.#redirections++ < PROMPT_REDIRECTIONS) return 0;
    if (!patient) failure.abort(redirection ? "its nodes keep redirecting to each other" : "it closed the connection");
    if (failure.signal.aborted) return null;
    this.onOutage?.();
    return RECONNECT_MS;
  }
}

function isPermanent({ message }: Error): boolean {
  return PERMANENT.some((pattern) => pattern.test(message));
}
