// What a service answers with. Names and messages may hold a stranger's text, so each is encoded for its place.
import { lookup } from "mrmime";
import { asBacklotError, type ErrorCode } from "../base/errors.ts";
import type { OutputFile } from "../batch/results.ts";

export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array;
  /** The message of a failure. */
  problem?: string;
}

export function textAnswer(text: string, type: string): Answer {
  return { status: 200, headers: { "content-type": `${type}; charset=utf-8` }, body: new TextEncoder().encode(text) };
}

export const jsonAnswer = (value: unknown): Answer => textAnswer(JSON.stringify(value), "application/json");

/** A failure that is the service's own, and no job's. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Answer["headers"] = {},
  ) {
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
/** Every answer has these. */
export const HEADERS = {
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
  "content-security-policy": "default-src 'self'; img-src blob: data:; media-src blob:; frame-ancestors 'none'",
};
/** Proxies refuse long headers. */
const MOST_WARNING_CHARACTERS = 3000;
const MOST_SHOWN = 48;

/** Advice on options that a request cannot give. */
export const FOR_OPERATORS = / `(limits?\.\w+|memory|timeout|root)` (raises|allows|widens)[^.]*\./g;

export function failure(thrown: unknown): Answer {
  const { code, message } = thrown instanceof Refusal ? thrown : asBacklotError(thrown);
  const { status, headers } = thrown instanceof Refusal
    ? thrown
    : { status: STATUSES[code as ErrorCode] ?? 500, headers: {} };
  const answer = jsonAnswer({ error: { code, message: message.replace(FOR_OPERATORS, "") } });
  return { ...answer, status, headers: { ...answer.headers, ...headers }, problem: message };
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

/** For a page, which shows each file and saves them as one. */
export async function formAnswer(files: readonly OutputFile[], whole: OutputFile, facts: object): Promise<Answer> {
  const form = new FormData();
  const blobOf = ({ name, bytes }: OutputFile): Blob => new Blob([bytes], { type: lookup(name) });
  // A part's own name would lose its quotes.
  form.append("about", JSON.stringify({ name: whole.name, names: files.map(({ name }) => name), ...facts }));
  form.append("whole", blobOf(whole));
  for (const file of files.length > 1 ? files.slice(0, MOST_SHOWN) : []) form.append("file", blobOf(file));
  const response = new Response(form);
  return {
    status: 200,
    headers: { "content-type": response.headers.get("content-type")! },
    body: await response.bytes(),
  };
}

export function fileAnswer({ name, bytes }: OutputFile, warnings: string[]): Answer {
  const encoded = encodeURIComponent(name.slice(-200).toWellFormed())
    .replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return {
    status: 200,
    body: bytes,
    headers: {
      "content-type": lookup(name) ?? "application/octet-stream",
      "content-disposition": `inline; filename*=UTF-8''${encoded}`,
      ...warnings.length > 0 && { "backlot-warnings": warningsHeader(warnings) },
    },
  };
}
