import { createHash } from "node:crypto";
import { join } from "node:path";
import { discard } from "../base/files.ts";
import { PathTemplate } from "../base/template.ts";
import { parseOrder } from "./entries.ts";
import type { SharedFolder } from "./shared_folder.ts";

/** An order as the queue has it. */
export interface Queued {
  data: unknown;
  id?: string;
  timestamp: number;
}

/** The hidden folder beside an order's outputs. It depends on the output alone, so that tidying up needs no input. */
export function partsFolder(shared: SharedFolder, { data, id, timestamp }: Queued): string {
  const output = String(parseOrder(data).job.output);
  // Any word in braces may be a plugin's placeholder.
  const words = output.match(/(?<=\{)\w+(?=\})/g) ?? [];
  const outputs = new PathTemplate(shared.locate(output), words).split().folder.fill({});
  const digest = createHash("sha256").update(`${id} ${timestamp}`).digest("hex").slice(0, 16);
  return shared.confine(join(outputs, `.backlot-farm-${digest}`));
}

/** Removes every part, and the drafts of workers that were killed. An order that cannot be read has left nothing. */
export function clearParts(shared: SharedFolder, order: Queued): Promise<void> {
  return Promise.try(() => discard(partsFolder(shared, order), { recursive: true })).catch(() => {});
}
