import { Buffer } from "node:buffer";
import { inflateSync } from "node:zlib";
import { BacklotError, invalid } from "../../../plugin.ts";
import type { Budget } from "../mesh_tools/mod.ts";
import { BYTES_PER, decodeText, DEEPEST, type FbxRecord, type NumberArray, type Value } from "./records.ts";

const MAGIC = "Kaydara FBX Binary";
const HEADER = { bigEndian: 22, version: 23, length: 27 };
/** From this version on, a record's offsets have 64 bits. */
const WIDE_OFFSETS = 7500;
/** Deflate packs no tighter. */
const GREATEST_RATIO = 1040;
/** The bytes that all of a file's arrays may inflate to. Real ones shrink about threefold. */
const INFLATED = { least: 2 ** 24, perByte: 40 };
const ARRAYS = { d: Float64Array, f: Float32Array, i: Int32Array, l: BigInt64Array, b: Uint8Array, c: Uint8Array };

export const isBinary = (bytes: Uint8Array): boolean => decodeText(bytes.subarray(0, MAGIC.length)) === MAGIC;

class Reader {
  at = HEADER.length;
  readonly version: number;
  readonly #view: DataView;
  readonly #little: boolean;
  #inflated = 0;

  constructor(readonly bytes: Uint8Array, readonly budget: Budget) {
    if (bytes.length < HEADER.length) invalid("it is cut short");
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#little = bytes[HEADER.bigEndian] === 0;
    this.version = this.#view.getUint32(HEADER.version, this.#little);
  }

  /** Those up to an offset, or up to the empty one that ends a list. */
  records(end: number, depth: number): FbxRecord[] {
    if (depth > DEEPEST) invalid(`its records nest more than ${DEEPEST} deep`);
    const records: FbxRecord[] = [];
    while (this.at < end) {
      const start = this.at;
      const next = this.#offset();
      const count = this.#offset();
      const size = this.#offset();
      const name = decodeText(this.#slice(this.bytes[this.#take(1)]));
      if (next === 0) break;
      if (next > this.bytes.length) invalid("it is cut short");
      if (next > end || this.at + size > next || count > size) invalid(`the record at byte ${start} is damaged`);
      this.budget.reserve(BYTES_PER.record + count * BYTES_PER.value);
      const valuesEnd = this.at + size;
      const values = Array.from({ length: count }, () => this.#value());
      if (this.at > valuesEnd) invalid(`the record at byte ${start} is damaged`);
      this.at = valuesEnd;
      records.push({ name, values, children: this.records(next, depth + 1) });
      this.at = next;
    }
    return records;
  }

  /** Steps over some bytes, and gives where they start. */
  #take(length: number): number {
    if (this.at + length > this.bytes.length) invalid("it is cut short");
    return (this.at += length) - length;
  }

  #slice(length: number): Uint8Array {
    return this.bytes.subarray(this.#take(length), this.at);
  }

  #count(): number {
    return this.#view.getUint32(this.#take(4), this.#little);
  }

  #offset(): number {
    return this.version < WIDE_OFFSETS ? this.#count() : Number(this.#view.getBigUint64(this.#take(8), this.#little));
  }

  #value(): Value {
    const view = this.#view;
    const little = this.#little;
    const type = String.fromCharCode(this.bytes[this.#take(1)]);
    switch (type) {
      case "B":
      case "C":
      case "Z":
        return this.bytes[this.#take(1)];
      case "Y":
        return view.getInt16(this.#take(2), little);
      case "I":
        return view.getInt32(this.#take(4), little);
      case "F":
        return view.getFloat32(this.#take(4), little);
      case "D":
        return view.getFloat64(this.#take(8), little);
      case "L": {
        const value = view.getBigInt64(this.#take(8), little);
        return Number.isSafeInteger(Number(value)) ? Number(value) : value;
      }
      case "S":
        // Where text has "Class::name", this has the name first.
        return decodeText(this.#slice(this.#count())).split("\0\x01").reverse().join("::");
      case "R":
        return this.#slice(this.#count());
    }
    return type in ARRAYS
      ? this.#array(type as keyof typeof ARRAYS)
      : invalid(`the value at byte ${this.at - 1} has no known type`);
  }

  #array(type: keyof typeof ARRAYS): () => NumberArray {
    const start = this.at;
    const width = ARRAYS[type].BYTES_PER_ELEMENT;
    const size = width * this.#count();
    const isDeflated = this.#count();
    const stored = this.#slice(this.#count());
    const damaged = (): never => invalid(`the array at byte ${start} is damaged`);
    const inflated = (): Uint8Array => {
      try {
        return inflateSync(stored, { maxOutputLength: size });
      } catch {
        return damaged();
      }
    };
    return () => {
      if (size > GREATEST_RATIO * stored.length) damaged();
      this.budget.reserve(size);
      if ((this.#inflated += size) > INFLATED.least + INFLATED.perByte * this.bytes.length) {
        throw new BacklotError("LIMIT_EXCEEDED", "its arrays inflate far beyond its size. Export it as text.");
      }
      // A copy, since the array need not be aligned in the file.
      const { buffer } = new Uint8Array(isDeflated && size > 0 ? inflated() : stored.subarray(0, size));
      if (buffer.byteLength !== size) damaged();
      if (!this.#little && width > 1) Buffer.from(buffer)[width === 4 ? "swap32" : "swap64"]();
      return type === "l" ? Float64Array.from(new BigInt64Array(buffer), Number) : new ARRAYS[type](buffer);
    };
  }
}

export function readBinary(bytes: Uint8Array, budget: Budget): FbxRecord {
  const reader = new Reader(bytes, budget);
  return { name: "", values: [reader.version], children: reader.records(bytes.length, 0) };
}
