// Where all of a service's work enters a renderer's process, which the deadline and the memory mark can end.
import type { Limits } from "../data/limits.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Delegate } from "../runner/child.ts";
import type { Order } from "./respond.ts";
import type { Upload } from "./upload.ts";

export const ERRAND_URL: string = import.meta.url;

/** The fields of a job that are the operator's. */
export type OwnFields =
  & Pick<CheckedJob, "timeout" | "memory" | "plugin" | "without" | "device" | "tile">
  & { limit: Limits };

/** It has either an `order` or a `call`. */
export interface Errand {
  own: OwnFields;
  /** Of the uploads that it uses. */
  ids: string[];
  /** Those uploads, unless the process may still have them. */
  held?: Record<string, Upload>;
  order?: Order;
  body?: Upload;
  /** A client's message, as it came. */
  call?: Uint8Array;
  /** Whether that is for a live scene. */
  isLive?: boolean;
}

export interface Outcome<Result> {
  result?: Result;
  lacksUploads?: true;
}

/** Those of the last errand that had any. A drag or a batch uses the same ones again and again. */
let kept = new Map<string, Upload>();

const runErrand: Delegate<Errand, Outcome<unknown>, unknown> = async (errand, runner, hooks) => {
  const { own, ids, held, order, body, call, isLive } = errand;
  if (held) kept = new Map(Object.entries(held));
  if (!ids.every((id) => kept.has(id))) return { lacksUploads: true };
  const uploads = new Map(ids.map((id) => [id, kept.get(id)!]));
  if (order) {
    const { respond } = await import("./respond.ts");
    const all = [...uploads.values(), ...body ? [body] : []];
    return { result: await respond({ ...order, fields: { ...order.fields, ...own } }, all, runner, hooks) };
  }
  const request = await (await import("./received_call.ts")).readCall(call!, uploads, own);
  if (isLive) return { result: await (await import("./live_calls.ts")).doLiveCall(request, own, hooks) };
  return { result: await (await import("./task_calls.ts")).doTaskCall(request, own, runner, hooks) };
};

export default runErrand;
