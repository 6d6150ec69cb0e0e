import { printable } from "./text.ts";

/** The kinds of failure that a program can tell apart. */
export type ErrorCode =
  | "INVALID_ARGUMENT"
  | "NOT_FOUND"
  | "INVALID_INPUT"
  | "UNSUPPORTED"
  | "OUTSIDE_ROOT"
  | "LIMIT_EXCEEDED"
  | "OUTPUT_FAILED"
  | "SHADER_FAILED"
  | "GL_ERROR"
  | "DISPOSED"
  | "MISSING_DEPENDENCY"
  | "NO_DEVICE"
  | "CONTEXT_LOST"
  | "TIMEOUT"
  | "CRASHED"
  | "PLUGIN_FAILED"
  | "INTERNAL";

/** The Workers that a frame passes through. */
export type StageName = "loader" | "render" | "readback";

/**
 * Every failure that Backlot reports.
 *
 * ```ts
 * throw new BacklotError("INVALID_INPUT", "line 3: a face needs three vertices");
 * ```
 */
export class BacklotError extends Error {
  /** Always "BacklotError". */
  override name = "BacklotError";
  /** What kind of failure it is. */
  readonly code: ErrorCode;
  /** The Worker that it happened on, if any. */
  stage?: StageName;
  /** The plugin whose code was running, if any. */
  plugin?: string;

  /** Makes an error whose message is fit to show to a user. */
  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** An error as it crosses threads, since cloning one drops its class and fields. */
export interface ErrorRecord {
  code: ErrorCode;
  message: string;
  stage?: StageName;
  plugin?: string;
  cause?: { message: string; stack?: string };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Passes a BacklotError through, and makes anything else the cause of a new one. */
export function asBacklotError(error: unknown, code: ErrorCode = "INTERNAL"): BacklotError {
  return error instanceof BacklotError ? error : new BacklotError(code, messageOf(error), { cause: error });
}

/** Puts what the failure is about, such as a file's name, before its message. */
export function about(subject: string, error: unknown, code: ErrorCode): BacklotError {
  const inner = asBacklotError(error, code);
  const outer = new BacklotError(inner.code, `${subject}: ${inner.message}`, { cause: inner.cause });
  return Object.assign(outer, { stage: inner.stage, plugin: inner.plugin });
}

export function toRecord(thrown: unknown, stage?: StageName): ErrorRecord {
  const { code, message, plugin, cause, stage: origin } = asBacklotError(thrown);
  const record = { code, message, plugin, stage: origin ?? stage };
  return cause instanceof Error ? { ...record, cause: { message: cause.message, stack: cause.stack } } : record;
}

export function fromRecord({ code, message, stage, plugin, cause }: ErrorRecord): BacklotError {
  const options = cause && { cause: Object.assign(new Error(cause.message), { stack: cause.stack }) };
  return Object.assign(new BacklotError(code, message, options), { stage, plugin });
}

/** Refuses a wrong argument or option, with the code `INVALID_ARGUMENT`. */
export function refuse(problem: string): never {
  throw new BacklotError("INVALID_ARGUMENT", problem);
}

/** Does so unless a condition holds. */
export function checkArgument(condition: unknown, message: string): asserts condition {
  if (!condition) refuse(message);
}

/** Refuses a damaged or senseless file, with the code `INVALID_INPUT`. */
export function invalid(problem: string): never {
  throw new BacklotError("INVALID_INPUT", problem);
}

export function printWarning(message: string): void {
  console.warn("%s", printable(`backlot: ${message}`));
}
