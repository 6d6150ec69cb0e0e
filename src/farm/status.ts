import type { Job as Entry, Queue } from "bullmq";
import { setTimeout as sleep } from "node:timers/promises";
import { BacklotError, type ErrorCode } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { Connection } from "./connection.ts";

export interface Failure {
  code: ErrorCode;
  message: string;
}

/** How far one input has come. Paths are relative to the shared folder. */
export interface InputStatus {
  submission: string;
  input: string;
  state: "waiting" | "running" | "done" | "failed" | "cancelled" | "passed over";
  /** While a shot that was split is running. */
  parts?: { done: number; total: number };
  outputs: string[];
  warnings?: string[];
  error?: Failure;
}

const POLL_MS = 250;
/** Orders start in the order that they were queued, so only the first few need watching. */
const WATCHED = 64;

/** The progress of an order that is to be dropped, and the reason that it fails with when it is. */
export const CANCELLED = "cancelled";

/** Once an order's outputs are being moved into place it is too late, since stopping would leave some of them. */
export function isCancelled({ progress, data, finishedOn, failedReason }: Entry): boolean {
  return finishedOn ? failedReason === CANCELLED : progress === CANCELLED && data?.next?.step !== "publish";
}

const submissionOf = ({ id, data }: Entry): string => String(data?.submission ?? id);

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
  const status = { submission: submissionOf(entry), input: String(data?.job?.input ?? id), outputs: [] };
  // The reason of an earlier try stays, even after a later one has succeeded.
  if (finishedOn && returnvalue) {
    return { ...status, state: "done", outputs: returnvalue.outputs ?? [], warnings: returnvalue.warnings };
  }
  if (isCancelled(entry)) return { ...status, state: "cancelled" };
  if (finishedOn) return { ...status, state: "failed", error: failureOf(failedReason) };
  if (!processedOn) return { ...status, state: "waiting" };
  const { processed = 0, unprocessed = 0, ignored = 0 } = await entry.getDependenciesCount();
  const total = processed + unprocessed + ignored;
  return { ...status, state: "running", parts: total > 0 ? { done: processed, total } : undefined };
}

/** The orders of one submission, or of all, oldest first. */
export async function listOrders(queue: Queue, submission?: string): Promise<Entry[]> {
  const all = (await queue.getJobs()).filter((entry) => entry && entry.name !== "part");
  const orders = all.filter((order) => submission === undefined || submissionOf(order) === submission);
  if (submission !== undefined && orders.length === 0) {
    throw new BacklotError("NOT_FOUND", `there is no submission ${quote(submission)}`);
  }
  const byId = new Intl.Collator("en", { numeric: true }).compare;
  return orders.sort((a, b) => a.timestamp - b.timestamp || byId(a.id!, b.id!));
}

export async function listStatus(queue: Queue, submission?: string): Promise<InputStatus[]> {
  return await Promise.all((await listOrders(queue, submission)).map(statusOf));
}

/** Gives each order's status as it is done, fails or is cancelled. */
export async function* outcomes(
  connection: Connection,
  submission: string,
  ids: string[],
): AsyncGenerator<InputStatus> {
  const { queue } = connection;
  const pending = new Set(ids);
  while (pending.size > 0) {
    const before = pending.size;
    const watched = pending.values().take(WATCHED).toArray();
    for (const [index, entry] of (await Promise.all(watched.map((id) => queue.getJob(id)))).entries()) {
      if (entry && !entry.finishedOn && !isCancelled(entry)) continue;
      pending.delete(watched[index]);
      const error: Failure = { code: "NOT_FOUND", message: "Redis no longer has it. Is its persistence on?" };
      yield entry ? await statusOf(entry) : { submission, input: watched[index], state: "failed", outputs: [], error };
    }
    if (pending.size < before) continue;
    // What has ended every worker must end the wait too.
    await connection.check();
    await sleep(POLL_MS);
  }
}
