// One input of a job, and the names of what it writes.
import { basename, dirname, join, resolve } from "node:path";
import { PathTemplate } from "../base/template.ts";
import type { ModelBytes } from "../data/asset.ts";
import { type Assignments, listAssignments } from "../plugin/assignments.ts";
import type { Dataset } from "../plugin/jobs.ts";
import type { CheckedJob } from "./job.ts";
import { type Labelled, labelsOf } from "./shots.ts";

/** The first and the last of some frames. */
export type Range = readonly [number, number];

/** One input of a job, as plain data. */
export interface Task {
  /** Its path, or its bytes. */
  input: string | ModelBytes;
  /** What `{name}` stands for: its path below the folder that it was found in, without the extension. */
  name: string;
  /** What `{ext}` stands for. */
  ext: string;
  /** Whether it was found in a folder. Nobody chose it then, so it may not be a link to elsewhere. */
  found?: boolean;
  /** In place of the job's. */
  seed?: number;
  /** The frames to draw, if not all. */
  range?: Range;
  /** Which of how many equal runs of those to draw, if not all. */
  share?: readonly [number, number];
  /** Where it is one of a set's shots, which then load their input once: the set's own name, and its longest side. */
  set?: { id: string; resolution: number };
}

export const inputName = ({ input }: Task): string => typeof input === "string" ? input : input.name;

/** The frames that a task draws of a shot that has `count`. If it draws none, the last lies before the first. */
export function framesOf({ range, share }: Pick<Task, "range" | "share">, count: number): Range {
  const [first, end] = range ? [Math.min(range[0], count), Math.min(range[1] + 1, count)] : [0, count];
  const place = (index: number): number => first + Math.floor((end - first) * index / share![1]);
  return share ? [place(share[0]), place(share[0] + 1) - 1] : [first, end - 1];
}

export const lengthOf = ([first, last]: Range): number => last - first + 1;

/** A file that a task writes. A video has no `frame`, and a dataset's file has no `pass` either. */
export interface PlannedFile {
  path: string;
  frame?: number;
  pass?: string;
}

type Naming = Labelled & Pick<CheckedJob, "pass" | "views" | "passName" | "passFormat" | "frameDigits">;
type DatasetName = Pick<Dataset, "file" | "format">;

const byKey = (given: Assignments = []): Map<string, string> =>
  new Map(listAssignments(given, []).map(({ key, value }) => [key, String(value)]));

/** The absolute paths of a task's files. */
export class OutputNames {
  readonly template: PathTemplate;
  /** Whether each frame has files of its own. */
  readonly numbered: boolean;
  /** The template with the shot's own labels filled in. */
  readonly #own: PathTemplate;
  readonly #job: Naming;
  readonly #passNames: Map<string, string>;
  readonly #passFormats: Map<string, string>;
  readonly #datasets: readonly DatasetName[];
  readonly #input: Pick<Task, "name" | "ext">;

  constructor(job: Naming, { name, ext }: Pick<Task, "name" | "ext">, datasets: readonly DatasetName[]) {
    this.template = new PathTemplate(job.output);
    this.#own = this.template.with(labelsOf(job));
    this.numbered = this.template.numbered;
    this.#job = job;
    [this.#passNames, this.#passFormats] = [byKey(job.passName), byKey(job.passFormat)];
    this.#datasets = datasets;
    this.#input = { name, ext };
  }

  /** The deepest folder that holds the files of all the job's inputs. */
  get folder(): string {
    return resolve(this.template.split().folder.fill({}));
  }

  /** Frames count through the views first. With `{view}` in the name, `{frame}` counts the moments alone. */
  picture(frame: number | string, pass: string): string {
    const { frameDigits, views } = this.#job, each = this.template.has("view") ? views! : 1;
    const moment = typeof frame === "string" ? frame : Math.floor(frame / each);
    const path = this.#own.fill({
      ...this.#input,
      frame: frameDigits && typeof moment === "number" ? String(moment).padStart(frameDigits, "0") : moment,
      view: typeof frame === "string" ? frame : frame % each,
      pass: this.#passNames.get(pass) ?? pass,
    });
    const format = this.#passFormats.get(pass)?.replace(/^\.?/, ".");
    return resolve(format ? path.replace(/\.\w+$/, format) : path);
  }

  /** One for each pass. */
  pictures(frame: number | string): string[] {
    return this.#job.pass.map((pass) => this.picture(frame, pass));
  }

  /** What a dataset's paths are relative to. Inputs whose pictures share a folder cannot share a format's fixed names. */
  datasetFolder(dataset: DatasetName): string {
    if (!dataset.format) return dirname(this.dataset(dataset));
    const { folder } = this.#own.split("frame", "view", "pass");
    return resolve(folder.fill(this.#input), this.#own.has("name") && !folder.has("name") ? this.#input.name : "");
  }

  /** A run of only some of `count` frames has their numbers in its name, unless a format fixes that. */
  dataset(dataset: DatasetName, range?: Range, count?: number): string {
    const [{ file, format }, template] = [dataset, this.#own];
    if (format) return join(this.datasetFolder(dataset), file);
    const { folder, below } = template.split("frame", "view", "pass");
    // A name has subfolders, which are kept unless the folder has them already or the pictures do not.
    const name = template.has("name") && !folder.has("name") ? this.#input.name : basename(this.#input.name);
    // Runs that share a folder, as train_{frame}.png and val_{frame}.png do, are told apart by their own words.
    const words = below.fill({ name: " ", ext: " ", frame: " ", view: " ", pass: " " }).replace(/\.\w+$/, "")
      .split(/[\s/]+/).map((word) => word.replace(/^[-_.]+|[-_.]+$/g, "")).filter((word) => word !== name);
    const ending = range && lengthOf(range) < count! ? file.replace(/(\.\w+)?$/, `.${range.join("-")}$1`) : file;
    const parts = [name, template.has("ext") && this.#input.ext, ...words, ending];
    return resolve(join(folder.fill(this.#input), parts.filter(Boolean).join(".")));
  }

  placeOf(dataset: DatasetName, range?: Range, count?: number): { path: string; folder: string } {
    return { path: this.dataset(dataset, range, count), folder: this.datasetFolder(dataset) };
  }

  datasets(range?: Range, count?: number): string[] {
    return this.#datasets.map((dataset) => this.dataset(dataset, range, count));
  }

  /** Every file for some of a shot's `count` frames, in the order of their writing. A dataset may add others. */
  *files(range: Range, count: number): Generator<PlannedFile> {
    if (lengthOf(range) <= 0) return;
    for (let frame = range[0]; frame <= (this.numbered ? range[1] : range[0]); frame++) {
      for (const pass of this.#job.pass) {
        yield { path: this.picture(frame, pass), pass, frame: this.numbered ? frame : undefined };
      }
    }
    for (const path of this.datasets(range, count)) yield { path };
  }
}
