// Reads the rows that a header describes into a column per property.
import { BacklotError, type LoadContext } from "../../../plugin.ts";
import type { PlyElement, PlyHeader, PlyNumberType } from "../mesh_tools/kit.ts";
import { excerpt, NO_INDEX, NumberList, type Scanner } from "../mesh_tools/mod.ts";

export interface Column {
  type: PlyNumberType;
  /** Those of all rows, one after another. Vertex indices are in range, but for NO_INDEX at the end of a strip. */
  values: Float64Array | Float32Array | Uint32Array;
  /** The length of each row's list, if it is one. */
  sizes?: Uint32Array;
}

/** An element's columns by name. */
export type Table = Map<string, Column>;

/** The two encodings of the rows. */
interface Source {
  /** False if the file has ended. */
  startRow(): boolean;
  read(type: PlyNumberType): number;
  /** Whether the row ends here, though its header gives it more. */
  endsEarly(): boolean;
  /** Gives whether it passed over numbers that the header does not declare. */
  endRow(): boolean;
  fail(problem: string): never;
  hasMore(): boolean;
}

export const INDEX_LISTS = ["vertex_indices", "vertex_index"];
export const EDGE_ENDS = ["vertex1", "vertex2"];

/** Its length and three vertices. */
const TRIANGLE_NUMBERS = 4;

function textSource(text: Scanner, { name }: PlyElement): Source {
  // A row is a line, which catches a wrong header early. But one row may hold all of a model's strips.
  const wraps = name === "tristrips";
  let taken = 0;
  let firstExtra: number | undefined;
  return {
    startRow: () => {
      taken = 0;
      return text.findWord();
    },
    read() {
      if (wraps) text.findWord();
      taken++;
      return text.number();
    },
    endsEarly: () => !text.hasWord(),
    endRow() {
      let extra = 0;
      for (; text.hasWord(); extra++) text.keyword();
      firstExtra ??= extra;
      // Programs add a colour that they do not declare. But a wrong count shows as one row that is unlike the rest.
      const fits = extra === 0 || (name === "face" ? taken >= TRIANGLE_NUMBERS : extra === firstExtra);
      if (!fits) text.fail(`this ${excerpt(name)} has more numbers than the header gives it`);
      return extra > 0;
    },
    fail: (problem) => text.fail(problem),
    hasMore: () => text.findWord(),
  };
}

class BinarySource implements Source {
  readonly #view: DataView;
  readonly #littleEndian: boolean;
  #offset: number;

  constructor(bytes: Uint8Array, offset: number, littleEndian: boolean) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#offset = offset;
    this.#littleEndian = littleEndian;
  }

  startRow(): boolean {
    return this.#offset < this.#view.byteLength;
  }

  read(type: PlyNumberType): number {
    if (this.#offset + type.bytes > this.#view.byteLength) this.fail("the file ends before all that its header counts");
    const value = type.read(this.#view, this.#offset, this.#littleEndian);
    this.#offset += type.bytes;
    return value;
  }

  endsEarly(): boolean {
    return false;
  }

  endRow(): boolean {
    return false;
  }

  fail(problem: string): never {
    throw new BacklotError("INVALID_INPUT", `byte ${this.#offset}: ${problem}`);
  }

  /** A line break at the end does not count. */
  hasMore(): boolean {
    return this.#offset + 2 < this.#view.byteLength;
  }
}

function readTable(
  source: Source,
  element: PlyElement,
  wanted: string[],
  vertices: number,
  context: LoadContext,
): Table {
  const columns = element.properties.map(({ name, type, lengthType }) => {
    const isIndex = INDEX_LISTS.includes(name) || EDGE_ENDS.includes(name);
    const storage = isIndex ? Uint32Array : /^[xyz]$/.test(name) ? Float64Array : Float32Array;
    const values = wanted.includes(name) ? new NumberList<Column["values"]>(storage, context) : undefined;
    return {
      name,
      type,
      lengthType,
      isIndex,
      values,
      sizes: values && lengthType && new NumberList(Uint32Array, context),
    };
  });
  const checkIndex = (index: number): number => {
    if (Number.isInteger(index) && index >= 0 && index < vertices) return index;
    if (element.name === "tristrips" && (index === -1 || index === NO_INDEX)) return NO_INDEX;
    return source.fail(`there is no vertex ${index}: the file has ${vertices}, counted from 0`);
  };

  let hasExtra = false;
  for (let row = 0; row < element.count && columns.length > 0; row++) {
    if (!source.startRow()) {
      source.fail(`the file ends after ${row} of the ${element.count} ${excerpt(element.name)} rows in its header`);
    }
    for (const { type, lengthType, isIndex, values, sizes } of columns) {
      // A cloud whose "element face" line was taken out is left with a list that no vertex has.
      if (lengthType && !values && element.name === "vertex" && source.endsEarly()) continue;
      const length = lengthType ? source.read(lengthType) : 1;
      if (!Number.isInteger(length) || length < 0) source.fail(`a list cannot have ${length} entries`);
      sizes?.push(length);
      for (let i = 0; i < length; i++) {
        const value = source.read(type);
        values?.push(isIndex ? checkIndex(value) : value);
      }
    }
    if (source.endRow()) hasExtra = true;
  }
  if (hasExtra) context.warn(`ignoring numbers that its header does not declare, in its ${excerpt(element.name)} rows`);
  return new Map(
    columns.flatMap(({ name, type, values, sizes }) =>
      values ? [[name, { type, values: values.view(), sizes: sizes?.view() }]] : []
    ),
  );
}

/** Keeps the properties that `wanted` lists for each element's name, and reads past the rest. */
export function readBody(
  bytes: Uint8Array,
  text: Scanner,
  { format, elements }: PlyHeader,
  wanted: Map<string, string[]>,
  context: LoadContext,
): Map<string, Table> {
  const binary = format === "ascii" ? undefined : new BinarySource(bytes, text.offset, format.includes("little"));
  const vertices = elements.find(({ name, count }) => name === "vertex" && count > 0)?.count ?? 0;
  const tables = new Map<string, Table>();
  let source: Source | undefined;
  for (const element of elements.filter(({ count }) => count > 0)) {
    if (tables.has(element.name) && wanted.has(element.name)) {
      throw new BacklotError("INVALID_INPUT", `its header has the element ${excerpt(element.name)} twice`);
    }
    source = binary ?? textSource(text, element);
    tables.set(element.name, readTable(source, element, wanted.get(element.name) ?? [], vertices, context));
  }
  if (source?.hasMore()) context.warn("ignoring what follows the rows that its header counts");
  return tables;
}
