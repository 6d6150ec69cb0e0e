// Where one job writes. It lets the job replace only what Backlot wrote, and tells what an earlier run has done.
import { createReadStream } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { BacklotError, type ErrorCode } from "../base/errors.ts";
import { isFile, isWithin, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { giveWay } from "../base/waiting.ts";
import { statedFrames } from "../data/frames.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import type { CheckedJob } from "../job/job.ts";
import { labelsOf, variantKeys } from "../job/shots.ts";
import { stampOf } from "../job/sources.ts";
import { framesOf, OutputNames, type PlannedFile, type Range } from "../job/task.ts";
import type { Dataset } from "../plugin/datasets.ts";
import { Claim } from "./claim.ts";
import { JobIdentity } from "./identity.ts";
import type { FileTask } from "./inputs.ts";
import { type FileEntry, foldersAbove, inPart, Journal, type RunEntry } from "./journal.ts";
import { RecordLogs } from "./record_logs.ts";

/** What an earlier run has done of a task. */
export interface Progress {
  /** Its files, if it is finished. */
  outputs: string[];
  warnings: string[];
  /** The frames that are left to draw, if it is not. */
  rest?: Range;
}

/** Of each input's files, before anything is drawn. */
const MOST_CHECKED_AHEAD = 1000;

/** What a power cut leaves of a file, and what `mktemp` makes: nothing that could be lost. */
async function isBlank(path: string): Promise<boolean> {
  for await (const bytes of createReadStream(path)) if (bytes.some(Boolean)) return false;
  return true;
}

export class OutputFolder implements AsyncDisposable {
  readonly identity: JobIdentity;
  readonly journal: Journal;
  /** Stops the checking of files, of which there may be very many. */
  readonly signal: AbortSignal | undefined;
  claim: Claim | undefined;
  readonly datasets: Dataset[];
  readonly #tasks: FileTask[];
  /** The folders that the job's models may read. */
  readonly #roots: string[];

  /** A `journal` may be kept from job to job. */
  constructor(
    readonly job: CheckedJob,
    catalog: Catalog,
    tasks: FileTask[],
    { journal = new Journal(), signal }: { journal?: Journal; signal?: AbortSignal } = {},
  ) {
    this.journal = journal;
    this.signal = signal;
    this.datasets = datasetsOf(job, catalog);
    this.#tasks = tasks;
    this.#roots = [...new Set(tasks.map(({ input }) => job.root ?? dirname(input)))].map(realPath);
    this.identity = new JobIdentity(job, catalog.options);
  }

  namesOf(task: Pick<FileTask, "name" | "ext">): OutputNames {
    return new OutputNames(this.job, task, this.datasets);
  }

  /** Ties a task's run to those of its input's other variants. */
  familyOf(task: FileTask): Pick<RunEntry, "family" | "variant"> {
    if (!this.namesOf(task).template.has("variant")) return {};
    const anyVariant = new OutputNames({ ...this.job, variant: "{variant}" }, task, []);
    const family = `${basename(task.input)} ${relative(this.path, anyVariant.picture("{frame}", "{pass}"))}`;
    return { family, variant: labelsOf(this.job).variant };
  }

  /** The sets that an earlier version of a task's model left, of variants that it no longer has. */
  droppedSets(task: FileTask, variants: readonly string[]): string[] {
    const { family, variant: own } = this.familyOf(task);
    const kept = new Set([own, ...variantKeys(variants).map((variant) => labelsOf({ ...this.job, variant }).variant)]);
    const runs = family === undefined ? [] : this.journal.runsInFamily(family);
    return runs.filter((run) => !kept.has(run.variant) && !this.identity.isCurrent(task, run)).map(({ set }) => set!);
  }

  get path(): string {
    return this.namesOf({ name: "", ext: "" }).folder;
  }

  /** Those of each of its datasets, for one set. */
  logsOf(set: string): RecordLogs[] {
    return this.datasets.map((dataset) => new RecordLogs(this.path, this.identity.recordsKey(set, dataset)));
  }

  /** Keeps other jobs from its names until it is disposed. `siblings` are other shots' in the same folder. */
  async open(siblings: OutputFolder[] = []): Promise<void> {
    const names = [this, ...siblings].flatMap((folder) => folder.#tasks.map((task) => folder.namesOf(task)));
    this.claim = await Claim.take(this.path, names, this.#tasks[0] ?? {});
    for (const sibling of siblings) sibling.claim = this.claim;
    await this.journal.read(this.claim.folders);
    if (!this.claim.hasCompany) await this.journal.compact(this.path).catch(() => {});
  }

  /** Refuses the job if a file that it is known to write is someone's own. It needs no claim. */
  async checkAll(): Promise<void> {
    // Where the job does not say how many frames there are, each task's are checked once its input is loaded.
    const filesOf = (task: FileTask): Iterable<PlannedFile> => {
      const count = statedFrames(this.job.frameLayout) ?? (task.range?.[0] ?? 0) + 1;
      return this.namesOf(task).files(framesOf(task, count), count).take(MOST_CHECKED_AHEAD);
    };
    if (!this.claim) {
      await this.journal.read(foldersAbove(this.#tasks.flatMap((task) => this.namesOf(task).pictures(0))));
    }
    for (const task of this.#tasks) {
      await giveWay(this.signal);
      for (const file of filesOf(task)) if (this.guards(file)) await this.inspect(file.path, "INVALID_ARGUMENT");
    }
  }

  /** A name that the user typed in full is theirs to replace. One that came of a placeholder may be anything. */
  guards({ pass }: PlannedFile): boolean {
    return pass === undefined || this.namesOf({ name: "", ext: "" }).template.varies;
  }

  /** Gives what the journal has on the file at a path. Refuses one that would be lost by being replaced. */
  async inspect(path: string, code: ErrorCode = "OUTPUT_FAILED"): Promise<FileEntry[]> {
    if (!isFile(path)) return [];
    let entries = await this.journal.identify(path, { byStamp: true });
    // Another shard may have written a dataset's file since the journal was read, and may do so again meanwhile.
    for (let stamp = ""; entries.length === 0 && stamp !== stampOf(path);) {
      stamp = stampOf(path);
      await this.journal.read([realPath(this.path)]);
      entries = await this.journal.identify(path, { byStamp: true });
    }
    if (
      entries.length > 0 || this.job.overwrite || this.#isDamagedOutput(path) || await isBlank(path).catch(() => false)
    ) {
      return entries;
    }
    const whose = this.journal.lists(path) ? "has changed since Backlot wrote it" : "Backlot did not write";
    throw new BacklotError(
      code,
      `the output would replace ${
        quote(path)
      }, which ${whose}. Write to another folder, or allow it with \`overwrite\`.`,
    );
  }

  /** What is left of a task from an earlier run with the same settings and sources. Every file is read to make sure. */
  async progressOf(task: FileTask): Promise<Progress | undefined> {
    const names = this.namesOf(task);
    const runs = this.journal.runsOf(this.identity.keyOf(task, names)).filter((run) =>
      this.identity.isCurrent(task, run)
    );
    if (runs.length === 0) return undefined;
    const entry = runs.find(({ finished }) => finished) ?? runs[0];
    const { run, set = "", frames, warnings } = entry;
    // The first journals had no families.
    const family = this.familyOf(task);
    if (entry.family !== family.family) this.journal.append(this.path, [{ ...entry, ...family }]);
    const range = framesOf(task, frames);
    const files = [...names.files(range, frames)];
    const isSound = async ({ path }: PlannedFile, runs = [run]): Promise<boolean> => {
      await giveWay(this.signal);
      return (await this.journal.identify(path, { byStamp: false })).some((entry) => runs.includes(entry.run));
    };
    let sound = 0;
    while (sound < files.length && await isSound(files[sound])) sound++;
    const others = this.journal.pathsOf(set).filter((path) => this.journal.isDatasetFile(path, run));
    const isWhole = async (): Promise<boolean> =>
      (await Array.fromAsync(others, (path) => isSound({ path }, [run, inPart(run)]))).every(Boolean);
    if (sound === files.length && await isWhole()) {
      return { outputs: [...files.map(({ path }) => path), ...others], warnings };
    }
    if (!names.numbered) return undefined; // A video is made in one go.
    // Where only a dataset is missing, the last frame is drawn again, and the end of that run writes it.
    let first = files[sound]?.frame ?? range[1];
    for (const logs of this.logsOf(set)) {
      const recorded = await logs.frames();
      for (let frame = range[0]; frame < first; frame++) if (!recorded.has(frame)) first = frame;
    }
    return { outputs: [], warnings: [], rest: [first, range[1]] };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.claim?.[Symbol.asyncDispose]();
  }

  /** Resuming redoes an output that has changed, unless it lies where it could by now be a model's texture. */
  #isDamagedOutput(path: string): boolean {
    return this.job.resume === true && this.journal.lists(path) &&
      !this.#roots.some((root) => isWithin(root, realPath(path)));
  }
}

/** Claims the names of every shot, with one claim and one journal for each folder, and checks what lies there. */
export async function openFolders(
  shots: Map<CheckedJob, FileTask[]>,
  catalog: Catalog,
  claims: AsyncDisposableStack,
  signal?: AbortSignal,
): Promise<Map<CheckedJob, OutputFolder>> {
  const journals = new Map<string, Journal>();
  const folders = [...shots].map(([job, tasks]) => {
    const journal = journals.getOrInsertComputed(new OutputNames(job, tasks[0], []).folder, () => new Journal());
    return new OutputFolder(job, catalog, tasks, { journal, signal });
  });
  for (const [first, ...siblings] of Map.groupBy(folders, ({ path }) => path).values()) {
    await claims.use(first).open(siblings);
  }
  for (const folder of folders) await folder.checkAll();
  return new Map(folders.map((folder) => [folder.job, folder]));
}
