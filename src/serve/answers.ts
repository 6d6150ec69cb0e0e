// What a service answers with. Names and messages may hold a stranger's text, so each is encoded for its place.
import { lookup } from "mrmime";
import { asBacklotError, type ErrorCode } from "../base/errors.ts";
import { Watchdog } from "../base/waiting.ts";
import type { OutputFile } from "../batch/results.ts";

/** A failure that is the service's own, and no job's. */
export class Refusal extends Error {
  constructor(readonly status: number, readonly code: string, message: string, readonly headers: HeadersInit = {}) {
    super(message);
  }
}

/** Any other is the service's fault. */
const STATUSES: Partial<Record<ErrorCode, number>> = {
  INVALID_ARGUMENT: 400,
  LIMIT_EXCEEDED: 413,
  UNSUPPORTED: 415,
  INVALID_INPUT: 422,
  NOT_FOUND: 422,
  OUTSIDE_ROOT: 422,
  SHADER_FAILED: 422,
  MISSING_DEPENDENCY: 501,
  TIMEOUT: 504,
};
const [PIECE_BYTES, STALL_SECONDS] = [2 ** 18, 30];
/** Proxies refuse long headers. */
const MOST_WARNING_CHARACTERS = 3000;

/** Advice on options that a request cannot give. */
const FOR_OPERATORS = / `(limits?\.\w+|memory|timeout|root)` (raises|allows|widens)[^.]*\./g;

export function failure(thrown: unknown): Response {
  const { code, message } = thrown instanceof Refusal ? thrown : asBacklotError(thrown);
  const init = thrown instanceof Refusal
    ? { status: thrown.status, headers: thrown.headers }
    : { status: STATUSES[code as ErrorCode] ?? 500 };
  return Response.json({ error: { code, message: message.replace(FOR_OPERATORS, "") } }, init);
}

function warningsHeader(warnings: string[]): string {
  const ascii = (text: string): string =>
    JSON.stringify(text.slice(0, 400)).replace(
      /[^ -~]/g,
      (other) => `\\u${other.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  let room = MOST_WARNING_CHARACTERS;
  const shown = warnings.map(ascii).filter(({ length }) => (room -= length + 1) > 0);
  return `[${[...shown, ...shown.length < warnings.length ? [`"and ${warnings.length - shown.length} more"`] : []]}]`;
}

/** Lets go of an answer that its client has stopped taking. */
function expiring(bytes: Uint8Array | undefined): ReadableStream<Uint8Array> {
  let stalled: Watchdog;
  return new ReadableStream({
    start(controller): void {
      stalled = new Watchdog(
        STALL_SECONDS,
        () => (bytes = undefined, controller.error(new Error("the client stalled"))),
      );
    },
    pull(controller): void {
      controller.enqueue(bytes!.slice(0, PIECE_BYTES));
      bytes = bytes!.subarray(PIECE_BYTES);
      if (bytes.length > 0) return stalled.feed();
      stalled[Symbol.dispose]();
      controller.close();
    },
    cancel: () => stalled[Symbol.dispose](),
  });
}

export function fileAnswer({ name, bytes }: OutputFile, warnings: string[]): Response {
  const encoded = encodeURIComponent(name.slice(-200).toWellFormed())
    .replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return new Response(bytes.length > PIECE_BYTES ? expiring(bytes) : bytes, {
    headers: {
      "content-length": String(bytes.length),
      "content-type": lookup(name) ?? "application/octet-stream",
      "content-disposition": `inline; filename*=UTF-8''${encoded}`,
      ...warnings.length > 0 && { "backlot-warnings": warningsHeader(warnings) },
    },
  });
}
