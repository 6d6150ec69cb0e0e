// The records of one dataset of one shot, as they lie beside the journal. Each run of frames
// appends to a log of its own, so a killed run can be resumed, and shards find each other's.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { discard, namesIn, writeFailure } from "../base/files.ts";
import type { Range } from "../job/task.ts";
import { RECORDS } from "./journal.ts";

const ENDING = ".records";

/** A kill may have cut the last line short, and only a whole one ends in this. */
const WHOLE = "\t";

async function* linesOf(path: string): AsyncGenerator<string> {
  const input = createReadStream(path);
  try {
    for await (const line of createInterface(input)) {
      if (!line.endsWith(WHOLE)) return;
      yield line;
    }
  } finally {
    input.destroy();
  }
}

export class RecordLogs {
  readonly #folder: string;
  readonly #prefix: string;
  #own: string | undefined;

  /** `key` stands for all that the records depend on. It begins with the name of the set. */
  constructor(folder: string, key: string) {
    this.#folder = join(folder, RECORDS);
    this.#prefix = `${key}.`;
  }

  /** Removes the logs of a set whose pictures are being replaced. */
  static async discard(folder: string, set: string): Promise<void> {
    await new RecordLogs(folder, set).discard();
  }

  /** Keeps other runs from changing or gathering the logs, until it is disposed. */
  async lock(): Promise<Disposable> {
    const folder = await Deno.open(this.#folder);
    await folder.lock(true).catch(() => {}); // Where nothing can be locked, a claim is not either.
    return folder;
  }

  /** `rest` is from the record's frame to the run's last. The first record comes with the head. */
  async append(rest: Range, line: string, head?: string): Promise<void> {
    const path = head === undefined
      ? this.#own!
      : this.#own = join(this.#folder, this.#prefix + rest.join("-") + ENDING);
    using _ = head === undefined ? undefined : await this.lock();
    try {
      const text = (head === undefined ? [line] : [head, line]).map((each) => `${each}${WHOLE}\n`).join("");
      Deno.writeTextFileSync(path, text, { append: head === undefined });
    } catch (error) {
      throw writeFailure(path, error);
    }
  }

  /** The frames that have a record. */
  async frames(): Promise<Set<number>> {
    const frames = new Set<number>();
    for await (const [frame] of this.#entries()) if (frame !== undefined) frames.add(frame);
    return frames;
  }

  /** The head, and then the record of each of some frames, in order. */
  async *lines(wanted: Set<number> | Range): AsyncGenerator<string> {
    const wants = (frame: number): boolean =>
      wanted instanceof Set ? wanted.has(frame) : frame >= wanted[0] && frame <= wanted[1];
    for await (const [frame, line] of this.#entries()) if (frame === undefined || wants(frame)) yield line;
  }

  async discard(): Promise<void> {
    for (const name of await this.#names()) await discard(join(this.#folder, name));
  }

  async #names(): Promise<string[]> {
    return (await namesIn(this.#folder)).filter((name) => name.startsWith(this.#prefix) && name.endsWith(ENDING));
  }

  /** The head has no frame. Logs may overlap, and each frame comes once. */
  async *#entries(): AsyncGenerator<[frame: number | undefined, line: string]> {
    const logs = (await this.#names()).map((name) => ({ name, first: parseInt(name.slice(this.#prefix.length)) }));
    let next: number | undefined;
    for (const { name, first } of logs.sort((a, b) => a.first - b.first)) {
      let frame = first - 1;
      for await (const line of linesOf(join(this.#folder, name))) {
        if (next === undefined) yield (next = 0, [undefined, line]);
        else if (frame >= Math.max(first, next)) yield (next = frame + 1, [frame, line]);
        frame++;
      }
    }
  }
}
