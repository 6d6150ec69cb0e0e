// Which files Backlot wrote, and from what. It lies beside the outputs, and its paths are relative, so it moves with them.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isWithin, namesIn, realPath, writeFailure, writeWhole } from "../base/files.ts";
import { fingerprintText } from "../base/hash.ts";
import { stampOf } from "../job/sources.ts";

/** The hidden folder that holds journals and claims. */
export const RECORDS = ".backlot-journal";

/** A file that was written. It is recorded before it is moved into place, so that a kill leaves none unrecorded. */
export interface FileEntry {
  file: string;
  digest: string;
  stamp: string;
  /** The same for all files that show one shot, and so belong together. */
  set: string;
  /** Tells apart the runs of one set that wrote different passes or datasets. */
  run: string;
  frame?: number;
  pass?: string;
  /** Marks a file that a dataset wrote beside its own. */
  beside?: boolean;
}

/** A task that was begun. */
export interface RunEntry {
  /** Stands for the task and its settings. */
  key: string;
  run: string;
  /** That of its files. */
  set?: string;
  /** Where its names have `{variant}`: what it shares with the runs of the input's other variants, and its own label. */
  family?: string;
  variant?: string;
  frames: number;
  /** Each file that it read, from one of the task's own folders, with its stamp. */
  sources: [folder: number, path: string, stamp: string][];
  warnings: string[];
  finished?: boolean;
}

/** What stands for a run in the entries of a dataset that lacks frames. */
export const inPart = (run: string): string => `${run} in part`;

/** A journal is rewritten once it has this many more lines than twice its files. */
const SLACK_LINES = 1000;
const READ_BYTES = 2 ** 22;

export async function digestOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  // A turn of the event loop costs more than a picture does to read, and publishing must keep up with drawing.
  const isSmall = Deno.statSync(path).size <= READ_BYTES;
  for await (
    const bytes of isSmall ? [Deno.readFileSync(path)] : createReadStream(path, { highWaterMark: READ_BYTES })
  ) hash.update(bytes);
  return hash.digest("base64url").slice(0, 22);
}

/** The name that a rename to `path` takes, even if a link lies there. */
export const placeOf = (path: string): string => join(realPath(dirname(path)), basename(path));

/** Another job may have kept its records in any of these. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const start of new Set(Array.from(paths, dirname))) {
    for (let folder = realPath(start); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  return folders;
}

function* entriesIn(text: string): Generator<FileEntry | RunEntry> {
  for (const line of text.split("\n")) {
    try {
      const entry = JSON.parse(line);
      if (typeof entry.file === "string" || Array.isArray(entry.sources)) yield entry;
    } catch {
      continue; // A kill may have cut it short.
    }
  }
}

/** Each machine appends to a file of its own, since appending over a network is not safe. All are read. */
const ownFile = (folder: string): string => join(folder, RECORDS, `${fingerprintText(hostname()).toString(36)}.jsonl`);

export class Journal {
  /** By absolute path, the latest first. */
  readonly #files = new Map<string, FileEntry[]>();
  readonly #sets = new Map<string, Set<string>>();
  readonly #runs = new Map<string, RunEntry[]>();
  readonly #families = new Map<string, RunEntry[]>();
  readonly #places = new Map<string, string>();
  /** How much of each file has been read. */
  readonly #read = new Map<string, { inode: number | null; bytes: number; lines: number }>();

  /** Takes in what is new in some folders' journals. */
  async read(folders: Iterable<string>): Promise<void> {
    for (const folder of folders) {
      for (const name of (await namesIn(join(folder, RECORDS))).filter((name) => name.endsWith(".jsonl"))) {
        await this.#readFile(folder, join(folder, RECORDS, name)).catch(() => {}); // What it lists is then not ours.
      }
    }
  }

  /** Whether a file of this name was ever written. */
  lists(path: string): boolean {
    return this.#files.has(placeOf(path));
  }

  /** The entries for a file as it is now. With `byStamp`, one whose size and time fit is not read to make sure. */
  async identify(path: string, { byStamp }: { byStamp: boolean }): Promise<FileEntry[]> {
    const entries = this.#files.get(placeOf(path)) ?? [];
    if (entries.length === 0) return [];
    const stamp = byStamp && stampOf(path);
    const stamped = entries.filter((entry) => entry.stamp === stamp);
    if (stamped.length > 0) return stamped;
    const digest = await digestOf(path).catch(() => undefined);
    return entries.filter((entry) => entry.digest === digest);
  }

  /** Whether a path was last written by a run, as part of a dataset. */
  isDatasetFile(path: string, run: string): boolean {
    const [latest] = this.#files.get(path) ?? [];
    return [run, inPart(run)].includes(latest?.run) && latest.pass === undefined && latest.beside === true;
  }

  /** The paths that a set has had, the latest last. */
  pathsOf(set: string): string[] {
    return [...this.#sets.get(set) ?? []];
  }

  /** Those of them that are pictures, and that no other set has had since. */
  picturesOf(set: string): string[] {
    return this.pathsOf(set).filter((path) => this.#files.get(path)![0].set === set && this.#files.get(path)![0].pass);
  }

  /** The latest first. */
  runsOf(key: string): RunEntry[] {
    return this.#runs.get(key) ?? [];
  }

  runsInFamily(family: string): RunEntry[] {
    return this.#families.get(family) ?? [];
  }

  /** The paths in file entries are absolute. */
  append(folder: string, entries: (FileEntry | RunEntry)[]): void {
    const path = ownFile(folder);
    this.#places.clear(); // A folder may have been made since.
    const local = entries.map((entry) =>
      "file" in entry ? { ...entry, file: relative(folder, resolve(entry.file)) } : entry
    );
    try {
      Deno.writeTextFileSync(path, local.map((entry) => `\n${JSON.stringify(entry)}`).join(""), { append: true });
    } catch (error) {
      throw writeFailure(path, error);
    }
    for (const entry of local) this.#add(folder, entry);
  }

  /** Drops what is no longer true, so that running again and again takes no more room. No other job may be at work. */
  async compact(folder: string): Promise<void> {
    const path = ownFile(realPath(folder));
    if ((this.#read.get(path)?.lines ?? 0) < 2 * this.#files.size + SLACK_LINES) return;
    const entries = [...entriesIn(await Deno.readTextFile(path))].reverse();
    const kept = new Set<FileEntry | RunEntry>();
    const seen = new Set<string>();
    const runs = new Set<string>();
    for (const entry of entries.filter((entry) => "file" in entry)) {
      const current = seen.has(entry.file) ? [] : await this.identify(join(folder, entry.file), { byStamp: true });
      if (!current.some(({ digest, run }) => digest === entry.digest && run === entry.run)) continue;
      kept.add(entry);
      seen.add(entry.file);
      runs.add(entry.run);
    }
    for (const entry of entries) if ("key" in entry && runs.delete(entry.run)) kept.add(entry);
    const text = entries.filter((entry) => kept.has(entry)).reverse().map((entry) => JSON.stringify(entry)).join("\n");
    await writeWhole(path, (draft) => Deno.writeTextFile(draft, text));
  }

  async #readFile(folder: string, path: string): Promise<void> {
    // A pipe in an uploaded folder would never open.
    const { isFile, ino: inode, size } = await Deno.stat(path);
    const before = this.#read.get(path);
    const known = before?.inode === inode && before.bytes <= size ? before : { inode, bytes: 0, lines: 0 };
    if (!isFile || known.bytes === size) return;
    const bytes = Buffer.concat(await Array.fromAsync(createReadStream(path, { start: known.bytes })));
    for (const entry of entriesIn(bytes.toString())) {
      this.#add(folder, entry);
      known.lines++;
    }
    // The last line may be unfinished, so it is read again next time.
    this.#read.set(path, { ...known, bytes: known.bytes + Math.max(0, bytes.lastIndexOf("\n")) });
  }

  #add(folder: string, entry: FileEntry | RunEntry): void {
    if ("key" in entry) {
      this.#runs.getOrInsert(entry.key, []).unshift(entry);
      if (entry.family) this.#families.getOrInsert(entry.family, []).push(entry);
      return;
    }
    // A journal that came with an upload must not speak for its neighbours.
    if (!isWithin(folder, join(folder, entry.file))) return;
    const path = join(
      this.#places.getOrInsertComputed(dirname(join(folder, entry.file)), realPath),
      basename(entry.file),
    );
    const others = this.#files.get(path)?.filter(({ stamp, run }) => stamp !== entry.stamp || run !== entry.run);
    this.#files.set(path, [entry, ...others ?? []]);
    const paths = this.#sets.getOrInsert(entry.set, new Set());
    paths.delete(path);
    paths.add(path);
  }
}
