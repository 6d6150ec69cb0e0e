import { checkLimit, type Limits } from "../../../../plugin.ts";
import { excerpt, type Scanner } from "../mod.ts";

/** One of PLY's types of number. */
export interface PlyNumberType {
  /** Its size. */
  bytes: number;
  /** The largest value of a whole-number type. */
  largest?: number;
  /** Reads one from a binary file. */
  read(view: DataView, offset: number, littleEndian: boolean): number;
}

/** A column of an element. */
export interface PlyProperty {
  /** As the header has it. */
  name: string;
  /** That of its numbers. */
  type: PlyNumberType;
  /** The type of its length, if it is a list. */
  lengthType?: PlyNumberType;
}

/** A table of a PLY file, such as its vertices. */
export interface PlyElement {
  /** As the header has it. */
  name: string;
  /** How many rows it has. */
  count: number;
  /** In their order. */
  properties: PlyProperty[];
}

/** What a PLY file says before its data. */
export interface PlyHeader {
  /** As its `format` line has it, such as `"ascii"`. */
  format: string;
  /** In their order. */
  elements: PlyElement[];
  /** The files that its comments name as textures. */
  textures: string[];
  /** The axis that is up for the program which its comments name, if that is known. */
  up?: "z";
}

/** The most that a line comes to take: a texture brings a material and a mesh. */
const BYTES_PER_ENTRY = 16_384;
const FORMATS = ["ascii", "binary_little_endian", "binary_big_endian"];
const TYPES_BY_NAMES: Record<string, PlyNumberType> = {
  "char int8": { bytes: 1, largest: 127, read: (view, at) => view.getInt8(at) },
  "uchar uint8": { bytes: 1, largest: 255, read: (view, at) => view.getUint8(at) },
  "short int16": { bytes: 2, largest: 32767, read: (view, at, little) => view.getInt16(at, little) },
  "ushort uint16": { bytes: 2, largest: 65535, read: (view, at, little) => view.getUint16(at, little) },
  "int int32": { bytes: 4, largest: 2 ** 31 - 1, read: (view, at, little) => view.getInt32(at, little) },
  "uint uint32": { bytes: 4, largest: 2 ** 32 - 1, read: (view, at, little) => view.getUint32(at, little) },
  "int64": { bytes: 8, largest: 2 ** 63, read: (view, at, little) => Number(view.getBigInt64(at, little)) },
  "uint64": { bytes: 8, largest: 2 ** 64, read: (view, at, little) => Number(view.getBigUint64(at, little)) },
  "half float16": { bytes: 2, read: (view, at, little) => view.getFloat16(at, little) },
  "float float32": { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) },
  "double float64": { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) },
};
const TYPES = new Map(
  Object.entries(TYPES_BY_NAMES).flatMap(([names, type]) => names.split(" ").map((name) => [name, type] as const)),
);

function readProperty(text: Scanner): PlyProperty {
  const typeOf = (name: string): PlyNumberType => TYPES.get(name) ?? text.fail(`${excerpt(name)} is not a type of PLY`);
  const first = text.keyword();
  const lengthType = first === "list" ? typeOf(text.keyword()) : undefined;
  return { lengthType, type: typeOf(lengthType ? text.keyword() : first), name: text.keyword() };
}

/** Leaves the scanner at the first byte of the data. */
export function readPlyHeader(text: Scanner, limits: Limits): PlyHeader {
  if (!text.findWord() || text.keyword() !== "ply") text.fail('it does not start with "ply"');
  const header: PlyHeader = { format: "", elements: [], textures: [] };
  let properties = 0;
  for (text.skipLine(); text.findWord(); text.skipLine()) {
    checkLimit(
      limits,
      "structureBytes",
      BYTES_PER_ENTRY * (header.elements.length + properties + header.textures.length),
    );
    const keyword = text.keyword();
    if (keyword === "format") {
      header.format = text.keyword();
      if (!FORMATS.includes(header.format)) text.fail(`the format ${excerpt(header.format)} is not one of PLY's`);
    } else if (keyword === "element") {
      const name = text.keyword();
      const count = text.number();
      if (!Number.isSafeInteger(count) || count < 0) text.fail(`the count of ${excerpt(name)} cannot be ${count}`);
      header.elements.push({ name, count, properties: [] });
    } else if (keyword === "property") {
      (header.elements.at(-1) ?? text.fail("a property comes before any element")).properties.push(readProperty(text));
      properties++;
    } else if (keyword === "comment") {
      if (text.keyword() === "texturefile") header.textures.push(text.rest().replace(/^"(.*)"$/, "$1"));
      else if (text.rest().startsWith("MagicaVoxel")) header.up = "z";
    } else if (keyword === "end_header") {
      if (!header.format) text.fail("the header gives no format");
      text.skipLine();
      return header;
    }
  }
  return text.fail('the file ends before "end_header"');
}
