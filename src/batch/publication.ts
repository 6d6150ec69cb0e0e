// Moves one task's drafts into place, so that what it leaves is one consistent set.
import { dirname } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { discard, moveInto, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { giveWay } from "../base/waiting.ts";
import { stampOf } from "../job/sources.ts";
import { framesOf, type OutputNames, type PlannedFile, type Range } from "../job/task.ts";
import type { ShotInfo } from "../runner/runner.ts";
import type { FileTask } from "./inputs.ts";
import { digestOf, type FileEntry, placeOf, type RunEntry } from "./journal.ts";
import type { OutputFolder } from "./output_folder.ts";

/** A complete file under a hidden name, and where it is to go. */
export interface Move {
  name: string;
  draft: string;
}

export class Publication {
  readonly #folder: OutputFolder;
  readonly #names: OutputNames;
  readonly #range: Range;
  readonly #entry: RunEntry & { set: string };
  readonly #planned: Map<string, PlannedFile>;
  /** The paths that are checked before they are replaced. A task that has none keeps no journal, unless it may resume. */
  readonly #guarded = new Set<string>();
  /** The sets of earlier runs that this one replaces pictures of, and so breaks. */
  readonly #broken = new Set<string>();
  /** Drafts that wait for the last, so that a failure leaves the earlier set whole. */
  readonly #held: Move[] = [];
  #begun = false;

  private constructor(folder: OutputFolder, task: FileTask, { frames, sources }: ShotInfo) {
    this.#folder = folder;
    const names = this.#names = folder.namesOf(task);
    this.#range = framesOf(task, frames);
    this.#entry = { ...folder.identity.describe(task, names, sources), frames, warnings: [] };
    this.#planned = new Map(names.files(this.#range, frames).map((file) => [file.path, file]));
  }

  /** Refuses a task any of whose files would replace what must stay. */
  static async begin(folder: OutputFolder, task: FileTask, shot: ShotInfo): Promise<Publication> {
    const publication = new Publication(folder, task, shot);
    if (folder.claim) folder.claim.used = true;
    await publication.#check(shot);
    return publication;
  }

  /** Every file of the task, in order. */
  get outputs(): string[] {
    return [...this.#planned.keys()];
  }

  /** Takes files that belong together. A run that can be resumed holds nothing back, so that it loses no work. */
  async add(moves: Move[]): Promise<void> {
    if (this.#broken.size > 0 && !this.#folder.job.resume) this.#held.push(...moves);
    else await this.#publish(moves);
  }

  async finish(warnings: string[]): Promise<void> {
    await this.#publish(this.#held.splice(0));
    this.#record([{ ...this.#entry, warnings, finished: true }]);
  }

  async #check({ sources, mentioned }: ShotInfo): Promise<void> {
    const [read, named] = [sources, mentioned].map((paths) => new Set(paths.map(realPath)));
    for (const file of this.#planned.values()) {
      await giveWay(this.#folder.signal);
      const { path } = file, real = realPath(path);
      if (read.has(real)) {
        throw new BacklotError("OUTPUT_FAILED", `it reads ${quote(path)}, which its output would replace`);
      }
      if (this.#folder.guards(file) || named.has(real)) this.#guarded.add(path);
      const entries = this.#guarded.has(path)
        ? await this.#folder.inspect(path)
        : await this.#folder.journal.identify(path, { byStamp: true });
      if (file.pass === undefined || entries.some(({ set }) => set === this.#entry.set)) continue;
      for (const { set } of entries) this.#broken.add(set);
    }
  }

  async #publish(moves: Move[]): Promise<void> {
    if (moves.length === 0) return;
    const { set, run } = this.#entry;
    const entries: (FileEntry | RunEntry)[] = this.#begun ? [] : [this.#entry];
    for (const { name, draft } of this.#keepsJournal ? moves : []) {
      await giveWay(this.#folder.signal);
      // Someone may have put a file there while this one was being drawn.
      if (this.#guarded.has(name)) await this.#folder.inspect(name);
      const { frame, pass } = this.#planned.get(name)!;
      entries.push({ file: name, digest: await digestOf(draft), stamp: stampOf(draft), set, run, frame, pass });
    }
    this.#record(entries);
    if (!this.#begun) await this.#removeStale(new Set(moves.map(({ name }) => placeOf(name))));
    this.#begun = true;
    for (const { name, draft } of moves) moveInto(name, draft);
  }

  get #keepsJournal(): boolean {
    return this.#guarded.size > 0 || this.#folder.job.resume === true;
  }

  #record(entries: (FileEntry | RunEntry)[]): void {
    if (this.#keepsJournal) this.#folder.journal.append(this.#folder.path, entries);
  }

  /** Whether a broken set's file would be taken for one of this run's. Frames that other shards draw are left to them. */
  #isStale(path: string, { frame, pass }: FileEntry): boolean {
    if (pass === undefined) return true;
    const [[first, last], at] = [this.#range, frame ?? this.#range[0]];
    return placeOf(this.#names.picture(at, pass)) === path && (at >= this.#entry.frames || (at >= first && at <= last));
  }

  /** Only a file that is byte for byte as Backlot wrote it goes. */
  async #removeStale(replaced: Set<string>): Promise<void> {
    const { journal } = this.#folder;
    for (const path of new Set([...this.#broken].flatMap((set) => journal.pathsOf(set))).difference(replaced)) {
      const entries = await journal.identify(path, { byStamp: false });
      const isOurs = entries.some(({ set }) => set === this.#entry.set);
      if (isOurs || !entries.some((entry) => this.#broken.has(entry.set) && this.#isStale(path, entry))) continue;
      await discard(path);
      // A folder that is named after a frame or a pass goes with its last file. Any that a draft needs has that in it.
      await discard(dirname(path));
    }
  }
}
