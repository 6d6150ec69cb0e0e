// A zip's central directory, as PKWARE's APPNOTE lays it out. It is read here because libraries hide the bytes of
// names, and inflate past the sizes that are declared.
import { BacklotError, invalid } from "../../../plugin.ts";

/** What the directory says of one entry. */
export interface DirectoryRecord {
  nameBytes: Uint8Array;
  /** The extra fields, by their tags. */
  extras: Map<number, Uint8Array>;
  isLink: boolean;
  encrypted: boolean;
  method: number;
  checksum: number;
  size: number;
  packed(): Uint8Array;
}

const SIGNATURES = { local: 0x04034b50, record: 0x02014b50, end: 0x06054b50, end64: 0x06064b50, locator: 0x07064b50 };
const SIZES = { local: 30, record: 46, end: 22, locator: 20, longestComment: 0xffff };
const ZIP64 = { tag: 1, marker: 0xffffffff };
const UNIX = { host: 3, typeMask: 0o170000, link: 0o120000 };

const damaged = (): never => invalid("its zip directory is damaged");

/** A little-endian number of any width. */
function numberAt(bytes: Uint8Array, at: number, width: number): number {
  if (at < 0 || at + width > bytes.length) damaged();
  let value = 0;
  for (let i = width - 1; i >= 0; i--) value = 256 * value + bytes[at + i];
  return value;
}

/** `shift` is the length of whatever was put before the archive, which its offsets leave out. */
function locateDirectory(bytes: Uint8Array): { start: number; end: number; shift: number } {
  const last = bytes.length - SIZES.end;
  for (let at = last; at >= Math.max(0, last - SIZES.longestComment); at--) {
    if (numberAt(bytes, at, 4) !== SIGNATURES.end) continue;
    if (at >= SIZES.locator && numberAt(bytes, at - SIZES.locator, 4) === SIGNATURES.locator) {
      const end64 = numberAt(bytes, at - 12, 8);
      if (numberAt(bytes, end64, 4) !== SIGNATURES.end64) damaged();
      const start = numberAt(bytes, end64 + 48, 8);
      return { start, end: start + numberAt(bytes, end64 + 40, 8), shift: 0 };
    }
    if (numberAt(bytes, at + 4, 2) > 0) {
      throw new BacklotError("UNSUPPORTED", "it is one part of a split zip. Zip it again as one file.");
    }
    const start = at - numberAt(bytes, at + 12, 4);
    return { start, end: at, shift: start - numberAt(bytes, at + 16, 4) };
  }
  const begun = bytes[0] === 0x50 && bytes[1] === 0x4b;
  invalid(begun ? "the zip is cut short: its directory is missing" : "it is not a zip archive");
}

function extrasIn(bytes: Uint8Array): Map<number, Uint8Array> {
  const extras = new Map<number, Uint8Array>();
  for (let at = 0; at + 4 <= bytes.length;) {
    const tag = numberAt(bytes, at, 2);
    const length = numberAt(bytes, at + 2, 2);
    extras.set(tag, bytes.subarray(at + 4, at += 4 + length));
  }
  return extras;
}

function packedAt(bytes: Uint8Array, header: number, length: number): Uint8Array {
  if (numberAt(bytes, header, 4) !== SIGNATURES.local) damaged();
  const start = header + SIZES.local + numberAt(bytes, header + 26, 2) + numberAt(bytes, header + 28, 2);
  return bytes.subarray(start, start + length);
}

export function* readDirectory(bytes: Uint8Array): Generator<DirectoryRecord> {
  const { start, end, shift } = locateDirectory(bytes);
  // The count that is declared wraps round in some writers, so the directory's length decides.
  for (let at = start; at + SIZES.record <= end;) {
    const field = (offset: number, width: number): number => numberAt(bytes, at + offset, width);
    if (field(0, 4) !== SIGNATURES.record) damaged();
    const nameEnd = at + SIZES.record + field(28, 2);
    const extrasEnd = nameEnd + field(30, 2);
    const extras = extrasIn(bytes.subarray(nameEnd, extrasEnd));
    const wide = extras.get(ZIP64.tag);
    let taken = 0;
    const [size, packedSize, header] = [field(24, 4), field(20, 4), field(42, 4)]
      .map((value) => wide && value === ZIP64.marker ? numberAt(wide, 8 * taken++, 8) : value);
    yield {
      nameBytes: bytes.subarray(at + SIZES.record, nameEnd),
      extras,
      isLink: field(5, 1) === UNIX.host && (field(40, 2) & UNIX.typeMask) === UNIX.link,
      encrypted: (field(8, 2) & 1) === 1,
      method: field(10, 2),
      checksum: field(16, 4),
      size,
      packed: () => packedAt(bytes, header + shift, packedSize),
    };
    at = extrasEnd + field(32, 2);
  }
}
