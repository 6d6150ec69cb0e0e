import { statSync } from "node:fs";
import { basename } from "node:path";
import { type Readers, readersOf, startOf } from "../plugin/readers.ts";
import type { Catalog } from "./catalog.ts";

/** A folder may hold large JSON that is no model, so only this much of a file is looked at. */
const START = 1 << 20;

/** The start of a `.json` file. */
function jsonAt(path: string): Uint8Array | undefined {
  if (!/\.json$/i.test(path)) return undefined;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    using file = Deno.openSync(path);
    const start = new Uint8Array(Math.min(stats.size, START));
    return start.subarray(0, file.readSync(start) ?? 0);
  } catch {
    return undefined;
  }
}

function takes({ formats, claims }: Readers, path: string, bytes: Uint8Array): boolean {
  return formats.has(".json") || claims.some(({ matches }) => matches(bytes, basename(path)));
}

/** Whether a path is of a JSON file that a plugin claims, and so is no model's companion. */
export function isModelJson(path: string, { plugins }: Pick<Catalog, "plugins">): boolean {
  const bytes = jsonAt(path);
  return bytes !== undefined && plugins.map(readersOf).some((readers) => takes(readers, path, bytes));
}

/** Whether a path is of a JSON file that no plugin knows, such as a job file. */
export function isStrayJson(path: string, { plugins }: Pick<Catalog, "plugins">): boolean {
  const bytes = jsonAt(path);
  if (!bytes) return false;
  const start = startOf(bytes);
  const knows = (readers: Readers): boolean =>
    takes(readers, path, bytes) || readers.signs.some(({ looksLike }) => looksLike(start, bytes));
  return !plugins.map(readersOf).some(knows);
}
