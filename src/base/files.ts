import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeText } from "./decode.ts";
import { BacklotError, messageOf } from "./errors.ts";
import { quote } from "./names.ts";

/** An absolute path, fixed now so that a later change of working folder cannot move it. */
export function absolutePath(path: string | URL): string {
  return path instanceof URL ? fileURLToPath(path) : resolve(path);
}

/** By their names alone: links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  // The way to another drive is absolute.
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A path of this system with forward slashes, as names, templates and other machines have them. */
export const withSlashes = (path: string): string => path.replaceAll(sep, "/");

/** Where a path really leads, even if its last parts do not exist yet. */
export function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    const absolute = resolve(path);
    return absolute === dirname(absolute) ? absolute : join(realPath(dirname(absolute)), basename(absolute));
  }
}

export function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    return false;
  }
}

export function isFile(path: string): boolean {
  try {
    return Deno.statSync(path).isFile;
  } catch {
    return false;
  }
}

/** The names in a folder, or none if it cannot be read. */
export function namesIn(folder: string): Promise<string[]> {
  return Array.fromAsync(Deno.readDir(folder), ({ name }) => name).catch(() => []);
}

/** The files at any depth whose names have one of some endings, sorted. Hidden ones and links to folders are left out. */
export function filesBelow(folder: string, endings: readonly string[]): string[] {
  const folders = [resolve(folder)];
  const files: string[] = [];
  for (const within of folders) {
    try {
      for (const { name, isDirectory } of Deno.readDirSync(within)) {
        if (name.startsWith(".")) continue;
        if (isDirectory) folders.push(join(within, name));
        else if (endings.some((ending) => name.toLowerCase().endsWith(ending))) files.push(join(within, name));
      }
    } catch (error) {
      throw readFailure(within, error);
    }
  }
  return files.sort();
}

/** Whether a file's name is one that people are not shown, or that macOS adds to a zip. */
export const isHidden = (name: string): boolean => name.startsWith(".") || name === "__MACOSX";

/** For tidying up, where a failure would only hide the one that matters. */
export function discard(path: string, options?: Deno.RemoveOptions): Promise<void> {
  return Deno.remove(path, options).catch(() => {});
}

/** How the names of an owner's drafts begin. */
export const draftPrefix = (owner: string): string => `.backlot-${owner}-`;

/** A hidden name on the same file system as `path`, so that renaming it into place is atomic. */
export function draftPath(path: string, owner = "0"): string {
  return join(dirname(path), `${draftPrefix(owner)}${crypto.randomUUID()}.part`);
}

export function moveInto(path: string, draft: string): void {
  try {
    Deno.renameSync(draft, path);
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Has `write` make a draft, then moves it into place: readers see the whole file or none of it. */
export async function writeWhole(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = draftPath(path);
  await Deno.mkdir(dirname(path), { recursive: true });
  try {
    await write(draft);
    await Deno.rename(draft, path);
  } catch (error) {
    await discard(draft);
    throw error;
  }
}

/** The operating system's reason, without the call and paths that Deno appends. */
export function systemReason(error: unknown): string {
  return messageOf(error).replace(/ \(os error \d+\).*/s, "");
}

export function readFailure(path: string, error: unknown): BacklotError {
  if (error instanceof BacklotError) return error;
  const code = error instanceof Deno.errors.NotFound ? "NOT_FOUND" : "INVALID_INPUT";
  return new BacklotError(code, `cannot read ${quote(path)}: ${systemReason(error)}`, { cause: error });
}

export function writeFailure(path: string, cause: unknown): BacklotError {
  return new BacklotError("OUTPUT_FAILED", `cannot write ${quote(path)}: ${systemReason(cause)}`, { cause });
}

/** Reads a small text file that the user wrote, such as a shader or a preset. */
export function readText(path: string): string {
  try {
    return decodeText(Deno.readFileSync(path));
  } catch (error) {
    throw readFailure(path, error);
  }
}
