// A file is a tree of chunks. Each has an id, a length, values of its own, and then its children.
import { invalid, type Vec3 } from "../../../plugin.ts";
import type { Budget } from "../mesh_tools/mod.ts";

const HEADER_BYTES = 6;
/** What a chunk takes in memory, with what is made of it. */
const CHUNK_BYTES = 256;
const UTF_8 = new TextDecoder("utf-8", { fatal: true });
const WESTERN = new TextDecoder("windows-1252");

/** Its values are read in order, and its children after the last of them. */
export class Chunk {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #budget: Budget;
  #at = 0;
  #children: Chunk[] | undefined;

  /** `isCutShort` says that it claims more bytes than its parent has left. */
  constructor(readonly id: number, bytes: Uint8Array, budget: Budget, readonly isCutShort = false) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#budget = budget;
  }

  get bytesLeft(): number {
    return this.#bytes.length - this.#at;
  }

  /** Moves past some bytes, and gives where they start. */
  skip(length: number): number {
    if (length > this.bytesLeft) invalid(`it is damaged or cut short: chunk 0x${this.id.toString(16)} ends too soon`);
    this.#at += length;
    return this.#at - length;
  }

  byte(): number {
    return this.#view.getUint8(this.skip(1));
  }

  short(): number {
    return this.#view.getUint16(this.skip(2), true);
  }

  long(): number {
    return this.#view.getUint32(this.skip(4), true);
  }

  /** Zero for what is not finite, which exporters leave in values that nothing uses. */
  float(): number {
    const value = this.#view.getFloat32(this.skip(4), true);
    return Number.isFinite(value) ? value : 0;
  }

  vector(): Vec3 {
    return [this.float(), this.float(), this.float()];
  }

  /** It ends at a zero. The file does not say which code page it has. */
  text(): string {
    const zero = this.#bytes.indexOf(0, this.#at);
    const bytes = this.#bytes.subarray(this.#at, zero < 0 ? undefined : zero);
    this.skip(zero < 0 ? bytes.length : bytes.length + 1);
    try {
      return UTF_8.decode(bytes);
    } catch {
      return WESTERN.decode(bytes);
    }
  }

  get children(): Chunk[] {
    return this.#children ??= this.#readChildren();
  }

  child(id: number): Chunk | undefined {
    return this.children.find((chunk) => chunk.id === id);
  }

  childrenOf(id: number): Chunk[] {
    return this.children.filter((chunk) => chunk.id === id);
  }

  #readChildren(): Chunk[] {
    const children: Chunk[] = [];
    while (this.bytesLeft >= HEADER_BYTES) {
      const id = this.short();
      const claimed = this.long() - HEADER_BYTES;
      // Padding, which some writers leave at the end.
      if (claimed < 0) break;
      const length = Math.min(claimed, this.bytesLeft);
      const start = this.skip(length);
      this.#budget.reserve(CHUNK_BYTES);
      children.push(new Chunk(id, this.#bytes.subarray(start, start + length), this.#budget, length < claimed));
    }
    return children;
  }
}
