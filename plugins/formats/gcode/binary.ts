// Prusa's binary G-code: blocks of settings, thumbnails and G-code, each of which may be compressed and packed.
import { Buffer } from "node:buffer";
import { crc32, inflateSync } from "node:zlib";
import { BacklotError, checkLimit, invalid, type Limits } from "../../../plugin.ts";
import { expandHeatshrink, unpackMeatPack } from "./packing.ts";

const VERSION = 1;
const FILE_HEADER_BYTES = 10;
const BLOCK = { gcode: 1, slicerSettings: 2, thumbnail: 5 };
const COMPRESSION = { none: 0, deflate: 1 };
/** The bits of Heatshrink's window, by the number of the compression. */
const HEATSHRINK_WINDOWS: Record<number, number> = { 2: 11, 3: 12 };
/** G-code shrinks by far less. */
const GREATEST_RATIO = 200;

const damaged = (): never => invalid("its binary G-code is damaged or cut short");

export const isBinary = (bytes: Uint8Array): boolean => String.fromCharCode(...bytes.subarray(0, 4)) === "GCDE";

function decompress(data: Uint8Array, compression: number, size: number): Uint8Array {
  if (compression === COMPRESSION.none) return data;
  if (size > GREATEST_RATIO * data.length) damaged();
  if (compression !== COMPRESSION.deflate) {
    return expandHeatshrink(data, HEATSHRINK_WINDOWS[compression] ?? damaged(), size) ?? damaged();
  }
  try {
    return inflateSync(data, { maxOutputLength: size + 1 });
  } catch {
    return damaged();
  }
}

/** Lines of `key=value`, as the comments that text G-code has them in. */
const asComments = (settings: Uint8Array): Uint8Array =>
  Buffer.from(new TextDecoder().decode(settings.subarray(0, 1 << 24)).replace(/^(\w+)=/gm, "; $1 = ") + "\n");

/** The same G-code as text. */
export function decodeBinary(bytes: Uint8Array, limits: Limits): Uint8Array {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const numberAt = (at: number, width: number): number =>
    at + width <= file.length ? file.readUIntLE(at, width) : damaged();
  if (numberAt(4, 4) !== VERSION) {
    throw new BacklotError("UNSUPPORTED", `it is binary G-code of version ${numberAt(4, 4)}, and only 1 can be read`);
  }
  const checksumBytes = numberAt(8, 2) === 0 ? 0 : 4;
  const pieces: Uint8Array[] = [];
  let total = 0;
  for (let at = FILE_HEADER_BYTES; at < file.length;) {
    const type = numberAt(at, 2);
    const compression = numberAt(at + 2, 2);
    const size = numberAt(at + 4, 4);
    const isCompressed = compression !== COMPRESSION.none;
    const parameters = at + (isCompressed ? 12 : 8);
    const start = parameters + (type === BLOCK.thumbnail ? 6 : 2);
    const end = start + (isCompressed ? numberAt(at + 8, 4) : size);
    if (end > file.length || checksumBytes > 0 && numberAt(end, 4) !== crc32(file.subarray(at, end))) damaged();
    at = end + checksumBytes;
    if (type !== BLOCK.gcode && type !== BLOCK.slicerSettings) continue;

    checkLimit(limits, "fileBytes", total + size);
    const data = decompress(file.subarray(start, end), compression, size);
    const isPacked = numberAt(parameters, 2) !== 0;
    const text = type === BLOCK.slicerSettings ? asComments(data) : isPacked ? unpackMeatPack(data) : data;
    pieces.push(text);
    total += text.length;
  }
  checkLimit(limits, "fileBytes", total);
  return Buffer.concat(pieces);
}
