// Moves one task's drafts into place, so that what it leaves is one consistent set.
import { dirname, sep } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { discard, draftPath, isFile, moveInto, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { giveWay } from "../base/waiting.ts";
import { stampOf } from "../job/sources.ts";
import { framesOf, lengthOf, type OutputNames, type PlannedFile, type Range } from "../job/task.ts";
import type { ShotInfo } from "../runner/runner.ts";
import type { FrameRecords } from "../shot/records.ts";
import { writeDataset } from "./dataset_files.ts";
import type { FileTask } from "./inputs.ts";
import { digestOf, type FileEntry, inPart, placeOf, type RunEntry } from "./journal.ts";
import type { OutputFolder } from "./output_folder.ts";
import { RecordLogs } from "./record_logs.ts";

/** A complete file under a hidden name, and where it is to go. */
export interface Move {
  name: string;
  draft: string;
}

/** A dataset may have millions of files, whose entries would not fit one string. */
const ENTRIES_AT_ONCE = 10_000;

export class Publication {
  /** What its user must be told of the files that it replaces. */
  readonly warnings: string[] = [];
  readonly #folder: OutputFolder;
  readonly #names: OutputNames;
  readonly #range: Range;
  readonly #entry: RunEntry & { set: string };
  readonly #planned: Map<string, PlannedFile>;
  /** The paths that are checked before they are replaced. A task that has none keeps no journal, unless it may resume. */
  readonly #guarded = new Set<string>();
  /** The sets of earlier runs that this one replaces pictures of, and so breaks. */
  readonly #broken = new Set<string>();
  /** Those of variants that the model no longer has. */
  readonly #dropped: Set<string>;
  /** Drafts that wait for the last, so that a failure leaves the earlier set whole. */
  readonly #held: Move[] = [];
  readonly #logs: RecordLogs[];
  readonly #further: string[] = [];
  /** The real paths of its sources. */
  #read = new Set<string>();
  #noted = false;
  #begun = false;

  private constructor(folder: OutputFolder, task: FileTask, shot: ShotInfo) {
    const { frames } = shot;
    this.#folder = folder;
    const names = this.#names = folder.namesOf(task);
    this.#range = framesOf(task, frames);
    this.#entry = { ...folder.identity.describe(task, names, shot), ...folder.familyOf(task), frames, warnings: [] };
    this.#dropped = new Set(folder.droppedSets(task, shot.variants ?? []));
    this.#logs = folder.logsOf(this.#entry.set);
    this.#planned = new Map(names.files(this.#range, frames).map((file) => [file.path, file]));
  }

  /** Refuses a task any of whose files would replace what must stay. */
  static async begin(folder: OutputFolder, task: FileTask, shot: ShotInfo): Promise<Publication> {
    const publication = new Publication(folder, task, shot);
    if (folder.claim) folder.claim.used = true;
    await publication.#check(shot);
    return publication;
  }

  /** Every file of the task, in order, and then those that its datasets wrote beside their own. */
  get outputs(): string[] {
    return [...new Set([...this.#planned.keys(), ...this.#further])];
  }

  /** Takes files that belong together. A run that can be resumed holds nothing back, so that it loses no work. */
  async add(moves: Move[]): Promise<void> {
    if (this.#broken.size > 0 && !this.#folder.job.resume) this.#held.push(...moves);
    else await this.#publish(moves);
  }

  /** Keeps a frame's records for `finish`. */
  async note({ frame, heads, lines }: FrameRecords): Promise<void> {
    this.#noted = true;
    for (const [index, logs] of this.#logs.entries()) {
      await logs.append([frame, this.#range[1]], lines[index], heads?.[index]);
    }
  }

  /** Writes the datasets whose records were noted, if any were. */
  async finish(warnings: string[]): Promise<void> {
    await this.#publish(this.#held.splice(0));
    for (const index of this.#noted ? this.#logs.keys() : []) await this.#publishDataset(index);
    await this.#remove(this.#dropped, () => true);
    this.#record([{ ...this.#entry, warnings, finished: true }]);
  }

  async #check({ sources, mentioned }: ShotInfo): Promise<void> {
    const [read, named] = [sources, mentioned].map((paths) => new Set(paths.map(realPath)));
    const formats = new Map<string, FileEntry[]>();
    this.#read = read;
    for (const file of this.#planned.values()) {
      await giveWay(this.#folder.signal);
      const { path } = file;
      this.#checkUnread(path);
      if (this.#folder.guards(file) || named.has(realPath(path))) this.#guarded.add(path);
      const entries = this.#guarded.has(path)
        ? await this.#folder.inspect(path)
        : await this.#folder.journal.identify(path, { byStamp: true });
      if (file.pass === undefined) formats.set(path, entries);
      if (file.pass === undefined || entries.some(({ set }) => set === this.#entry.set)) continue;
      for (const { set } of entries) this.#broken.add(set);
    }
    for (const [index, dataset] of this.#folder.datasets.entries()) {
      if (!dataset.format) continue;
      const path = this.#names.dataset(dataset);
      const entries = formats.get(path) ?? [];
      this.#checkNotOthers(path, entries);
      await this.#checkNotShrunk(path, entries, this.#logs[index]);
      // Its further files must go with it, even where no picture of theirs is left to be replaced.
      if (entries.some(({ set }) => set === this.#entry.set)) continue;
      for (const { set } of entries) this.#broken.add(set);
      if (entries.length > 0 && this.#folder.job.range && lengthOf(this.#range) < this.#entry.frames) {
        const cause = "was made with other settings or by an earlier version";
        this.warnings.push(`${quote(path)} ${cause}, so it now labels only this \`range\`. Draw the other frames too.`);
      }
    }
  }

  /** A format's names are fixed, so pictures under other names in the same folder would lose their labels. */
  #checkNotOthers(path: string, entries: FileEntry[]): void {
    const { journal, job } = this.#folder;
    const stays = ({ set }: FileEntry): boolean =>
      set !== this.#entry.set && !this.#broken.has(set) && journal.picturesOf(set).some(isFile);
    if (job.overwrite || entries.length === 0 || !entries.every(stays)) return;
    const problem = `the output would replace ${quote(path)}, which describes other pictures`;
    throw new BacklotError("OUTPUT_FAILED", `${problem}. Write to another folder, or allow it with \`overwrite\`.`);
  }

  /** A range keeps the other frames' labels only by their records, which a run with other passes has not got. */
  async #checkNotShrunk(path: string, entries: FileEntry[], logs: RecordLogs): Promise<void> {
    const { range, overwrite } = this.#folder.job;
    const { set, frames } = this.#entry;
    if (!range || overwrite || lengthOf(this.#range) === frames || !entries.some((entry) => entry.set === set)) return;
    if ((await logs.frames()).size > 0) return;
    const problem = `${quote(path)} was made with other options, and would keep only the frames of this \`range\``;
    throw new BacklotError("OUTPUT_FAILED", `${problem}. Draw them all, or allow it with \`overwrite\`.`);
  }

  /** The frames with a record, of this run or another, whose pictures are still those of this set. */
  async #labelled(logs: RecordLogs): Promise<Set<number>> {
    const { journal, path, signal } = this.#folder;
    const [first, last] = this.#range;
    const frames = await logs.frames();
    await journal.read([realPath(path)]);
    for (const frame of frames.values().filter((frame) => frame < first || frame > last)) {
      await giveWay(signal);
      const entries = await Array.fromAsync(
        this.#names.pictures(frame),
        (path) => journal.identify(path, { byStamp: true }),
      );
      if (!entries.every((some) => some.some(({ set }) => set === this.#entry.set))) frames.delete(frame);
    }
    return frames;
  }

  /**
   * A format's files hold every frame that is there by now, so the last shard to end leaves them whole. Any other
   * dataset has a file for this run's frames, and one for all once all are there.
   */
  async #publishDataset(index: number): Promise<void> {
    const logs = this.#logs[index];
    const dataset = this.#folder.datasets[index];
    const { frames: count, run } = this.#entry;
    using _ = await logs.lock();
    const isPart = lengthOf(this.#range) < count;
    const frames = isPart && this.#names.numbered ? await this.#labelled(logs) : undefined;
    const isWhole = !isPart || frames?.size === count;
    const isThere = async (path: string): Promise<boolean> =>
      (await this.#folder.journal.identify(path, { byStamp: true })).some(({ set }) => set === this.#entry.set);
    const write = async (wanted: Set<number> | Range, range: Range | undefined, run: string): Promise<void> => {
      const [beside] = this.#names.pictures(this.#range[0]);
      const { owner } = this.#folder.claim!;
      const place = this.#names.placeOf(dataset, range, count);
      const moves = await writeDataset(dataset, logs.lines(wanted), place, () => draftPath(beside, owner), isThere);
      await this.#publish(moves, run);
      if (dataset.format) { for (const { name } of moves) this.#further.push(name); }
    };
    if (isPart && !dataset.format) await write(this.#range, this.#range, run);
    // Resuming must not take a dataset that lacks frames for the whole.
    if (isWhole || dataset.format) await write(frames ?? this.#range, undefined, isWhole ? run : inPart(run));
    // A later run of some frames writes a format's files again, and needs the records of the rest.
    if (!isPart && !dataset.format) await logs.discard();
  }

  async #publish(moves: Move[], run = this.#entry.run): Promise<void> {
    if (moves.length === 0) return;
    const { set } = this.#entry;
    const entries: (FileEntry | RunEntry)[] = this.#begun ? [] : [this.#entry];
    for (const { name, draft } of this.#keepsJournal ? moves : []) {
      await giveWay(this.#folder.signal);
      // Someone may have put a file there while this one was being drawn.
      const planned = this.#planned.get(name);
      const { frame, pass } = planned ?? {};
      if (!planned) this.#checkUnread(name);
      if (!planned || this.#guarded.has(name)) await this.#folder.inspect(name);
      const written = { file: name, digest: await digestOf(draft), stamp: stampOf(draft) };
      entries.push({ ...written, set, run, frame, pass, beside: planned ? undefined : true });
      if (entries.length >= ENTRIES_AT_ONCE) this.#record(entries.splice(0));
    }
    this.#record(entries);
    // Old labels go first even if new ones come in this same batch, or a kill would leave them beside new pictures.
    const pictures = moves.filter(({ name }) => this.#planned.get(name)?.pass !== undefined);
    if (!this.#begun) {
      const replaced = new Set(pictures.map(({ name }) => placeOf(name)));
      await this.#remove(this.#broken, (path, entry) => this.#isStale(path, entry), replaced);
    }
    this.#begun = true;
    for (const folder of new Set(moves.map(({ name }) => dirname(name)))) Deno.mkdirSync(folder, { recursive: true });
    for (const { name, draft } of moves) moveInto(name, draft);
  }

  #checkUnread(path: string): void {
    if (!this.#read.has(realPath(path))) return;
    throw new BacklotError("OUTPUT_FAILED", `it reads ${quote(path)}, which its output would replace`);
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
    const [first, last] = this.#range;
    // A whole run leaves nothing of the earlier one under its names, which may have had more views.
    if (lengthOf(this.#range) === this.#entry.frames && this.#names.couldName(path, pass)) return true;
    const at = frame ?? this.#range[0];
    return placeOf(this.#names.picture(at, pass)) === path && (at >= this.#entry.frames || (at >= first && at <= last));
  }

  /** Only a file that is byte for byte as Backlot wrote it goes. The latest goes first, since it may name the others. */
  async #remove(
    sets: Set<string>,
    isStale: (path: string, entry: FileEntry) => boolean,
    spared = new Set<string>(),
  ): Promise<void> {
    const { journal } = this.#folder;
    for (const set of sets) await RecordLogs.discard(this.#folder.path, set);
    const paths = [...sets].flatMap((set) => journal.pathsOf(set).reverse());
    for (const path of new Set(paths).difference(spared)) {
      const entries = await journal.identify(path, { byStamp: false });
      const isOurs = entries.some(({ set }) => set === this.#entry.set);
      if (isOurs || !entries.some((entry) => sets.has(entry.set) && isStale(path, entry))) continue;
      await discard(path);
      // Folders that are named after a frame, a pass or a variant go with their last file. A draft keeps its own.
      const isBelow = (folder: string): boolean => folder.startsWith(realPath(this.#folder.path) + sep);
      for (let folder = dirname(path); isBelow(folder); folder = dirname(folder)) await discard(folder);
    }
  }
}
