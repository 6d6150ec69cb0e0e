// What a batch has finished, kept beside its outputs so that `resume` can tell what is missing or outdated.
import { createHash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFailure } from "../base/files.ts";
import { VERSION } from "../base/version.ts";
import type { Job } from "../job/job.ts";
import { isSpecifier, mapPaths } from "../job/job_file.ts";
import type { TaskResult } from "../runner/runner.ts";
import { fillOutput, outputFolder, outputOf, type Task } from "../job/tasks.ts";

/** The fields that have no bearing on what is written, or are part of each task. */
const INCIDENTAL: (keyof Job)[] = [
  "input",
  "output",
  "resume",
  "report",
  "jobs",
  "timeout",
  "memory",
  "device",
  "limit",
  "shard",
];

const JOURNAL_NAME = /^\.backlot-journal.*\.jsonl$/;

/** A task that was finished. */
interface Finished {
  outputs: string[];
  /** The size and time of each source and output, as they were. */
  stamps: Record<string, string>;
}

/** The part of a frame sequence that has been written. The times are in milliseconds. */
export interface Checkpoint {
  /** The first frame that is missing. */
  next: number;
  /** When the run that wrote the first frame began. */
  since: number;
  until: number;
}

/** `key` stands for the task and its settings. */
type Entry = { key: string } & Partial<Finished> & { checkpoint?: Checkpoint };

const statOf = (path: string): Promise<Deno.FileInfo | undefined> => Deno.stat(path).catch(() => undefined);
const stampOf = (info?: Deno.FileInfo): string => info ? `${info.size} ${info.mtime?.getTime()}` : "absent";

/** Whether every file exists and was last changed between two times. */
async function changedBetween(paths: Iterable<string>, since: number, until: number): Promise<boolean> {
  for (const path of paths) {
    const info = await statOf(path);
    // `mtime` can be set back, and `ctime` is given in whole seconds.
    const changed = Math.max(Number(info?.mtime), Number(info?.ctime));
    if (!(changed >= since && changed <= until)) return false;
  }
  return true;
}

async function isCurrent(stamps: Finished["stamps"]): Promise<boolean> {
  for (const [path, stamp] of Object.entries(stamps)) if (stampOf(await statOf(path)) !== stamp) return false;
  return true;
}

function pluginFiles({ plugin = [] }: Job): string[] {
  return plugin.map((entry) => typeof entry === "string" ? entry : entry.url)
    .flatMap((module) =>
      module.startsWith("file:") ? fileURLToPath(module) : isSpecifier(module) ? [] : resolve(module)
    );
}

/** A file of JSON lines that is only ever appended to, so that a kill can spoil no more than its last line. */
export class Journal {
  /** When this run began. What a job shares, such as its environment, is read once and may be as old as this. */
  readonly began = Date.now();
  readonly #path: string;
  readonly #job: Job;
  readonly #settings: string;
  readonly #entries = new Map<string, Entry[]>();

  constructor(job: Job) {
    this.#job = job;
    const folder = fillOutput(outputFolder(job.output), { frame: 0, pass: "" });
    // Shards share a folder, and appending from several machines to one file is not safe.
    this.#path = join(folder, `.backlot-journal${job.shard ? `-${job.shard.join("-")}` : ""}.jsonl`);
    const settings = Object.entries(mapPaths(job, resolve)).filter(([field, value]) =>
      value !== undefined && !INCIDENTAL.includes(field as keyof Job)
    );
    this.#settings = JSON.stringify([VERSION, settings.sort()]);
  }

  /** Reads those of all shards. It only records work that can be done again, so what cannot be read is not done. */
  async read(): Promise<void> {
    const folder = dirname(this.#path);
    const files = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
    for (const { name } of files.filter(({ name }) => JOURNAL_NAME.test(name))) {
      for (const line of (await Deno.readTextFile(join(folder, name)).catch(() => "")).split("\n")) {
        try {
          const entry: Entry = JSON.parse(line);
          this.#entries.getOrInsert(entry.key, []).push(entry);
        } catch {
          continue;
        }
      }
    }
  }

  /** A task's outputs, if they and everything that they were made from are as they were then. */
  async finished(task: Task): Promise<string[] | undefined> {
    for (const { outputs, stamps } of this.#entriesOf(task)) if (stamps && await isCurrent(stamps)) return outputs;
  }

  /** A source that changed during the run may have been read before the change, so the task stays unfinished. */
  async record(task: Task, { outputs, sources }: TaskResult): Promise<void> {
    const stamps: Finished["stamps"] = {};
    for (const path of [...sources, ...pluginFiles(this.#job)]) {
      const info = await statOf(path);
      if (Number(info?.mtime) > this.began && Number(info?.mtime) <= Date.now()) return;
      stamps[path] = stampOf(info);
    }
    for (const path of outputs) stamps[path] = stampOf(await statOf(path));
    if (outputs.length > 0) await this.#append(task, { outputs, stamps });
  }

  async mark(task: Task, checkpoint: Checkpoint): Promise<void> {
    await this.#append(task, { checkpoint });
  }

  /** A task's last checkpoint, if the files that `written` gives for it are still those that were written then. */
  async checkpoint(task: Task, written: (next: number) => string[]): Promise<Checkpoint | undefined> {
    const last = this.#entriesOf(task).find(({ checkpoint }) => checkpoint)?.checkpoint;
    return last && await changedBetween(written(last.next), last.since, last.until) ? last : undefined;
  }

  /** Whether the frames before a checkpoint were made from these sources as they are now. */
  async holds({ since }: Checkpoint, sources: string[]): Promise<boolean> {
    return await changedBetween([...sources, ...pluginFiles(this.#job)], 0, since);
  }

  /** The latest first. */
  #entriesOf(task: Task): Entry[] {
    return this.#entries.get(this.#keyOf(task))?.toReversed() ?? [];
  }

  async #append(task: Task, fields: Omit<Entry, "key">): Promise<void> {
    const line = `\n${JSON.stringify({ key: this.#keyOf(task), ...fields })}`;
    await Deno.writeTextFile(this.#path, line, { append: true })
      .catch((error) => Promise.reject(writeFailure(this.#path, error)));
  }

  #keyOf(task: Task): string {
    const identity = [resolve(task.input), resolve(outputOf(this.#job, task, 0, "")), task.range, task.share];
    const hash = createHash("sha256").update(this.#settings).update(JSON.stringify(identity));
    return hash.digest("base64url").slice(0, 22);
  }
}
