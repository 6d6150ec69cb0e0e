// The places that a model's files can lie in: the disk, or memory. Paths in either are absolute.
import { resolve } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { isFolder, namesIn, readFailure } from "../../base/files.ts";
import { quote } from "../../base/names.ts";
import { checkLimit, type Limits } from "../../data/limits.ts";
import type { NestedModel } from "../../plugin/assets.ts";

export interface Tree {
  exists(path: string): Promise<boolean>;
  isFolder(path: string): boolean;
  list(folder: string): Promise<string[]>;
  /** Follows links. */
  locate(path: string): Promise<string>;
  read(path: string, limits: Limits): Promise<Uint8Array>;
  /** A last resort for a path that leads nowhere. */
  search?(path: string): string | undefined;
}

export const DISK: Tree = {
  exists: (path) => Deno.stat(path).then(() => true, () => false),
  isFolder,
  list: namesIn,
  locate: (path) => Deno.realPath(path).catch((error) => Promise.reject(readFailure(path, error))),
  async read(path, limits) {
    try {
      const { isFile, size } = await Deno.stat(path);
      // A pipe or a device could block or never end.
      if (!isFile) throw new BacklotError("INVALID_INPUT", "it is not a file");
      checkLimit(limits, "fileBytes", size);
      return await Deno.readFile(path);
    } catch (error) {
      throw error instanceof BacklotError
        ? about(`cannot read ${quote(path)}`, error, error.code)
        : readFailure(path, error);
    }
  },
};

/** Where a name lies in a tree in memory. None can climb out of it. */
export const memoryPath = (name: string): string => resolve("/", name.replaceAll("\\", "/"));

export function memoryTree({ files: given = {}, search }: NestedModel): Tree {
  const files = new Map(Object.entries(given).map(([name, bytes]) => [memoryPath(name), bytes]));
  const folders = new Map<string, Set<string>>();
  for (const path of files.keys()) {
    path.split("/").slice(1).reduce((folder, name) => {
      folders.getOrInsert(folder, new Set()).add(name);
      return resolve(folder, name);
    }, "/");
  }
  return {
    exists: (path) => Promise.resolve(files.has(path) || folders.has(path)),
    isFolder: (path) => folders.has(path),
    list: (folder) => Promise.resolve([...folders.get(folder) ?? []]),
    locate: (path) => Promise.resolve(path),
    search(path) {
      const found = search?.(path);
      return found && memoryPath(found);
    },
    read: (path, limits) =>
      Promise.try(() => {
        const bytes = files.get(path);
        if (!bytes) throw new BacklotError("INVALID_INPUT", `cannot read ${quote(path)}: it is not a file`);
        if (typeof bytes === "function") return bytes();
        checkLimit(limits, "fileBytes", bytes.length);
        // A copy, since a parser's result takes over whatever it is a view of.
        return new Uint8Array(bytes);
      }),
  };
}
