import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { BacklotError } from "../../../plugin.ts";

/** Deflate cannot shrink anything by more than this. */
export const GREATEST_RATIO = 1032;
const PIECE = 1 << 16;

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += PIECE) yield bytes.subarray(at, at + PIECE);
}

/** At most the first `length` bytes of a gzip file's content. What follows them is never inflated. */
export async function inflateStart(bytes: Uint8Array, length: number): Promise<Uint8Array> {
  const start = new Uint8Array(length);
  let filled = 0;
  try {
    for await (const piece of Readable.from(piecesOf(bytes)).pipe(createGunzip({ chunkSize: PIECE }))) {
      start.set(piece.subarray(0, length - filled), filled);
      // Content of just this length is read to its end, where its checksum is.
      if ((filled += piece.length) > length) break;
    }
  } catch (cause) {
    throw new BacklotError("INVALID_INPUT", `its gzip data is damaged: ${(cause as Error).message}`, { cause });
  }
  return start.subarray(0, filled);
}
