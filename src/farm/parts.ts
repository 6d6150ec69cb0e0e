// The files of one order. Parts are drawn into a hidden folder beside the outputs, and leave it only once all are there.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { createInterface } from "node:readline";
import { BacklotError } from "../base/errors.ts";
import { discard, draftPath, moveInto, writeWhole } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import { writeDataset } from "../batch/dataset_files.ts";
import { driveTask } from "../batch/drive.ts";
import type { FileTask } from "../batch/inputs.ts";
import type { Journal } from "../batch/journal.ts";
import { OutputFolder } from "../batch/output_folder.ts";
import { type Move, Publication } from "../batch/publication.ts";
import { statedFrames } from "../data/frames.ts";
import { DEFAULT_LIMITS } from "../data/limits.ts";
import type { Catalog } from "../job/catalog.ts";
import { datasetsOf } from "../job/datasets.ts";
import { filesOfJob, stampOf } from "../job/sources.ts";
import { checkFields } from "../job/check_fields.ts";
import { type CheckedJob, checkJob } from "../job/job.ts";
import { framesOf, lengthOf, OutputNames, type Range } from "../job/task.ts";
import type { Dataset } from "../plugin/datasets.ts";
import { type Formats, formOf, isVideo } from "../renderer/formats.ts";
import type { Runner, ShotInfo } from "../runner/runner.ts";
import { checkFarmFields, parseOrder, split } from "./entries.ts";
import { keyOf, partStore } from "./part_store.ts";
import { partsFolder, type Queued } from "./parts_folder.ts";
import type { SharedFolder } from "./shared_folder.ts";

/** What a worker keeps from order to order. */
export interface WorkerState {
  shared: SharedFolder;
  runner: Runner;
  /** The fields that it sets for itself. */
  settings: Record<string, unknown>;
  catalog: Catalog;
  formats: Formats;
  journal: Journal;
  /** The name of what it draws on. */
  device: string;
  onWarning(message: string): void;
}

/** What a part's renderer learnt, with paths relative to the shared folder. */
interface Notes extends ShotInfo {
  /** `NOTES_VERSION`, as it was for the worker that drew the part. */
  version?: number;
  warnings: string[];
  device?: string;
  /** Those of its sources, when they had just been read. */
  stamps?: string[];
}

const PART_NAME = /^\d+-\d+$/;
const NOTES = "notes.json";
/** Raise it when a built-in dataset's records change, so that earlier parts are drawn again and not joined to new ones. */
const NOTES_VERSION = 2;

function gap(range: Range | string, problem: string): BacklotError {
  return new BacklotError("INVALID_INPUT", `cannot join the parts: frames ${[range].flat().join("-")} ${problem}`);
}

/** The number of frames is the user's own choice in a local job, but here the time is everyone's. */
function checkLength(job: CheckedJob): void {
  const count = statedFrames(job.frameLayout) ?? 0;
  const most = job.limit?.frames ?? DEFAULT_LIMITS.frames;
  if (count <= most) return;
  const problem = `it asks for ${count} frames, past the limit of ${most}`;
  throw new BacklotError("LIMIT_EXCEEDED", `${problem}. A worker's \`limit.frames\` raises it.`);
}

/** Ties a file's bytes to the frames that they are of. */
async function sealOf(path: string, range: Range): Promise<string> {
  const hash = createHash("sha256").update(String(range));
  for await (const bytes of createReadStream(path)) hash.update(bytes);
  return hash.digest("hex");
}

/**
 * In the hidden folder, FIRST-LAST/ is a finished part: `pictures/` laid out as the outputs are, `notes.json`, and each
 * `PASS.video` and `DATASET.records` with its `.seal`. Beside the parts lie the joined `PASS.video` and datasets,
 * and in `DATASET.others/` any further files of one, which `DATASET.others.json` lists.
 */
export class Parts {
  readonly #worker: WorkerState;
  readonly #job: CheckedJob;
  readonly #task: FileTask;
  readonly #chunk: number;
  readonly #datasets: Dataset[];
  readonly #names: OutputNames;
  readonly #folder: string;
  /** The extension of each pass that is written as a video. */
  readonly #videos = new Map<string, string>();

  constructor(worker: WorkerState, queued: Queued) {
    const { shared, catalog, formats, settings } = this.#worker = worker;
    const { job: fields, name, ext, found, chunk } = parseOrder(queued.data);
    checkFarmFields(fields, catalog.options);
    const located = shared.locateJob(checkFields(fields, catalog.options), catalog.options);
    const job = this.#job = checkJob({ ...located, ...settings }, catalog);
    checkLength(job);
    this.#task = { input: job.input as string, name, ext, found, range: job.range };
    this.#chunk = chunk;
    this.#names = new OutputNames(job, this.#task, this.#datasets = datasetsOf(job, catalog));
    this.#folder = partsFolder(shared, queued);
    shared.locate(name);
    for (const pass of job.pass) {
      shared.confine(this.#names.picture(0, pass));
      const { extension, format } = formOf(formats, this.#names.picture(0, pass), pass);
      // Several videos of one pass are made in one part, and need no joining.
      if (isVideo(format, !this.#names.numbered) && !this.#names.takesTurns) this.#videos.set(pass, extension);
    }
    for (const path of this.#names.datasets()) shared.confine(path);
  }

  get splittable(): boolean {
    if (this.#videos.size === 0) return this.#names.numbered;
    return this.#videos.values().every((extension) => this.#worker.catalog.joiners.has(extension));
  }

  rangesOf(frames: number): Range[] {
    return split(frames, this.#job.range, this.splittable ? this.#chunk : undefined);
  }

  /** Loads the model and draws nothing. */
  async inspect(signal: AbortSignal): Promise<ShotInfo> {
    const { shot, error } = await this.#worker.runner.inspect(this.#job, this.#task, { signal });
    if (error) throw error;
    return shot;
  }

  /** Draws one part, or all that is wanted, which appears whole or not at all. Gives the number of frames in the shot. */
  async draw(signal: AbortSignal, wanted: Range | undefined = this.#job.range): Promise<number> {
    const draft = join(this.#folder, `draft-${crypto.randomUUID()}`);
    try {
      const { notes, names } = await this.#drawInto(draft, wanted, signal);
      const [range] = split(notes.frames, wanted);
      if (!range) return notes.frames;
      for (const pass of this.#videos.keys()) await Deno.rename(names.picture(0, pass), join(draft, `${pass}.video`));
      const sealed = [
        ...this.#videos.keys().map((pass) => `${pass}.video`),
        ...this.#datasets.map((dataset) => `${keyOf(dataset)}.records`),
      ];
      for (const name of sealed) {
        await Deno.writeTextFile(join(draft, sealName(name)), await sealOf(join(draft, name), range));
      }
      await Deno.writeTextFile(join(draft, NOTES), JSON.stringify(notes));
      // A worker that was taken for dead may have finished the same part, which is as good.
      await Deno.rename(draft, this.#file(range)).catch((error) => {
        if (!existsSync(this.#file(range))) throw error;
      });
      return notes.frames;
    } finally {
      await discard(draft, { recursive: true });
      await discard(this.#folder); // Only if it is empty.
    }
  }

  /** Checks that the parts hold each frame once, and joins their videos and their datasets. */
  async join(frames: number, signal: AbortSignal): Promise<void> {
    const parts = this.rangesOf(frames);
    if (parts.length === 0) return;
    const missing = parts.find((range) => !existsSync(this.#file(range)));
    if (missing) throw gap(missing, "are missing");
    const expected = new Set(parts.map((range) => range.join("-")));
    for await (const { name } of Deno.readDir(this.#folder)) {
      if (PART_NAME.test(name) && !expected.has(name)) throw gap(name, "are duplicated");
    }
    for (const range of parts) {
      if (await this.#isCurrent(range)) continue;
      await discard(this.#file(range), { recursive: true });
      await this.draw(signal, range);
    }
    for (const { range, draft } of this.#pictures(parts)) if (!existsSync(draft)) throw gap(range, "lack a picture");
    for (const pass of parts.length > 1 ? this.#videos.keys() : []) await this.#joinVideo(parts, pass, signal);
    for (const dataset of this.#datasets) await this.#joinDataset(parts, dataset);
  }

  /** Moves the outputs into place, or those that an earlier try has not. Their names are in the shared folder. */
  async publish(frames: number, signal: AbortSignal): Promise<{ outputs: string[]; warnings?: string[] }> {
    const { shared, catalog, journal } = this.#worker;
    const parts = this.rangesOf(frames);
    if (parts.length === 0) return { outputs: [] };
    const moves: Move[] = [];
    for (const picture of this.#pictures(parts)) {
      // The count of frames is from the queue, so only files that exist may take memory.
      if (!existsSync(picture.draft) && !existsSync(picture.name)) throw gap(picture.range, "lack a picture");
      moves.push(picture);
    }
    for (const pass of this.#videos.keys()) {
      moves.push({
        draft: this.#file(parts.length > 1 ? undefined : parts[0], `${pass}.video`),
        name: this.#names.picture(0, pass),
      });
    }
    for (const dataset of this.#datasets) {
      const { path, folder } = this.#names.placeOf(dataset, framesOf(this.#task, frames), frames);
      const others = `${keyOf(dataset)}.others`;
      const list = this.#file(undefined, `${others}.json`);
      for (const name of existsSync(list) ? JSON.parse(await Deno.readTextFile(list)) : []) {
        moves.push({ draft: this.#file(undefined, others, encodeURIComponent(name)), name: join(folder, name) });
      }
      moves.push({ draft: this.#file(undefined, keyOf(dataset)), name: path });
    }
    // A folder that is named after a frame may be a link too.
    for (const { name } of moves) shared.confine(name);

    const { warnings, ...shot } = await this.#notes(parts, signal);
    await using folder = new OutputFolder(this.#job, catalog, [this.#task], { journal });
    await folder.open();
    const publication = await Publication.begin(folder, this.#task, { ...shot, frames });
    const left = moves.filter(({ draft, name }) => existsSync(draft) || !existsSync(name));
    for (const parent of new Set(left.map(({ name }) => dirname(name)))) await Deno.mkdir(parent, { recursive: true });
    warnings.push(...publication.warnings);
    await publication.add(left);
    await publication.finish(warnings);
    return { outputs: moves.map(({ name }) => relative(shared.path, name)), ...warnings.length > 0 && { warnings } };
  }

  #file(part: Range | undefined, ...names: string[]): string {
    return this.#worker.shared.confine(join(this.#folder, part?.join("-") ?? "", ...names));
  }

  *#pictures(parts: Range[]): Generator<Move & { range: Range }> {
    const passes = this.#job.pass.filter((pass) => !this.#videos.has(pass));
    for (const range of parts) {
      for (let frame = range[0]; passes.length > 0 && frame <= range[1]; frame++) {
        for (const name of passes.map((pass) => this.#names.picture(frame, pass))) {
          yield { range, name, draft: this.#file(range, "pictures", relative(this.#names.folder, name)) };
        }
      }
    }
  }

  /** Whether a part shows its sources as they are now. One that an earlier worker drew may have no notes. */
  async #isCurrent(part: Range): Promise<boolean> {
    const [notes] = await this.#readNotes([part]);
    const { path } = this.#worker.shared;
    return notes?.version === NOTES_VERSION &&
      notes.sources.every((name, index) => stampOf(join(path, name)) === notes.stamps?.[index]);
  }

  async #readNotes(parts: Range[]): Promise<Notes[]> {
    const texts = await Array.fromAsync(parts, (range) => Deno.readTextFile(this.#file(range, NOTES)).catch(() => []));
    return texts.flat().map((text) => JSON.parse(text));
  }

  async #drawInto(
    draft: string,
    range: Range | undefined,
    signal: AbortSignal,
  ): Promise<{ notes: Notes; names: OutputNames }> {
    const { runner, shared, device, onWarning } = this.#worker;
    const job = {
      ...this.#job,
      output: join(PathTemplate.escape(join(draft, "pictures")), this.#names.template.split().below.text),
    };
    const store = partStore(draft, this.#datasets);
    const hooks = { signal, onWarning, onProgress() {} };
    const { result, warnings, error } = await driveTask(runner, job, { ...this.#task, range }, store, hooks);
    if (error) throw error;
    const { shot, stamps } = result;
    // The worker's own plugins are its own affair. A plugin's option may have led anywhere.
    const own = new Set(filesOfJob(this.#worker.settings as CheckedJob, this.#worker.catalog.options));
    const read = shot.sources.filter((path) => !own.has(path)).map((path) => shared.confine(path));
    const [sources, mentioned] = [read, shot.mentioned]
      .map((paths) => paths.map((path) => relative(shared.path, path)));
    return {
      notes: {
        ...shot,
        version: NOTES_VERSION,
        sources,
        mentioned,
        warnings,
        device,
        stamps: read.map((path) => stamps.get(path)!),
      },
      names: new OutputNames(job, this.#task, this.#datasets),
    };
  }

  async #notes(parts: Range[], signal: AbortSignal): Promise<Notes> {
    const { shared } = this.#worker;
    const all = await this.#readNotes(parts);
    if (all.length === 0) return { ...await this.inspect(signal), warnings: [] };
    const [sources, mentioned] = [all[0].sources, all[0].mentioned].map((names) =>
      names.map((name) => join(shared.path, name))
    );
    const warnings = new Set(all.flatMap(({ warnings }) => warnings));
    const devices = [...new Set(all.flatMap(({ device }) => device ?? []))].sort();
    if (devices.length > 1) {
      const problem = `its parts were drawn on ${devices.map(quote).join(" and ")}, whose pixels differ slightly`;
      warnings.add(
        `${quote(this.#task.name)}: ${problem}. With \`--chunk ${all[0].frames}\`, one worker draws it all.`,
      );
    }
    return { ...all[0], sources, mentioned, warnings: [...warnings] };
  }

  /** Gives the path of one of a part's sealed files. */
  async #sealed(range: Range, name: string): Promise<string> {
    const path = this.#file(range, name);
    if (!existsSync(path)) throw gap(range, "are missing");
    if (await sealOf(path, range) === await Deno.readTextFile(this.#file(range, sealName(name)))) return path;
    throw gap(range, "are not as they were drawn: their file is cut short, or is another part's");
  }

  async #joinVideo(parts: Range[], pass: string, signal: AbortSignal): Promise<void> {
    const videos = await Array.fromAsync(parts, async (range) => (
      { path: await this.#sealed(range, `${pass}.video`), seconds: lengthOf(range) / this.#job.fps }
    ));
    await writeWhole(this.#file(undefined, `${pass}.video`), async (draft) => {
      const count = await this.#worker.catalog.joiners.get(this.#videos.get(pass)!)!(videos, draft, signal);
      const whole: Range = [parts[0][0], parts.at(-1)![1]];
      if (count !== lengthOf(whole)) throw gap(whole, `came to ${count} frames`);
    });
  }

  /** Each part has a line for the dataset's head, and then one for each frame. */
  async #joinDataset(parts: Range[], dataset: Dataset): Promise<void> {
    const paths = await Array.fromAsync(parts, (range) => this.#sealed(range, `${keyOf(dataset)}.records`));
    async function* lines(): AsyncGenerator<string> {
      for (const path of paths) {
        let index = 0;
        for await (const line of createInterface(createReadStream(path))) {
          if (index++ > 0 || path === paths[0]) yield line;
        }
      }
    }
    // Another worker may be joining too, so each file appears whole.
    const place = this.#names.placeOf(dataset);
    const others = this.#file(undefined, `${keyOf(dataset)}.others`);
    await Deno.mkdir(others, { recursive: true });
    const names: string[] = [];
    for (const { name, draft } of await writeDataset(dataset, lines(), place, () => draftPath(others))) {
      if (name === place.path) moveInto(this.#file(undefined, keyOf(dataset)), draft);
      else {
        names.push(relative(place.folder, name));
        moveInto(join(others, encodeURIComponent(names.at(-1)!)), draft);
      }
    }
    // The folder itself may hold files of an earlier joining, of parts that have been drawn again since.
    await writeWhole(`${others}.json`, (draft) => Deno.writeTextFile(draft, JSON.stringify(names)));
  }
}

const sealName = (name: string): string => name.replace(/\.\w+$/, ".seal");
