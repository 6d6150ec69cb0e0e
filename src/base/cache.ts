// Files that only save time. Each ends in a digest of the rest, since a power cut can leave one zeroed.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { writeWhole } from "./files.ts";

const DIGEST_BYTES = 32;

const digestOf = (bytes: Uint8Array): Uint8Array => createHash("sha256").update(bytes).digest();

/** Where this user's compiled shim and filtered environments are kept. A process with no home has no cache. */
export function cachePath(...names: string[]): string | undefined {
  const home = Deno.env.get("HOME");
  const folder = Deno.env.get("XDG_CACHE_HOME") || (home && join(home, ".cache"));
  return folder ? join(folder, "backlot", ...names) : undefined;
}

/** Undefined for a file that is missing or damaged. */
export async function readCached(path: string | undefined): Promise<Uint8Array | undefined> {
  const file = path && await Deno.readFile(path).catch(() => undefined);
  if (!file) return undefined;
  const bytes = file.subarray(0, -DIGEST_BYTES);
  return digestOf(bytes).toHex() === file.subarray(-DIGEST_BYTES).toHex() ? bytes : undefined;
}

/** Gives whether it could be written. */
export async function writeCached(path: string | undefined, bytes: Uint8Array): Promise<boolean> {
  const write = async (draft: string): Promise<void> => {
    await Deno.writeFile(draft, bytes);
    await Deno.writeFile(draft, digestOf(bytes), { append: true });
  };
  return path !== undefined && await writeWhole(path, write).then(() => true, () => false);
}
