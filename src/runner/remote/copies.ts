// This machine's files in the form that a service takes.
import { basename, dirname, resolve } from "node:path";
import { isFile, realPath, withSlashes } from "../../base/files.ts";
import type { ModelBytes } from "../../data/asset.ts";
import { isFileInMemory, isPlainObject } from "../../data/bytes.ts";

/** A file that is to be sent, and is read only then. In a call it takes the place of its bytes. */
export class LocalFile {
  constructor(readonly path: string) {}
}

const bytesAt = (path: string): Uint8Array => new LocalFile(resolve(path)) as unknown as Uint8Array;

/** What a service calls a path. A Windows drive becomes a folder at the top, as in a file's URL. */
export const portable = (path: string): string => withSlashes(resolve(path)).replace(/^\/*/, "/");

/** `paths` may also be of folders, and of files that were looked for in vain. */
export function diskOf(paths: Iterable<string>): Record<string, Uint8Array> {
  return Object.fromEntries([...paths].filter(isFile).map((path) => [portable(path), bytesAt(path)]));
}

/** What reading some models has shown. */
export interface FoundFiles {
  files: readonly string[];
  /** As a `DevicelessLoader` has them. */
  homes: Record<string, string>;
}

/** A file with the others that it reads. */
export function withDisk(file: string | ModelBytes, { files, homes }: FoundFiles): ModelBytes {
  if (typeof file === "string") {
    const folder = portable(homes[realPath(file)] ?? dirname(file));
    return { name: basename(file), bytes: bytesAt(file), folder, disk: diskOf(files) };
  }
  if (file.folder === undefined) return file;
  const links = Object.entries(file.links ?? {}).map(([name, path]) => [name, portable(path)]);
  const folder = portable(homes[file.folder] ?? file.folder);
  return { ...file, folder, links: Object.fromEntries(links), disk: diskOf(files) };
}

/** The same of each file in memory within some options. */
export function withDisks(value: unknown, others: FoundFiles): unknown {
  if (isFileInMemory(value)) return withDisk(value, others);
  if (Array.isArray(value)) return value.map((item) => withDisks(item, others));
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withDisks(field, others)]));
}
