// Which failures are tried again, in a batch, a service and a farm alike. Any other is the input's own, and would recur.
import type { ErrorCode } from "../base/errors.ts";

export const MOST_ATTEMPTS = 3;

/** How the attempt that failed differed from the next. */
export interface Circumstances {
  /** How many there have been. */
  attempts: number;
  /** Whether other tasks had used its process. */
  wasShared?: boolean;
  /** Whether the next may be on another machine, or after someone has mended this one. */
  mayMove?: boolean;
}

/** A process may be killed for no fault of its task. */
const OF_CHANCE: readonly ErrorCode[] = ["CRASHED"];
const OF_THE_PROCESS: readonly ErrorCode[] = ["TIMEOUT", "CONTEXT_LOST", "GL_ERROR", "INTERNAL"];
const OF_A_NEIGHBOUR: readonly ErrorCode[] = [...OF_THE_PROCESS, "PLUGIN_FAILED"];
const OF_THE_MACHINE: readonly ErrorCode[] = [...OF_THE_PROCESS, "NO_DEVICE", "MISSING_DEPENDENCY", "OUTPUT_FAILED"];

/** `isLoss` says that the failure ended its process. */
export function deservesRetry(
  code: ErrorCode,
  isLoss: boolean,
  { attempts, wasShared, mayMove }: Circumstances,
): boolean {
  if (attempts >= MOST_ATTEMPTS) return false;
  if (wasShared && (isLoss || OF_A_NEIGHBOUR.includes(code))) return true;
  return OF_CHANCE.includes(code) || (mayMove === true && OF_THE_MACHINE.includes(code));
}
