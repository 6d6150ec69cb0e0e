// A client's way to a service. It sends each large file once, and waits while the service is busy.
import { setTimeout as sleep } from "node:timers/promises";
import { BacklotError, checkArgument, type ErrorCode, messageOf } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import { TOKEN_VARIABLE } from "../../base/system.ts";
import { VERSION } from "../../base/version.ts";
import { isPlainObject } from "../../data/bytes.ts";
import { DEFAULT_LIMITS } from "../../data/limits.ts";
import { stampOf } from "../../job/sources.ts";
import { DISK } from "../../stages/loader/trees.ts";
import { decode, encode, type Reply } from "../../wire/messages.ts";
import { LocalFile } from "./copies.ts";
import { CALL_TYPE, type HeldFile } from "./protocol.ts";

/** A smaller file goes with each call that needs it. */
const LEAST_HELD_BYTES = 2 ** 17;
const MOST_BUSY_SECONDS = 300;
/** Other clients' uploads may push out this one's before it has used them. */
const MOST_RESENDS = 2;
const BUSY = 503;
const FORGOTTEN = 410;
const NO_TOKEN = 401;
const TOO_LARGE = 413;

export interface ReplyHooks {
  signal?: AbortSignal;
  /** The next event waits for it. */
  onEvent?(event: string, value: unknown): void | Promise<void>;
}

/** A refusal of the request itself. */
class Refused extends BacklotError {
  constructor(readonly status: number, code: ErrorCode, message: string) {
    super(code, message);
  }
}

export class Connection {
  readonly #url: URL;
  /** The ids of the files that have been sent, by their paths and stamps. */
  readonly #held = new Map<string, Promise<string>>();

  constructor(address: string) {
    const url = URL.parse(address.replace(/\/*$/, "/"));
    const isWeb = url !== null && ["http:", "https:"].includes(url.protocol);
    checkArgument(isWeb, "`remote` takes a service's address, such as http://localhost:8740");
    checkArgument(!url.username && !url.password, `\`remote\` holds no password. Put the token in ${TOKEN_VARIABLE}.`);
    this.#url = url;
  }

  /** Each `LocalFile` in the request is sent too. */
  async call<Result>(route: string, request: object, { signal, onEvent }: ReplyHooks = {}): Promise<Result> {
    for await (const { event, value } of this.replies(route, request, signal)) {
      if (event === undefined) return value as Result;
      await onEvent?.(event, value);
    }
    throw new BacklotError("CRASHED", `${this.#name} ended the call without an answer`);
  }

  /** The same, as a call's messages. An error among them is thrown. */
  async *replies(route: string, request: object, signal?: AbortSignal): AsyncGenerator<Reply> {
    const reader = (await this.#postCall(route, request, signal)).body!.getReader();
    const chunks = { next: () => reader.read().catch((error) => this.#lost(error, signal)) };
    // A body that has begun to come goes on after its request's signal.
    const leave = (): Promise<void> => reader.cancel().catch(() => {});
    signal?.addEventListener("abort", leave);
    try {
      for await (const reply of decode<Reply>({ [Symbol.asyncIterator]: () => chunks } as AsyncIterable<Uint8Array>)) {
        signal?.throwIfAborted();
        if (reply.error) throw reply.error;
        yield reply;
      }
      signal?.throwIfAborted();
    } finally {
      signal?.removeEventListener("abort", leave);
      await leave();
    }
  }

  /** Has the service forget what it holds for this client. It does so anyway in the end. */
  async release(): Promise<void> {
    const ids = (await Promise.allSettled(this.#held.values())).flatMap((sent) => "value" in sent ? sent.value : []);
    this.#held.clear();
    if (ids.length === 0) return;
    const query = new URLSearchParams(ids.map((id) => ["upload", id]));
    await this.#post(`uploads/forget?${query}`, [], AbortSignal.timeout(1000)).then(
      ({ body }) => body?.cancel(),
      () => {},
    );
  }

  get #name(): string {
    return `the service at ${quote(this.#url.href.slice(0, -1))}`;
  }

  async #postCall(route: string, request: object, signal?: AbortSignal): Promise<Response> {
    for (let resends = 0;; resends++) {
      const ids = new Set<string>();
      const message = await this.#withFiles(request, ids, signal) as object;
      const query = new URLSearchParams([["version", VERSION], ...[...ids].map((id) => ["upload", id])]);
      try {
        return await this.#post(`${route}${route.includes("?") ? "&" : "?"}${query}`, encode(message as Reply), signal);
      } catch (error) {
        if (!(error instanceof Refused) || error.status !== FORGOTTEN || resends === MOST_RESENDS) throw error;
        this.#held.clear();
      }
    }
  }

  async #withFiles(value: unknown, ids: Set<string>, signal?: AbortSignal): Promise<unknown> {
    const visit = (inner: unknown): Promise<unknown> => this.#withFiles(inner, ids, signal);
    if (value instanceof LocalFile) return await this.#send(value, ids, signal);
    if (Array.isArray(value)) {
      return value.some((item) => item instanceof Object) ? Array.fromAsync(value, visit) : value;
    }
    if (!isPlainObject(value)) return value;
    return Object.fromEntries(
      await Array.fromAsync(Object.entries(value), async ([key, each]) => [key, await visit(each)]),
    );
  }

  async #send({ path }: LocalFile, ids: Set<string>, signal?: AbortSignal): Promise<Uint8Array | HeldFile> {
    const stamp = stampOf(path);
    const read = (): Promise<Uint8Array> => DISK.read(path, DEFAULT_LIMITS);
    if (!(parseInt(stamp) >= LEAST_HELD_BYTES)) return await read();
    const key = `${stamp} ${path}`;
    const upload = async (): Promise<string> => (await (await this.#post("uploads", [await read()], signal)).json()).id;
    const id = await this.#held.getOrInsertComputed(key, upload).catch((error) => {
      this.#held.delete(key);
      throw error;
    });
    ids.add(id);
    return { heldAs: id };
  }

  async #post(route: string, parts: Uint8Array[], signal?: AbortSignal): Promise<Response> {
    const token = Deno.env.get(TOKEN_VARIABLE);
    const headers = { "content-type": CALL_TYPE, ...token && { authorization: `Bearer ${token}` } };
    const body = new Blob(parts as BlobPart[]);
    for (let waited = 0;; waited++) {
      // The files and the token are for this address alone.
      const response = await fetch(new URL(route, this.#url), {
        method: "POST",
        headers,
        body,
        signal,
        redirect: "manual",
      })
        .catch((error) => this.#lost(error, signal));
      if (response.ok) return response;
      const refusal = await this.#refusalOf(response, token);
      if (response.status !== BUSY || waited === MOST_BUSY_SECONDS) throw refusal;
      await sleep(1000, undefined, { signal }).catch(() => signal!.throwIfAborted());
    }
  }

  async #refusalOf(response: Response, token: string | undefined): Promise<Refused> {
    const { status } = response;
    const { error } = Object(await response.json().catch(() => undefined));
    if (status === NO_TOKEN) {
      const problem = token ? `does not take the token in ${TOKEN_VARIABLE}` : `needs its token in ${TOKEN_VARIABLE}`;
      return new Refused(status, "NO_DEVICE", `${this.#name} ${problem}`);
    }
    const reason = typeof error?.message === "string" ? error.message : `status ${status}. Is it Backlot's?`;
    return new Refused(
      status,
      status === TOO_LARGE ? "LIMIT_EXCEEDED" : "NO_DEVICE",
      `${this.#name} refused: ${reason}`,
    );
  }

  #lost(error: unknown, signal?: AbortSignal): never {
    signal?.throwIfAborted();
    const reason = messageOf((error as Error).cause ?? error).split(": ").at(-1)!.replace(/ \(os error \d+\)/, "");
    throw new BacklotError("NO_DEVICE", `cannot reach ${this.#name}: ${reason}`, { cause: error });
  }
}
