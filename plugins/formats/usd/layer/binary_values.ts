// Unpacks the values of a binary layer. Each is named by eight bytes: a type, flags, and the value itself or its place.
import { BacklotError } from "../../../../plugin.ts";
import { allocate, type ArrayType } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import { type Cursor, damaged } from "./cursor.ts";
import { isNumbers, type Link, type ListEdit, type Numbers, type Samples, SPEC_BYTES, type Value } from "./specs.ts";

/** The eight bytes that name a value. */
export interface Handle {
  type: number;
  flags: number;
  payload: number;
}

type Stored = Numbers | Uint8Array | Uint32Array | Float16Array | BigInt64Array;

const TYPE = {
  string: 10,
  token: 11,
  asset: 12,
  tokenEdit: 32,
  stringEdit: 33,
  pathEdit: 34,
  referenceEdit: 35,
  int64Edit: 37,
  tokens: 41,
  specifier: 42,
  selections: 45,
  samples: 46,
  payload: 47,
  doubles: 48,
  offsets: 49,
  strings: 50,
  block: 51,
  payloadEdit: 55,
  animationBlock: 60,
};
const IS_ARRAY = 0x80;
const IS_INLINE = 0x40;
const IS_PACKED = 0x20;
const IS_ARRAY_EDIT = 0x10;
const SHORTEST_PACKED = 16;
const SPECIFIERS = ["def", "over", "class"];
/** In the order of the file, with the bit that says whether each is there. */
const EDITS = [["explicit", 2], ["add", 4], ["prepend", 32], ["append", 64], ["delete", 8], ["reorder", 16]] as const;

const VECTORS = [Float64Array, Float32Array, Float16Array, Int32Array];
/** By type: how its numbers are stored, how many make one value, and a matrix's rows. */
const NUMERIC = new Map<number, [ArrayType<Stored>, number, number?]>([
  ...[Uint8Array, Uint8Array, Int32Array, Uint32Array, BigInt64Array, BigInt64Array, Float16Array, Float32Array]
    .map((stored, i) => [1 + i, [stored, 1]]),
  ...[9, 56].map((type) => [type, [Float64Array, 1]]),
  ...[2, 3, 4].map((rows) => [11 + rows, [Float64Array, rows * rows, rows]]),
  ...VECTORS.slice(0, 3).map((stored, i) => [16 + i, [stored, 4]]),
  ...[2, 3, 4].flatMap((width) => VECTORS.map((stored, i) => [11 + 4 * width + i, [stored, width]])),
] as never);

export function readHandle(cursor: Cursor): Handle {
  const low = cursor.uint32();
  const high = cursor.uint32();
  return { type: high >> 16 & 255, flags: high >>> 24, payload: low + 2 ** 32 * (high & 0xffff) };
}

export const entry = <Item>(table: ArrayLike<Item>, index: number): Item =>
  table[index] ?? damaged("it names an entry that it lacks");

export class BinaryValues {
  tokens: string[] = [];
  /** Indices of tokens. */
  strings: ArrayLike<number> = [];
  paths: string[] = [];
  /** Files store equal values once, so meshes that are alike come to share their arrays. */
  readonly #known = new Map<string, unknown>();

  /** `version` is the minor one. */
  constructor(readonly file: Cursor, readonly version: number, readonly context: Context) {}

  /** Undefined for a type that nothing here needs. */
  value(handle: Handle): Value | undefined {
    return this.#once("value", handle, () => this.#unpack(handle));
  }

  samples(handle: Handle): Samples {
    if (handle.type !== TYPE.samples) damaged("its time samples are of another type");
    return this.#once("samples", handle, () => {
      const cursor = this.file.from(handle.payload);
      const times = this.value(readHandle(this.#jump(cursor)));
      const handles = this.#list(this.#jump(cursor), () => readHandle(cursor));
      if (!isNumbers(times) || times.length !== handles.length) return damaged("its time samples lack times");
      return { times, at: (index) => this.value(handles[index]) };
    });
  }

  names(handle: Handle): ListEdit<string> {
    const { type } = handle;
    if (type !== TYPE.tokenEdit && type !== TYPE.stringEdit && type !== TYPE.pathEdit) return {};
    return this.#edit(handle, (cursor) => {
      const index = cursor.uint32();
      return type === TYPE.pathEdit ? this.#path(index) : this.#text(index, type === TYPE.stringEdit);
    });
  }

  ids(handle: Handle): ListEdit<number> {
    return handle.type === TYPE.int64Edit ? this.#edit(handle, (cursor) => cursor.int64()) : {};
  }

  links(handle: Handle): ListEdit<Link> {
    const { type } = handle;
    const read = (cursor: Cursor): Link => {
      const asset = type === TYPE.pathEdit ? "" : this.#text(cursor.uint32(), true);
      const path = this.#path(cursor.uint32());
      const timed = type === TYPE.referenceEdit || type !== TYPE.pathEdit && this.version >= 8;
      const [offset, scale] = timed ? [cursor.double(), cursor.double()] : [0, 1];
      // A reference ends with a dictionary of the user's own.
      if (type === TYPE.referenceEdit) {
        this.#list(cursor, () => {
          cursor.uint32();
          return readHandle(this.#jump(cursor));
        });
      }
      return { asset, path, offset, scale };
    };
    if (type === TYPE.payload) {
      return { explicit: [read(this.file.from(handle.payload))].filter(({ asset, path }) => asset || path) };
    }
    return [TYPE.pathEdit, TYPE.referenceEdit, TYPE.payloadEdit].includes(type) ? this.#edit(handle, read) : {};
  }

  selections(handle: Handle): Map<string, string> | undefined {
    if (handle.type !== TYPE.selections) return undefined;
    const cursor = this.file.from(handle.payload);
    const read = (): string => this.#text(cursor.uint32(), true);
    return this.#once("selections", handle, () => new Map(this.#list(cursor, () => [read(), read()])));
  }

  /** Many handles may name one list, so its items count each time that it is read. */
  #list<Item>(cursor: Cursor, read: () => Item, count?: number): Item[] {
    return cursor.list(() => {
      this.context.spend(SPEC_BYTES.item);
      return read();
    }, count);
  }

  #once<Result>(kind: string, { type, flags, payload }: Handle, read: () => Result): Result {
    return this.#known.getOrInsertComputed(`${kind} ${type} ${flags} ${payload}`, read) as Result;
  }

  /** Passes over what a nested value wrote ahead of its handle. */
  #jump(cursor: Cursor): Cursor {
    cursor.at = cursor.at + cursor.int64();
    return cursor;
  }

  #text(index: number, isString: boolean): string {
    return entry(this.tokens, isString ? entry(this.strings, index) : index);
  }

  /** The empty path has an index, but no place in the tree of paths. */
  #path(index: number): string {
    return this.paths[index] ?? "";
  }

  #edit<Item>(handle: Handle, read: (cursor: Cursor) => Item): ListEdit<Item> {
    const cursor = this.file.from(handle.payload);
    const bits = cursor.byte();
    const edit: ListEdit<Item> = bits & 1 ? { explicit: [] } : {};
    for (const [name, bit] of EDITS) if (bits & bit) edit[name] = this.#list(cursor, () => read(cursor));
    return edit;
  }

  #unpack(handle: Handle): Value | undefined {
    const { type, flags, payload } = handle;
    const cursor = this.file.from(payload);
    if (flags & IS_ARRAY_EDIT) throw new BacklotError("UNSUPPORTED", "it has array edits. Flatten it with usdcat.");
    if (type === TYPE.block || type === TYPE.animationBlock) return null;
    if (type === TYPE.specifier) return entry(SPECIFIERS, payload);
    if (type === TYPE.doubles) return cursor.array(Float64Array, cursor.int64());
    if (type === TYPE.offsets) return cursor.array(Float64Array, 2 * cursor.int64());
    if (type === TYPE.tokens || type === TYPE.strings) {
      return this.#list(cursor, () => this.#text(cursor.uint32(), type === TYPE.strings));
    }
    if (type === TYPE.string || type === TYPE.token || type === TYPE.asset) {
      if (!(flags & IS_ARRAY)) return this.#text(payload, type === TYPE.string);
      return payload
        ? this.#list(cursor, () => this.#text(cursor.uint32(), type !== TYPE.token), this.#length(cursor))
        : [];
    }
    if (!NUMERIC.has(type)) return undefined;
    const [stored, width] = NUMERIC.get(type)!;
    if (flags & IS_ARRAY) return payload ? this.#array(cursor, handle) : new Float32Array();
    return flags & IS_INLINE ? this.#inline(handle) : this.#plain(cursor, stored, width);
  }

  #length(cursor: Cursor): number {
    // The oldest arrays begin with their rank.
    if (this.version < 5) cursor.uint32();
    return this.version < 7 ? cursor.uint32() : cursor.int64();
  }

  #plain(cursor: Cursor, stored: ArrayType<Stored>, length: number): Numbers {
    const items = cursor.array(stored, length);
    if (items instanceof Float32Array || items instanceof Float64Array || items instanceof Int32Array) return items;
    const numbers = allocate(Float64Array, length, cursor.budget);
    for (let i = 0; i < length; i++) numbers[i] = Number(items[i]);
    return numbers;
  }

  #array(cursor: Cursor, { type, flags }: Handle): Numbers {
    const [stored, width] = NUMERIC.get(type)!;
    const length = this.#length(cursor);
    if (!(flags & IS_PACKED) || width > 1 || length < SHORTEST_PACKED) {
      return this.#plain(cursor, stored, width * length);
    }
    if (!VECTORS.slice(0, 3).some((vector) => vector === stored)) {
      return cursor.packedIntegers(length, stored === BigInt64Array ? 8 : 4);
    }
    // Floats are packed as whole numbers, or as places in a table.
    if (String.fromCharCode(cursor.byte()) === "i") return cursor.packedIntegers(length);
    const table = this.#plain(cursor, stored, cursor.uint32());
    const places = cursor.packedIntegers(length);
    return allocate(Float64Array, length, cursor.budget).map((_, i) => entry(table, places[i]));
  }

  /** What fits in four bytes is there as it is. A wider number is narrowed, and a vector or a diagonal has a byte each. */
  #inline({ type, payload }: Handle): Numbers {
    const [stored, width, rows] = NUMERIC.get(type)!;
    const { buffer } = Uint32Array.of(payload);
    const read = (as: ArrayType<unknown>): ArrayLike<number> => new as(buffer as never) as ArrayLike<number>;
    const numbers = new Float64Array(width);
    if (width * stored.BYTES_PER_ELEMENT <= 4) return numbers.map((_, i) => read(stored)[i]);
    if (width === 1) return numbers.fill(read(stored === Float64Array ? Float32Array : Int32Array)[0]);
    for (let i = 0; i < (rows ?? width); i++) numbers[rows ? i * (rows + 1) : i] = read(Int8Array)[i];
    return numbers;
  }
}
