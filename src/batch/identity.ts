// Tells whether two runs show the same shot, wherever their folders now lie.
import { createHash } from "node:crypto";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { isFolder } from "../base/files.ts";
import { VERSION } from "../base/version.ts";
import type { CheckedJob } from "../job/job.ts";
import { fieldsOf, mapPaths, textOf } from "../job/paths.ts";
import { filesAt, filesHeldBy, stampOf, withPluginPaths } from "../job/sources.ts";
import type { OutputNames } from "../job/task.ts";
import type { Dataset } from "../plugin/datasets.ts";
import type { Options } from "../plugin/options.ts";
import type { ShotInfo } from "../runner/runner.ts";
import type { FileTask } from "./inputs.ts";
import type { RunEntry } from "./journal.ts";

const digest = (...parts: unknown[]): string =>
  createHash("sha256").update(textOf(parts)).digest("base64url").slice(0, 22);
const climbs = (path: string): number => path.split(sep).filter((name) => name === "..").length;

/** A job's settings, with the stamps of its files in place of their paths. */
export class JobIdentity {
  /** When this run began. A source that has changed since may have been read before the change. */
  readonly #began = Date.now();
  readonly #picture: string;
  readonly #files: string;
  /** The same, whichever frames are drawn. */
  readonly #records: string;
  /** The files that its options name, which the settings account for. */
  readonly #named = new Set<string>();
  /** The folders of those, which further sources such as a preset's textures move with. */
  readonly #folders: string[] = [];

  constructor(job: CheckedJob, options: Options) {
    const settings = (changes: string, given = job): string => {
      const fields = fieldsOf(withPluginPaths(given), options, (option) => (option.changes ?? "picture") === changes);
      const stamped = mapPaths(Object.fromEntries(Object.entries(fields).sort()), options, (path, type) => {
        const files = [...filesAt(path, type), ...filesHeldBy(path, type)];
        for (const file of files) this.#named.add(file);
        if (!isFolder(path)) this.#folders.push(dirname(resolve(path)));
        return digest(files.map((file) => [basename(file), stampOf(file)]));
      });
      // A default that is given outright overrules a scene.
      return changes === "picture" && job.insisted.some((name) => options[name].inScene)
        ? digest(VERSION, stamped, job.insisted)
        : digest(VERSION, stamped);
    };
    this.#picture = settings("picture");
    this.#files = settings("files");
    this.#records = settings("files", { ...job, range: undefined });
  }

  keyOf(task: FileTask, names: OutputNames): string {
    return digest(this.#shotOf(task, names), this.#files);
  }

  /** What the journal keeps of a task whose input has loaded, with the name of the set that its files belong to. */
  describe(
    task: FileTask,
    names: OutputNames,
    { sources: read, choices }: ShotInfo,
  ): Pick<RunEntry, "key" | "run" | "sources"> & { set: string } {
    const folders = this.#foldersOf(task);
    const sources = [...new Set(read)].filter((path) => !this.#named.has(path)).sort().map(
      (path): RunEntry["sources"][number] => {
        const ways = folders.map((folder) => relative(folder, path));
        const nearest = ways.map(climbs).indexOf(Math.min(...ways.map(climbs)));
        const stamp = stampOf(path);
        const changed = Number(stampOf(path).split(" ")[1]);
        return [nearest, ways[nearest], changed > this.#began && changed <= Date.now() ? `${stamp} or earlier` : stamp];
      },
    );
    const set = digest(this.#shotOf(task, names), sources, choices);
    return { key: this.keyOf(task, names), set, run: digest(set, this.#files), sources };
  }

  /** Stands for all that a dataset's records depend on. It begins with the set's name. */
  recordsKey(set: string, { file }: Pick<Dataset, "file">): string {
    return `${set}.${digest(this.#records, file)}`;
  }

  /** Whether all that a run read is as it was. */
  isCurrent(task: FileTask, { sources }: RunEntry): boolean {
    const folders = this.#foldersOf(task);
    return sources.every(([folder, path, stamp]) => stampOf(resolve(folders[folder] ?? "", path)) === stamp);
  }

  #foldersOf({ input }: FileTask): string[] {
    return [dirname(resolve(input)), ...this.#folders];
  }

  #shotOf({ input, seed }: FileTask, names: OutputNames): string {
    return digest(this.#picture, basename(input), seed, relative(names.folder, names.picture("{frame}", "{pass}")));
  }
}
