// A queue of messages from one thread to one other, in memory that is allocated once.
// Words are float64, so handles and world matrices travel exactly. A message is its length, then its words.
import { Signal, SIGNAL_WORDS } from "./signal.ts";

// Counts of words written and read. They wrap at 2^32, which a capacity that is a power of two divides.
const WRITTEN = SIGNAL_WORDS;
const READ = SIGNAL_WORDS + 1;
const HEADER_BYTES = 64;

export function createRing(log2Words: number): SharedArrayBuffer {
  return new SharedArrayBuffer(HEADER_BYTES + Float64Array.BYTES_PER_ELEMENT * 2 ** log2Words);
}

abstract class RingEnd {
  protected readonly signal: Signal;
  protected readonly counts: Int32Array;
  protected readonly words: Float64Array;

  constructor(memory: SharedArrayBuffer) {
    this.signal = new Signal(memory);
    this.counts = new Int32Array(memory, 0, READ + 1);
    this.words = new Float64Array(memory, HEADER_BYTES);
  }

  protected get used(): number {
    return (Atomics.load(this.counts, WRITTEN) - Atomics.load(this.counts, READ)) | 0;
  }

  /** The ring's next `length` words from a count on, which are two runs where they wrap. */
  protected runs(count: typeof WRITTEN | typeof READ, length: number): [Float64Array, Float64Array] {
    const start = Atomics.load(this.counts, count) & (this.words.length - 1);
    const first = this.words.subarray(start, start + length);
    return [first, this.words.subarray(0, length - first.length)];
  }

  protected advance(count: typeof WRITTEN | typeof READ, length: number): void {
    Atomics.add(this.counts, count, length);
    this.signal.notify();
  }

  /** Ends both sides' waits. Whatever is still unread is dropped. */
  close(): void {
    this.signal.close();
  }
}

export class RingWriter extends RingEnd {
  /** What did not fit yet. Only a message larger than the ring is in several pieces. */
  readonly #backlog: Float64Array[] = [];
  #draining: Promise<void> | undefined;
  /** Each message that may be unread: the count of words at its end, and its weight. */
  readonly #unread: { end: number; weight: number }[] = [];
  #unreadWeight = 0;
  #words = 0;

  /**
   * Copies the message at once. The promise settles when all of it is in the ring, which a slow reader delays.
   * `weight` is what it holds on to until it is read.
   */
  write(message: Float64Array, weight = 0): Promise<void> {
    const framed = new Float64Array(message.length + 1);
    framed[0] = message.length;
    framed.set(message, 1);
    for (let start = 0; start < framed.length; start += this.words.length) {
      this.#backlog.push(framed.subarray(start, start + this.words.length));
    }
    this.#forgetRead();
    this.#unread.push({ end: this.#words = (this.#words + framed.length) | 0, weight });
    this.#unreadWeight += weight;
    return this.room();
  }

  /** Settles when nothing is waiting to enter the ring. */
  room(): Promise<void> {
    if (this.#drain()) return Promise.resolve();
    // It begins later, since room may have come already, and it must not clear `#draining` before that is set.
    return this.#draining ??= Promise.resolve().then(() =>
      this.signal.until(() => {
        if (!this.#drain()) return undefined;
        this.#draining = undefined;
        return true;
      })
    ).then(() => {});
  }

  /** Blocks this thread while the unread messages pass both bounds. Gives false if the reader stalls for that long. */
  holdBack(most: { messages: number; weight: number }, milliseconds: number): boolean {
    return this.signal.block(() => {
      this.#drain();
      this.#forgetRead();
      return this.#unread.length <= most.messages || this.#unreadWeight <= most.weight;
    }, milliseconds);
  }

  #forgetRead(): void {
    const read = Atomics.load(this.counts, READ);
    while (this.#unread.length > 0 && ((read - this.#unread[0].end) | 0) >= 0) {
      this.#unreadWeight -= this.#unread.shift()!.weight;
    }
  }

  /** Gives whether the backlog is now empty. */
  #drain(): boolean {
    while (this.#backlog.length > 0 && this.#tryPut(this.#backlog[0])) this.#backlog.shift();
    return this.#backlog.length === 0;
  }

  #tryPut(piece: Float64Array): boolean {
    if (piece.length > this.words.length - this.used) return false;
    const [first, second] = this.runs(WRITTEN, piece.length);
    first.set(piece.subarray(0, first.length));
    second.set(piece.subarray(first.length));
    this.advance(WRITTEN, piece.length);
    return true;
  }
}

export class RingReader extends RingEnd {
  /** The next whole message, which the reader owns, or undefined once the ring is closed. */
  async read(): Promise<Float64Array | undefined> {
    const length = await this.#fill(new Float64Array(1));
    return length && await this.#fill(new Float64Array(length[0]));
  }

  async #fill(target: Float64Array): Promise<Float64Array | undefined> {
    for (let filled = 0; filled < target.length;) {
      const available = await this.signal.until(() => this.used || undefined);
      if (!available) return undefined;
      const length = Math.min(available, target.length - filled);
      const [first, second] = this.runs(READ, length);
      target.set(first, filled);
      target.set(second, filled + first.length);
      this.advance(READ, length);
      filled += length;
    }
    return target;
  }
}
