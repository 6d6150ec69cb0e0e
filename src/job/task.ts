// One input of a job, and the names of what it writes.
import { basename, join, resolve } from "node:path";
import { PathTemplate } from "../base/template.ts";
import type { ModelBytes } from "../data/asset.ts";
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
  /** The folder that it must lie in and may read from, unless the job names another. */
  root?: string;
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

/** The absolute paths of a task's files. */
export class OutputNames {
  readonly template: PathTemplate;
  /** Whether each frame has files of its own. */
  readonly numbered: boolean;
  /** The template with the shot's own labels filled in. */
  readonly #own: PathTemplate;
  readonly #passes: readonly string[];
  readonly #datasets: readonly string[];
  readonly #input: Pick<Task, "name" | "ext">;

  constructor(
    job: Labelled & Pick<CheckedJob, "pass">,
    { name, ext }: Pick<Task, "name" | "ext">,
    datasets: readonly { file: string }[],
  ) {
    this.template = new PathTemplate(job.output);
    this.#own = this.template.with(labelsOf(job));
    this.numbered = this.template.has("frame");
    this.#passes = job.pass;
    this.#datasets = datasets.map(({ file }) => file);
    this.#input = { name, ext };
  }

  /** The deepest folder that holds the files of all the job's inputs. */
  get folder(): string {
    return resolve(this.template.split().folder.fill({}));
  }

  picture(frame: number | string, pass: string): string {
    return resolve(this.#own.fill({ ...this.#input, frame, pass }));
  }

  /** One for each pass. */
  pictures(frame: number | string): string[] {
    return this.#passes.map((pass) => this.picture(frame, pass));
  }

  /** A run of only some of `count` frames has their numbers in its name. */
  dataset(file: string, range?: Range, count?: number): string {
    const template = this.#own;
    const { folder, below } = template.split("frame", "pass");
    // A name has subfolders, which are kept unless the folder has them already or the pictures do not.
    const name = template.has("name") && !folder.has("name") ? this.#input.name : basename(this.#input.name);
    // Runs that share a folder, as train_{frame}.png and val_{frame}.png do, are told apart by their own words.
    const words = below.fill({ name: " ", ext: " ", frame: " ", pass: " " }).replace(/\.\w+$/, "").split(/[\s/]+/)
      .map((word) => word.replace(/^[-_.]+|[-_.]+$/g, "")).filter((word) => word !== name);
    const ending = range && lengthOf(range) < count! ? file.replace(/(\.\w+)?$/, `.${range.join("-")}$1`) : file;
    const parts = [name, template.has("ext") && this.#input.ext, ...words, ending];
    return resolve(join(folder.fill(this.#input), parts.filter(Boolean).join(".")));
  }

  datasets(range?: Range, count?: number): string[] {
    return this.#datasets.map((file) => this.dataset(file, range, count));
  }

  /** Every file for some of a shot's `count` frames, in the order of their writing. */
  *files(range: Range, count: number): Generator<PlannedFile> {
    if (lengthOf(range) <= 0) return;
    for (let frame = range[0]; frame <= (this.numbered ? range[1] : range[0]); frame++) {
      for (const pass of this.#passes) {
        yield { path: this.picture(frame, pass), pass, frame: this.numbered ? frame : undefined };
      }
    }
    for (const path of this.datasets(range, count)) yield { path };
  }
}
