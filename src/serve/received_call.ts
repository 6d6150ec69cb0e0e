// Reads a client's call, which may be a stranger's. It runs in a renderer's process.
import { BacklotError, checkArgument, refuse } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { isPlainObject } from "../data/bytes.ts";
import { changeLimits, checkLimit, type Limits } from "../data/limits.ts";
import { catalogOf } from "../job/catalog.ts";
import { decode } from "../wire/messages.ts";
import type { OwnFields } from "./errand.ts";
import type { Upload } from "./upload.ts";

export type ReceivedCall = { method: string } & Record<string, unknown>;

function withUploads(value: unknown, uploads: Map<string, Upload>): unknown {
  if (Array.isArray(value)) return value.map((item) => withUploads(item, uploads));
  if (!isPlainObject(value)) return value;
  const held = typeof value.heldAs === "string" ? uploads.get(value.heldAs) : undefined;
  return held?.bytes ??
    Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withUploads(field, uploads)]));
}

export async function readCall(bytes: Uint8Array, uploads: Map<string, Upload>, own: OwnFields): Promise<ReceivedCall> {
  checkLimit(own.limit, "fileBytes", uploads.values().reduce((sum, upload) => sum + upload.bytes.length, bytes.length));
  const { value } = await decode<unknown>(ReadableStream.from([bytes])).next().catch(() => ({ value: undefined }));
  checkArgument(isPlainObject(value) && typeof value.method === "string", "the body is no call of Backlot's");
  const call = withUploads(value, uploads) as ReceivedCall;
  const { plugins } = await catalogOf(own);
  for (const name of [call.plugins ?? []].flat()) {
    if (plugins.some((plugin) => plugin.name === name)) continue;
    refuse(`the service has no plugin ${quote(name)}, and a client cannot send one. Give it to "backlot serve".`);
  }
  return call;
}

/** A client may lower a limit, and never raise one. */
export function lowered(own: Limits, wished: unknown): Limits {
  const limits = Object.entries(changeLimits(own, Object(wished)));
  return Object.fromEntries(limits.map(([name, value]) => [name, Math.min(value, own[name as keyof Limits])])) as
    & Record<string, number>
    & Limits;
}

export function refuseMethod(method: string): never {
  throw new BacklotError("INVALID_ARGUMENT", `a service has no call ${quote(method)}`);
}
