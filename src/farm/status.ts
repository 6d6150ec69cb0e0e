import type { Job as Entry, Queue } from "bullmq";
import { setTimeout as sleep } from "node:timers/promises";
import type { ErrorCode } from "../base/errors.ts";

export interface Failure {
  code: ErrorCode;
  message: string;
}

/** How far one input has come. Paths are relative to the shared folder. */
export interface InputStatus {
  submission: string;
  input: string;
  state: "waiting" | "running" | "done" | "failed";
  /** While a shot that was split is running. */
  parts?: { done: number; total: number };
  outputs: string[];
  error?: Failure;
}

const POLL_MS = 250;
/** Orders start in the order that they were queued, so only the first few need watching. */
const WATCHED = 64;

/** BullMQ keeps only the text of a failure. */
export function reasonOf({ code, message }: Failure): string {
  return `${code}: ${message}`;
}

/** The one reason that is BullMQ's own is that the job stalled too often. */
export function failureOf(reason: string): Failure {
  const [, code, message] = reason.match(/^([A-Z_]+): (.*)$/s) ?? [];
  if (code) return { code: code as ErrorCode, message };
  return { code: "CRASHED", message: /stalled/.test(reason) ? "each worker that took it was lost" : reason };
}

/** It must describe an entry that no worker would accept, too. */
async function statusOf(entry: Entry): Promise<InputStatus> {
  const { id, data, finishedOn, processedOn, returnvalue, failedReason = "" } = entry;
  const status = { submission: String(data?.submission ?? id), input: String(data?.job?.input ?? id), outputs: [] };
  // The reason of an earlier try stays, even after a later one has succeeded.
  if (finishedOn && returnvalue) return { ...status, state: "done", outputs: returnvalue.outputs ?? [] };
  if (finishedOn) return { ...status, state: "failed", error: failureOf(failedReason) };
  if (!processedOn) return { ...status, state: "waiting" };
  const { processed = 0, unprocessed = 0, ignored = 0 } = await entry.getDependenciesCount();
  const total = processed + unprocessed + ignored;
  return { ...status, state: "running", parts: total > 0 ? { done: processed, total } : undefined };
}

/** Every input that the queue knows of, oldest first. */
export async function listStatus(queue: Queue): Promise<InputStatus[]> {
  const entries = (await queue.getJobs()).filter((entry) => entry && entry.name !== "part");
  const byId = new Intl.Collator("en", { numeric: true }).compare;
  return await Promise.all(entries.sort((a, b) => a.timestamp - b.timestamp || byId(a.id!, b.id!)).map(statusOf));
}

/** Gives each order's status as it is done or fails. */
export async function* outcomes(queue: Queue, submission: string, ids: string[]): AsyncGenerator<InputStatus> {
  const pending = new Set(ids);
  while (pending.size > 0) {
    const before = pending.size;
    const watched = pending.values().take(WATCHED).toArray();
    for (const [index, entry] of (await Promise.all(watched.map((id) => queue.getJob(id)))).entries()) {
      if (entry && !entry.finishedOn) continue;
      pending.delete(watched[index]);
      const error: Failure = { code: "NOT_FOUND", message: "Redis no longer has it. Is its persistence on?" };
      yield entry ? await statusOf(entry) : { submission, input: watched[index], state: "failed", outputs: [], error };
    }
    if (pending.size === before) await sleep(POLL_MS);
  }
}
