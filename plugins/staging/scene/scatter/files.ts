// Finds a scatter's models and pictures, and the class of each model.
import { posix } from "node:path";
import { BacklotError, type LoadContext, quote } from "../../../../plugin.ts";
import { plainPath, stemOf } from "../file/names.ts";
import type { ScatterSettings } from "./schema.ts";

const MOST_FILES = 5000;

/** Each file, with the first folder that it lies in below the one that was named, or else with its own. */
export type Found = Map<string, string>;

/** A file that is named by itself counts whatever its extension. */
export async function findFiles(
  context: LoadContext,
  from: string | string[],
  extensions: readonly string[],
  what: string,
): Promise<Found> {
  const found: Found = new Map();
  for (const path of [from].flat().map(plainPath)) {
    const files = (await context.list(path))
      .filter((file) => file === path || extensions.some((extension) => file.toLowerCase().endsWith(extension)));
    if (files.length === 0) throw new BacklotError("NOT_FOUND", `${quote(path)} holds no ${what} that can be read`);
    for (const file of files) {
      const [first, ...below] = posix.relative(path, file).split("/");
      found.set(file, below.length > 0 ? first : posix.basename(posix.dirname(file)));
    }
    if (found.size > MOST_FILES) {
      throw new BacklotError("LIMIT_EXCEEDED", `with ${quote(path)} it has over ${MOST_FILES} ${what}s to pick from`);
    }
  }
  return found;
}

export function classesOf(found: Found, classFrom: ScatterSettings["classFrom"]): string[] {
  const stems = [...found.keys()].map(stemOf);
  const folders = [...found.values()];
  // Sets of scans call every file "model" or "textured".
  const namesAreShared = new Set(stems).size < new Set(stems.map((stem, index) => `${folders[index]}/${stem}`)).size;
  const byFolder = classFrom ? classFrom === "folder" : namesAreShared;
  return stems.map((stem, index) => byFolder && !/^\.*$/.test(folders[index]) ? folders[index] : stem);
}
