// Feeds a dataset the frames of a shot, and writes its file as they come, so that its size costs no memory.
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { discard, writeFailure } from "../base/files.ts";
import type { Dataset, DatasetFrame, JobValues } from "../plugin/jobs.ts";
import type { FinishedFile } from "../renderer/destination.ts";

type Pieces = AsyncIterable<string | Uint8Array>;

/** The same dataset, whose file holds its head and then its records, a line each, for a farm to join. */
export function asRecords(dataset: Dataset): Dataset {
  return {
    ...dataset,
    async *write(records, head) {
      yield `${JSON.stringify(head ?? null)}\n`;
      for await (const record of records) yield `${JSON.stringify(record)}\n`;
    },
  };
}

/** Writes to `draft`, or else gives the bytes. `name` is for messages. */
export async function writePieces(pieces: Pieces, name: string, draft?: string): Promise<Uint8Array | undefined> {
  const encode = (piece: string | Uint8Array): Uint8Array => typeof piece === "string" ? Buffer.from(piece) : piece;
  if (draft === undefined) return new Uint8Array(Buffer.concat(await Array.fromAsync(pieces, encode)));
  const failed = (error: unknown): Promise<never> => Promise.reject(writeFailure(name, error));
  await Deno.mkdir(dirname(draft), { recursive: true }).then(() => Deno.writeFile(draft, new Uint8Array())).catch(
    failed,
  );
  for await (const piece of pieces) await Deno.writeFile(draft, encode(piece), { append: true }).catch(failed);
}

export class DatasetWriter implements AsyncDisposable {
  readonly #dataset: Dataset;
  readonly #job: JobValues;
  readonly #records = new TransformStream<unknown, never>();
  readonly #feed = this.#records.writable.getWriter();
  #writing: Promise<Uint8Array | undefined> | undefined;
  #finished = false;

  constructor(dataset: Dataset, job: JobValues, readonly name: string, readonly draft: string | undefined) {
    this.#dataset = dataset;
    this.#job = job;
  }

  async add(frame: DatasetFrame): Promise<void> {
    const [dataset, job] = [this.#dataset, this.#job];
    // Through JSON, so that a dataset gets the same here as it does on a farm.
    const plain = (value: unknown): never => JSON.parse(JSON.stringify(value ?? null)) as never;
    this.#writing ??= writePieces(
      dataset.write(this.#records.readable, plain(dataset.head?.(frame, job))),
      this.name,
      this.draft,
    );
    // A dataset that has stopped reading, or has failed, takes no more.
    await Promise.race([this.#feed.write(plain(dataset.record(frame, job))).catch(() => {}), this.#writing]);
  }

  async finish(): Promise<FinishedFile> {
    this.#feed.close().catch(() => {});
    const bytes = await this.#writing;
    this.#finished = true;
    return { name: this.name, draft: this.draft, bytes };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#finished) return;
    this.#feed.abort().catch(() => {});
    await this.#writing?.catch(() => {});
    if (this.draft) await discard(this.draft);
  }
}
