// What the queue stores. Whoever can reach Redis can write it, so a worker trusts none of it.
import { z } from "zod";
import { BacklotError } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { validate } from "../base/validate.ts";
import type { Job } from "../job/job.ts";
import { parseJob } from "../job/schema.ts";

/** The version that is written. Every earlier one must keep loading. */
export const ORDER_VERSION = 1;
/** A longer shot gets longer parts, so that one order cannot flood the queue. */
const MOST_PARTS = 1000;

/** The first and the last of some frames. */
export type Range = readonly [number, number];

/** The fields that each worker sets for itself. */
const WORKER_FIELDS = ["plugin", "device", "limit", "timeout", "memory"] as const;
export type WorkerSettings = Pick<Job, (typeof WORKER_FIELDS)[number]>;

const LOCAL_FIELDS: Partial<Record<keyof Job, string>> = {
  jobs: "start more workers",
  resume: "its queue keeps track of what is done",
  shard: "it splits the work itself",
  report: "the submitter writes it",
};

/** One input of a submission. Its paths are relative to the shared folder. */
export interface Order {
  version: number;
  submission: string;
  /** Its `input` is one file. */
  job: Job & { input: string };
  /** What `{name}` and `{ext}` stand for. */
  name: string;
  ext: string;
  /** How many frames a part has. */
  chunk: number;
  /** Written by workers: what is left to do, and how many frames the whole shot has. */
  next?: { step: "join" | "publish"; frames: number };
}

const version = z.literal(ORDER_VERSION, `this Backlot reads queued jobs of version ${ORDER_VERSION}`);
const index = z.int().nonnegative();

const orderSchema = z.strictObject({
  version,
  submission: z.string().min(1),
  job: z.looseObject({ input: z.string() }),
  name: z.string(),
  ext: z.string().regex(/^[^/]*$/, "it cannot hold a slash"),
  chunk: z.int().positive(),
  next: z.strictObject({ step: z.enum(["join", "publish"]), frames: z.int().positive() }).optional(),
});

/** A part is a child of its order in the queue, and takes everything else from there. */
const partSchema = z.strictObject({ version, range: z.tuple([index, index]) });

/** Refuses the fields that a queued job cannot have. `label` gives a field's name as the user wrote it. */
export function checkFarmFields(job: Partial<Job>, label: (field: string) => string = quote): void {
  const reasons = [
    ...WORKER_FIELDS.map((field) => [field, "each worker sets it, on `backlot farm work`"]),
    ...Object.entries(LOCAL_FIELDS),
  ];
  for (const [field, reason] of reasons) {
    if (job[field as keyof Job] === undefined) continue;
    throw new BacklotError("INVALID_ARGUMENT", `${label(field)} cannot be sent to a farm: ${reason}`);
  }
}

export function parseOrder(data: unknown): Order {
  const order = validate(orderSchema, data, "INVALID_ARGUMENT");
  checkFarmFields(order.job);
  return { ...order, job: parseJob(order.job) as Order["job"] };
}

export function parsePart(data: unknown): Range {
  return validate(partSchema, data, "INVALID_ARGUMENT").range;
}

/** Cuts the wanted frames of a shot into parts of `chunk` frames. */
export function split(frames: number, [first, last]: Range = [0, Infinity], chunk: number = frames): Range[] {
  const end = Math.min(last + 1, frames);
  const length = Math.max(chunk, Math.ceil((end - first) / MOST_PARTS));
  return Array.from(
    { length: Math.ceil((end - first) / length) },
    (_, part) => [first + part * length, Math.min(first + (part + 1) * length, end) - 1],
  );
}
