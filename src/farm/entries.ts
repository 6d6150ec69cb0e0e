// What the queue stores. Whoever can reach Redis can write it, so a worker trusts none of it.
import { z } from "zod";
import { BacklotError } from "../base/errors.ts";
import { validate } from "../base/validate.ts";
import type { Catalog } from "../job/catalog.ts";
import type { Range } from "../job/task.ts";

/** The version that is written. Every earlier one must keep loading. */
export const ORDER_VERSION = 1;
/** A longer shot gets longer parts, so that one order cannot flood the queue. */
const MOST_PARTS = 1000;

/** One input of a submission. Its paths are relative to the shared folder. */
export interface Order {
  version: number;
  submission: string;
  /** As the user gave it, without defaults. Its `input` is one file. */
  job: { input: string } & Record<string, unknown>;
  /** What `{name}` and `{ext}` stand for. */
  name: string;
  ext: string;
  /** Whether the input was found in a folder. */
  found?: boolean;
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
  found: z.boolean().optional(),
  chunk: z.int().positive(),
  next: z.strictObject({ step: z.enum(["join", "publish"]), frames: z.int().positive() }).optional(),
});

/** A part is a child of its order in the queue, and takes everything else from there. */
const partSchema = z.strictObject({ version, range: z.tuple([index, index]) });

const REFUSALS = {
  renderer: "each worker sets it, on `backlot farm work`",
  run: "it is for one run of `backlot render`",
};

/** Refuses the fields that a queued job cannot have. */
export function checkFarmFields(job: Record<string, unknown>, options: Catalog["options"]): void {
  if (job.encoder === "auto") {
    const reason = "parts from different encoders cannot be joined";
    throw new BacklotError("INVALID_ARGUMENT", `a farm needs \`encoder\` by name, and not auto: ${reason}`);
  }
  for (const [name, { scope = "job" }] of Object.entries(options)) {
    if (scope === "job" || job[name] === undefined) continue;
    throw new BacklotError("INVALID_ARGUMENT", `\`${name}\` cannot be sent to a farm: ${REFUSALS[scope]}`);
  }
}

export function parseOrder(data: unknown): Order {
  return validate(orderSchema, data, "INVALID_ARGUMENT");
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
