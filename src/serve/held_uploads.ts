// Uploads that are kept in memory for later requests. Whoever has an upload's id may use it, and nothing lists them.
import { BacklotError } from "../base/errors.ts";
import { checkLimit, type Limits } from "../data/limits.ts";
import { Refusal } from "./answers.ts";
import type { Upload } from "./upload.ts";

const IDLE_MS = 30 * 60 * 1000;
/** What an upload costs at least, which bounds their number. */
const LEAST_BYTES = 2 ** 16;

interface Held {
  upload: Upload;
  expiry?: ReturnType<typeof setTimeout>;
  /** Of the latest work on it. */
  progress?: { done?: number };
}

const costOf = ({ bytes }: Upload): number => Math.max(bytes.length, LEAST_BYTES);

export class HeldUploads {
  /** From the one that was used longest ago. */
  readonly #all = new Map<string, Held>();
  readonly #mostBytes: number;
  readonly #limits: Limits;
  #bytes = 0;

  constructor(mostBytes: number, limits: Limits) {
    this.#mostBytes = mostBytes;
    this.#limits = limits;
  }

  /** The oldest make room for it. Gives its id. */
  add(upload: Upload): string {
    if (costOf(upload) > this.#mostBytes) {
      throw new BacklotError("LIMIT_EXCEEDED", `this service holds at most ${this.#mostBytes} bytes of uploads`);
    }
    for (const oldest of this.#all.keys()) {
      if (this.#bytes + costOf(upload) <= this.#mostBytes) break;
      this.delete(oldest);
    }
    const id = crypto.randomUUID();
    this.#bytes += costOf(upload);
    this.#renew(id, { upload });
    return id;
  }

  /** Together they are held to the limit of one. */
  get(ids: string[]): Record<string, Upload> {
    const uploads: Record<string, Upload> = {};
    for (const id of ids) {
      const held = this.#all.get(id);
      if (!held) throw new Refusal(410, "FORGOTTEN", "the service no longer holds an upload. Send it again.");
      this.#renew(id, held);
      uploads[id] = held.upload;
    }
    checkLimit(this.#limits, "fileBytes", Object.values(uploads).reduce((sum, { bytes }) => sum + bytes.length, 0));
    return uploads;
  }

  delete(id: string): void {
    const held = this.#all.get(id);
    if (!held) return;
    clearTimeout(held.expiry);
    this.#all.delete(id);
    this.#bytes -= costOf(held.upload);
  }

  /** Lets some work tell how far it is, under the first of its uploads. */
  follow([id]: string[]): Disposable & { set(done: number | undefined): void } {
    const progress: Held["progress"] = {};
    const held = this.#all.get(id);
    if (held) held.progress = progress;
    const set = (done: number | undefined): void => {
      progress.done = done;
    };
    return { set, [Symbol.dispose]: () => set(undefined) };
  }

  /** Undefined while the work waits for a renderer, and once it has ended. */
  progressOf(id: string): number | undefined {
    return this.#all.get(id)?.progress?.done;
  }

  #renew(id: string, held: Held): void {
    clearTimeout(held.expiry);
    held.expiry = setTimeout(() => this.delete(id), IDLE_MS);
    Deno.unrefTimer(held.expiry);
    this.#all.delete(id);
    this.#all.set(id, held);
  }
}
