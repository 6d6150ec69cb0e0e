// Reads the numbers of a binary layer, packed or not. Nothing that the file claims is taken on trust.
import { invalid } from "../../../../plugin.ts";
import { allocate, type ArrayType, type Budget } from "../../mesh_tools/mod.ts";

export const damaged = (problem: string): never => invalid(`it is truncated or damaged: ${problem}`);

/** LZ4 cannot shrink anything by more than this. */
const GREATEST_RATIO = 255;
const SHORTEST_MATCH = 4;

/** Inflates one block of LZ4 into `output` from `start`, and gives where it ended. */
function inflateBlock(input: Uint8Array, output: Uint8Array, start: number): number {
  let from = 0;
  let to = start;
  const lengthOf = (nibble: number): number => {
    for (let more = nibble === 15 ? 255 : 0; more === 255;) nibble += more = input[from++] ?? 0;
    return nibble;
  };
  while (from < input.length) {
    const token = input[from++];
    const literals = lengthOf(token >> 4);
    if (from + literals > input.length || to + literals > output.length) damaged("a packed block is too long");
    for (const end = to + literals; to < end;) output[to++] = input[from++];
    if (from === input.length) break;
    const distance = input[from++] | input[from++] << 8;
    const end = to + lengthOf(token & 15) + SHORTEST_MATCH;
    if (distance === 0 || distance > to - start || end > output.length) damaged("a packed block repeats what it lacks");
    for (; to < end; to++) output[to] = output[to - distance];
  }
  return to;
}

export class Cursor {
  readonly #view: DataView;

  constructor(readonly file: Uint8Array, readonly budget: Budget, public at = 0) {
    this.#view = new DataView(file.buffer, file.byteOffset, file.length);
  }

  /** Another cursor on the same file. */
  from(at: number): Cursor {
    return new Cursor(this.file, this.budget, at);
  }

  #advance(size: number): number {
    if (!(this.at >= 0 && size >= 0 && this.at + size <= this.file.length)) damaged("it points past its end");
    return (this.at += size) - size;
  }

  bytes(length: number): Uint8Array {
    return this.file.subarray(this.#advance(length), this.at);
  }

  byte(): number {
    return this.file[this.#advance(1)];
  }

  uint32(): number {
    return this.#view.getUint32(this.#advance(4), true);
  }

  /** A signed integer of this many bytes. */
  integer(size: number): number {
    const view = this.#view;
    const at = this.#advance(size);
    if (size === 8) return view.getUint32(at, true) + 2 ** 32 * view.getInt32(at + 4, true);
    return size === 4 ? view.getInt32(at, true) : size === 2 ? view.getInt16(at, true) : view.getInt8(at);
  }

  int64(): number {
    return this.integer(8);
  }

  double(): number {
    return this.#view.getFloat64(this.#advance(8), true);
  }

  /** A copy, since the file keeps to no alignment. */
  array<Items extends ArrayBufferView>(type: ArrayType<Items>, length: number): Items {
    const bytes = this.bytes(length * type.BYTES_PER_ELEMENT);
    const items = allocate(type, length, this.budget);
    new Uint8Array(items.buffer).set(bytes);
    return items;
  }

  /** A count, and that many items, each of which takes some of the file. */
  list<Item>(read: () => Item, count: number = this.int64()): Item[] {
    if (count < 0 || count > this.file.length - this.at) damaged("a list is longer than the file");
    return Array.from({ length: count }, read);
  }

  /** A size, and that many bytes of LZ4, which inflate to no more than `most`. */
  inflate(most: number): Uint8Array {
    const packed = new Cursor(this.bytes(this.int64()), this.budget);
    if (most < 0) damaged("a size is negative");
    const output = allocate(Uint8Array, Math.min(most, GREATEST_RATIO * packed.file.length), this.budget);
    const blocks = packed.byte();
    let end = blocks === 0 ? inflateBlock(packed.file.subarray(1), output, 0) : 0;
    for (let i = 0; i < blocks; i++) end = inflateBlock(packed.bytes(packed.uint32()), output, end);
    return output.subarray(0, end);
  }

  /** Packed integers of 4 or 8 bytes. Each is the last plus a step: the usual one, or one whose size two bits give. */
  packedIntegers(count: number, size = 4): Int32Array | Float64Array {
    if (count < 0) damaged("a size is negative");
    const steps = new Cursor(this.inflate(size + Math.ceil(count / 4) + size * count), this.budget);
    if (count === 0) return new Int32Array();
    const usual = steps.integer(size);
    const codes = steps.bytes(Math.ceil(count / 4));
    const integers = size === 4 ? allocate(Int32Array, count, this.budget) : allocate(Float64Array, count, this.budget);
    for (let i = 0, last = 0; i < count; last = integers[i++]) {
      const code = codes[i >> 2] >> 2 * (i & 3) & 3;
      integers[i] = last + (code === 0 ? usual : steps.integer(size >> 3 - code));
    }
    return integers;
  }
}
