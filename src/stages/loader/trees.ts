// The places that a model's files can lie in: the disk, or memory. Paths in either are absolute.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { isFile, isFolder, namesIn, readFailure } from "../../base/files.ts";
import { quote } from "../../base/names.ts";
import type { Archive, ArchiveFile } from "../../data/asset.ts";
import { checkLimit, type Limits } from "../../data/limits.ts";
import { type Candidate, Namesakes } from "./namesakes.ts";

export interface Tree {
  exists(path: string): Promise<boolean>;
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  list(folder: string): Promise<string[]>;
  /** Follows links. */
  locate(path: string): Promise<string>;
  read(path: string, limits: Limits): Promise<Uint8Array>;
  /** Is equal for files that are. */
  fingerprint(path: string): string;
  /** All its files by their names, where it is small enough to search whole. */
  namesakes?(): Namesakes;
}

export const DISK: Tree = {
  exists: (path) => Deno.stat(path).then(() => true, () => false),
  isFile,
  isFolder,
  list: namesIn,
  fingerprint: (path) => hash("sha256", readFileSync(path)),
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

function asFile(file: Archive[string]): ArchiveFile {
  // A copy, since a parser's result takes over whatever it is a view of.
  if (file instanceof Uint8Array) return { read: () => new Uint8Array(file), size: file.length };
  return typeof file === "function" ? { read: file } : file;
}

const fingerprintOf = (file: ArchiveFile): string =>
  file.checksum === undefined ? hash("sha256", file.read()) : `${file.size} ${file.checksum}`;

function asCandidate(path: string, file: ArchiveFile): Candidate {
  return { path, otherPaths: file.otherNames?.(), fingerprint: () => fingerprintOf(file) };
}

/** Files of another machine's disk. They are looked for as they were there, and so not anywhere by their names. */
export function copiedTree(disk: Archive): Tree {
  return { ...memoryTree(disk), namesakes: undefined };
}

export function memoryTree(archive: Archive = {}): Tree {
  const files = new Map(Object.entries(archive).map(([name, file]) => [memoryPath(name), asFile(file)]));
  let namesakes: Namesakes | undefined;
  const folders = new Map<string, Set<string>>();
  for (const path of files.keys()) {
    for (let below = path; dirname(below) !== below; below = dirname(below)) {
      folders.getOrInsert(dirname(below), new Set()).add(basename(below));
    }
  }
  return {
    exists: (path) => Promise.resolve(files.has(path) || folders.has(path)),
    isFile: (path) => files.has(path),
    isFolder: (path) => folders.has(path),
    list: (folder) => Promise.resolve([...folders.get(folder) ?? []]),
    locate: (path) => Promise.resolve(path),
    fingerprint: (path) => fingerprintOf(files.get(path)!),
    namesakes: () => namesakes ??= new Namesakes(files.entries().map(([path, file]) => asCandidate(path, file))),
    read: (path, limits) =>
      Promise.try(() => {
        const file = files.get(path);
        if (!file) throw new BacklotError("INVALID_INPUT", `cannot read ${quote(path)}: it is not a file`);
        checkLimit(limits, "fileBytes", file.size ?? 0);
        return file.read();
      }),
  };
}
