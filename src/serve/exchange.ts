// One request on its connection: what it sends, whether its client is still there, and the sending of its answer.
import { on } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { Watchdog } from "../base/waiting.ts";
import { checkLimit, gather, type Limits } from "../data/limits.ts";
import { type Answer, HEADERS, Refusal } from "./answers.ts";
import { MOST_ANSWER_BYTES } from "./settings.ts";

/** How long the rest of a refused upload is taken, since many clients read no answer until they have sent it all. */
export const DRAIN_MS = 2000;
const PIECE_BYTES = 2 ** 18;
/** How long a client may take none of its answer. */
const STALL_SECONDS = 30;

export class Exchange {
  readonly path: string;
  readonly query: string;
  /** Aborts when the client has gone. */
  readonly left: AbortSignal;
  readonly #response: ServerResponse;

  constructor(readonly request: IncomingMessage, response: ServerResponse) {
    const url = URL.parse(request.url!, "http://localhost");
    const leaving = new AbortController();
    this.path = url?.pathname ?? "";
    this.query = url?.search ?? "";
    this.left = leaving.signal;
    this.#response = response;
    const leave = (): void => leaving.abort(new Refusal(499, "CANCELLED", "the client left"));
    response.on("close", leave);
    request.on("error", leave);
  }

  async body(limits: Limits, signal: AbortSignal): Promise<Uint8Array> {
    const { request } = this;
    checkLimit(limits, "fileBytes", Number(request.headers["content-length"] ?? 0));
    if (request.headers.expect) this.#response.writeContinue();
    // The stream's own iterator would close the connection at a refusal, before that could be sent.
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const [chunk] of on(request, "data", { signal, close: ["end"] })) yield chunk;
    }
    return await gather(chunks(), limits);
  }

  /** Sends the start of an answer, or more of it. A client that falls too far behind is dropped. */
  stream(type: string, parts: Uint8Array[]): void {
    const response = this.#response;
    if (!response.headersSent) response.writeHead(200, { ...HEADERS, "content-type": type, "x-accel-buffering": "no" });
    if (response.writableLength > MOST_ANSWER_BYTES) response.destroy();
    for (const part of response.destroyed ? [] : parts) response.write(part);
  }

  /** After `stream`, only its body counts. */
  async send({ status, headers, body }: Answer): Promise<void> {
    const { request } = this;
    const response = this.#response;
    using stalled = new Watchdog(STALL_SECONDS, () => response.destroy());
    function* pieces(): Generator<Uint8Array> {
      for (let at = 0; at < body.length; at += PIECE_BYTES) {
        stalled.feed();
        yield body.subarray(at, at + PIECE_BYTES);
      }
    }
    if (!response.headersSent) response.writeHead(status, { ...headers, ...HEADERS, "content-length": body.length });
    await pipeline(pieces(), response).catch(() => {}); // The client has gone.
    if (request.complete) return;
    request.resume();
    setTimeout(() => request.complete || request.destroy(), DRAIN_MS);
  }
}
