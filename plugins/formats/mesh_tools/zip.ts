// Reads a zip's directory, and inflates an entry only when it is asked for. Nothing is ever written to disk.
import { crc32, gunzipSync, inflateRawSync } from "node:zlib";
import { BacklotError, checkLimit, invalid, type Limits, quote } from "../../../plugin.ts";
import defer * as deflate64 from "./zip_deflate64.ts";
import { type DirectoryRecord, readDirectory } from "./zip_directory.ts";
import { pathsOf } from "./zip_names.ts";

/** A file in a zip. */
export interface ZipEntry {
  /** Its path, with forward slashes and none in front. */
  name: string;
  /** How else the path may read, where the archive does not say which encoding it has. */
  otherNames(): string[];
  /** In bytes, once inflated. */
  size: number;
  /** The CRC-32 of its contents. */
  checksum: number;
  /** Inflates it into memory of its own. The first call counts towards `limits.fileBytes` for the whole archive. */
  read(): Uint8Array;
  /** Reads it as a zip, within the same limit. */
  readZip(): Map<string, ZipEntry>;
}

const STORED = 0;
const DEFLATED = 8;
const DEFLATED_64 = 9;
const METHODS: Record<number, string> = { 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz" };
/** Deflate cannot shrink anything by more than this. */
const GREATEST_RATIO = 1032;
/** Models shrink by far less than this ratio. An archive that passes it gets only a share of the limit. */
const SUSPECT = { ratio: 100, share: 1 / 8 };
const MOST_ENTRIES = 100_000;
/** What Finder and Explorer add to a folder. */
const CLUTTER = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$)/;

/** Whether some bytes begin as a zip does. */
export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 9 && bytes[3] === bytes[2] + 1;
}

function inflate(packed: Uint8Array, size: number, method: number): Uint8Array | undefined {
  try {
    if (method === DEFLATED_64) return deflate64.inflate64(packed, size);
    if (size > GREATEST_RATIO * packed.length) return undefined;
    // One chunk holds it all, and inflating stops as soon as it passes the size that was declared and counted.
    const whole = inflateRawSync(packed, { chunkSize: Math.max(size + 1, 1 << 14), maxOutputLength: size + 1 });
    return new Uint8Array(whole.buffer, whole.byteOffset, whole.length);
  } catch {
    return undefined;
  }
}

function contentsOf(name: string, { encrypted, method, size, checksum, packed }: DirectoryRecord): Uint8Array {
  if (encrypted) throw new BacklotError("UNSUPPORTED", `${quote(name)} needs a password. Zip it again without one.`);
  if (method !== STORED && method !== DEFLATED && method !== DEFLATED_64) {
    const problem = `${quote(name)} is compressed with ${METHODS[method] ?? `method ${method}`}`;
    throw new BacklotError("UNSUPPORTED", `${problem}. Zip it again with Deflate, the usual method.`);
  }
  const contents = method === STORED || size === 0
    ? new Uint8Array(packed().subarray(0, size))
    : inflate(packed(), size, method);
  if (contents?.length !== size || crc32(contents) !== checksum) invalid(`${quote(name)} is damaged in the archive`);
  return contents;
}

function checkInflated(total: number, archiveSize: number, limits: Readonly<Limits>): void {
  checkLimit(limits, "fileBytes", total);
  if (total <= SUSPECT.ratio * archiveSize || total <= SUSPECT.share * limits.fileBytes) return;
  const problem = `it inflates from ${archiveSize} to ${total} bytes, past the limit for so small an archive`;
  throw new BacklotError("LIMIT_EXCEEDED", `${problem}. \`limits.fileBytes\` raises it.`);
}

/** What a gzip file holds, within the limits that a zip has. Any other bytes are given back as they are. */
export function gunzipped(bytes: Uint8Array, limits: Readonly<Limits>): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const allowed = Math.max(SUSPECT.ratio * bytes.length, SUSPECT.share * limits.fileBytes);
  const most = Math.floor(Math.min(allowed, limits.fileBytes, GREATEST_RATIO * bytes.length));
  try {
    const whole = gunzipSync(bytes, { maxOutputLength: most });
    return new Uint8Array(whole.buffer, whole.byteOffset, whole.length);
  } catch (error) {
    if (!(error instanceof RangeError)) invalid("its gzip data is damaged or cut short");
    const problem = `it inflates from ${bytes.length} to over ${most} bytes, past the limit`;
    throw new BacklotError("LIMIT_EXCEEDED", `${problem}. \`limits.fileBytes\` raises it.`);
  }
}

/**
 * The files in a zip by path, in the archive's order. Folders, links and the clutter of macOS are left out, and an
 * archive whose entry names a place outside it is refused.
 *
 * ```ts
 * import type { AssetParser } from "@backlot/backlot/plugin";
 *
 * declare const parseScene: AssetParser;
 * const parse: AssetParser = (bytes, context) =>
 *   parseScene(readZip(bytes, context.limits).get("scene.bin")!.read(), context);
 * ```
 */
export function readZip(bytes: Uint8Array, limits: Readonly<Limits>): Map<string, ZipEntry> {
  let total = 0;
  let count = 0;
  const open = (archive: Uint8Array): Map<string, ZipEntry> => {
    const entries = new Map<string, ZipEntry>();
    for (const record of readDirectory(archive)) {
      if (++count > MOST_ENTRIES) throw new BacklotError("LIMIT_EXCEEDED", `it has over ${MOST_ENTRIES} files`);
      const { name, otherNames } = pathsOf(record);
      if (record.isLink || name.endsWith("/") || CLUTTER.test(name)) continue;
      let uncounted = record.size;
      const read = (): Uint8Array => {
        checkInflated(total + uncounted, bytes.length, limits);
        total = total + uncounted;
        uncounted = 0;
        return contentsOf(name, record);
      };
      entries.set(name, {
        name,
        otherNames,
        size: record.size,
        checksum: record.checksum,
        read,
        readZip: () => open(read()),
      });
    }
    return entries;
  };
  return open(bytes);
}
