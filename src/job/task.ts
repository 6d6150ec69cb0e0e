// One input of a job, and the names of what it writes.
import { basename, dirname, join, resolve, sep } from "node:path";
import { realPath } from "../base/files.ts";
import { type Fillings, PathTemplate } from "../base/template.ts";
import type { ModelBytes } from "../data/asset.ts";
import { type FrameLayout, joinFrame, splitFrame, viewCount } from "../data/frames.ts";
import { assignedValues } from "../plugin/assignments.ts";
import type { Dataset } from "../plugin/datasets.ts";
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

type Named = Pick<CheckedJob, "output" | "frameLayout" | "outputLabels">;
type Naming = Named & Labelled & Pick<CheckedJob, "pass" | "passName" | "passFormat" | "frameDigits" | "folderFrames">;
type DatasetName = Pick<Dataset, "file" | "format">;

export function templateOf({ output, frameLayout, outputLabels }: Named): PathTemplate {
  return new PathTemplate(output, [...Object.keys(frameLayout.views), ...Object.keys(outputLabels)]);
}

/** Whether the output tells views apart. */
export function namesViews(job: Named): boolean {
  return templateOf(job).has(...Object.keys(job.frameLayout.views));
}

/** Whether each frame has a name of its own, however many there turn out to be. */
export function isNumbered(job: Named): boolean {
  const isOneForEachName = job.frameLayout.moments === 1 && viewCount(unnamedViews(job)) === 1;
  return templateOf(job).has("frame") || (namesViews(job) && isOneForEachName);
}

/** The views that the output has no placeholder for, which `{frame}` then counts through. */
export function unnamedViews(job: Named): FrameLayout["views"] {
  const template = templateOf(job);
  return Object.fromEntries(Object.entries(job.frameLayout.views).filter(([name]) => !template.has(name)));
}

/** The absolute paths of a task's files. */
export class OutputNames {
  readonly template: PathTemplate;
  /** Whether each frame has files of its own. */
  readonly numbered: boolean;
  /** Whether frames take turns among several files, as those of a stereo pair's two videos do. */
  readonly takesTurns: boolean;
  /** The template with the shot's own labels filled in. */
  readonly #own: PathTemplate;
  readonly #job: Naming;
  readonly #passNames: Map<string, string>;
  readonly #passFormats: Map<string, string>;
  readonly #unnamedViews: FrameLayout["views"];
  /** The placeholders that tell one input's files apart. */
  readonly #varying: string[];
  readonly #datasets: readonly DatasetName[];
  readonly #input: Pick<Task, "name" | "ext">;

  constructor(job: Naming, { name, ext }: Pick<Task, "name" | "ext">, datasets: readonly DatasetName[]) {
    this.template = templateOf(job);
    this.#own = this.template.with(labelsOf(job));
    this.numbered = isNumbered(job);
    this.takesTurns = !this.numbered && namesViews(job);
    this.#job = job;
    this.#passNames = new Map(Object.entries(assignedValues(job.passName)));
    this.#passFormats = new Map(Object.entries(assignedValues(job.passFormat)));
    this.#unnamedViews = unnamedViews(job);
    this.#varying = ["frame", "pass", ...Object.keys(job.frameLayout.views)];
    this.#datasets = datasets;
    this.#input = { name, ext };
  }

  /** The deepest folder that holds the files of all the job's inputs. */
  get folder(): string {
    return resolve(this.template.split().folder.fill({}));
  }

  /** A frame that is given as text stands in for all. */
  picture(frame: number | string, pass: string): string {
    const numbers = typeof frame === "string" ? this.#standIns(frame) : this.#numbersOf(frame);
    const { folder = frame, ...others } = numbers;
    const named = this.#passNames.get(pass) ?? pass;
    const passName = this.#job.folderFrames ? named.replaceAll("{folder}", `${folder}`) : named;
    const path = this.#own.fill({ ...this.#input, ...others, pass: passName });
    const format = this.#passFormats.get(pass)?.replace(/^\.?/, ".");
    return resolve(format ? path.replace(/\.\w+$/, format) : path);
  }

  /** Whether a real path is what some frame of a pass would be called, if there were enough frames and views. */
  couldName(path: string, pass: string): boolean {
    const [start, ...pieces] = this.picture("\0", pass).split("\0");
    const folder = start.slice(0, start.lastIndexOf(sep) + 1);
    const real = join(realPath(folder), "/") + start.slice(folder.length);
    return new RegExp(`^${[real, ...pieces].map(RegExp.escape).join("\\d+")}$`).test(path);
  }

  /** One for each pass. */
  pictures(frame: number | string): string[] {
    return this.#job.pass.map((pass) => this.picture(frame, pass));
  }

  /** What a dataset's paths are relative to. Inputs whose pictures share a folder cannot share a format's fixed names. */
  datasetFolder(dataset: DatasetName): string {
    if (!dataset.format) return dirname(this.dataset(dataset));
    const { folder } = this.#own.split(...this.#varying);
    return resolve(folder.fill(this.#input), this.#own.has("name") && !folder.has("name") ? this.#input.name : "");
  }

  /** A run of only some of `count` frames has their numbers in its name, unless a format fixes that. */
  dataset(dataset: DatasetName, range?: Range, count?: number): string {
    const { file, format } = dataset;
    const template = this.#own;
    if (format) return join(this.datasetFolder(dataset), file);
    const { folder, below } = template.split(...this.#varying);
    // A name has subfolders, which are kept unless the folder has them already or the pictures do not.
    const name = template.has("name") && !folder.has("name") ? this.#input.name : basename(this.#input.name);
    // Runs that share a folder, as train_{frame}.png and val_{frame}.png do, are told apart by their own words.
    const words = below.fill({ name: " ", ext: " ", ...this.#standIns(" ") }).replace(/\.\w+$/, "")
      .split(sep).join("/").split(/[\s/]+/).map((word) => word.replace(/^[-_.]+|[-_.]+$/g, "")).filter((word) =>
        word !== name
      );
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
    const turns = this.takesTurns ? viewCount(this.#job.frameLayout.views) : 1;
    const last = this.numbered ? range[1] : Math.min(range[1], range[0] + turns - 1);
    const shared = new Set<string>();
    for (let frame = range[0]; frame <= last; frame++) {
      for (const pass of this.#job.pass) {
        const path = this.picture(frame, pass);
        if (this.numbered) yield { path, pass, frame };
        else if (!shared.has(path)) yield { path, pass, frame: undefined };
        if (!this.numbered) shared.add(path);
      }
    }
    for (const path of this.datasets(range, count)) yield { path };
  }

  #standIns(text: string): Fillings {
    return Object.fromEntries(this.#varying.map((placeholder) => [placeholder, text]));
  }

  #numbersOf(frame: number): Fillings {
    const { frameDigits, folderFrames = Infinity, frameLayout: { views } } = this.#job;
    const place = splitFrame(views, frame);
    const counted = joinFrame(this.#unnamedViews, place);
    const padded = (number: number): string | number =>
      frameDigits ? String(number).padStart(frameDigits, "0") : number;
    const numbers: Fillings = { frame: padded(counted % folderFrames) };
    if (folderFrames < Infinity) numbers.folder = padded(Math.floor(counted / folderFrames));
    for (const [placeholder, each] of Object.entries(views)) {
      const index = place.views[placeholder];
      numbers[placeholder] = typeof each === "number" ? index : each[index];
    }
    return numbers;
  }
}
