// The parsers trust a header. One searches past the end of a damaged one for ever, and prints what it does not know.
import { Buffer } from "node:buffer";
import { invalid, type Size } from "../../../plugin.ts";

/** The attributes that decoding needs, with the type of each and, where that fixes it, its size in bytes. */
const NEEDED = new Map<string, [type: string, bytes?: number]>([
  ["channels", ["chlist"]],
  ["compression", ["compression", 1]],
  ["dataWindow", ["box2i", 16]],
  ["displayWindow", ["box2i", 16]],
  ["lineOrder", ["lineOrder", 1]],
  ["tiles", ["tiledesc", 9]],
]);
const START_BYTES = 8;
const CHANNEL_BYTES = 16;
/** The name and the type of the attribute that takes the others' place. Its size follows. */
const FILLER = "_\0string\0";

function damaged(): never {
  invalid("its header is damaged");
}

function endOfText(bytes: Buffer, start: number): number {
  const end = bytes.indexOf(0, start);
  return end < 0 ? damaged() : end;
}

function checkChannels(list: Buffer): void {
  let at = 0;
  while (at < list.length - 1) at = endOfText(list, at) + 1 + CHANNEL_BYTES;
  if (at !== list.length - 1) damaged();
}

/** A copy of an EXR file whose header is as long, is sound, and has only what decoding needs. */
export function withPlainHeader(bytes: Uint8Array): { file: Uint8Array<ArrayBuffer>; size: Size; tiled: boolean } {
  const original = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const kept = new Map<string, Buffer>();
  let at = START_BYTES;
  while (original[at] !== 0) {
    const nameEnd = endOfText(original, at);
    const typeEnd = endOfText(original, nameEnd + 1);
    const start = typeEnd + 5;
    const end = start > original.length ? damaged() : start + original.readUint32LE(typeEnd + 1);
    const name = original.toString("latin1", at, nameEnd);
    const [type, length = end - start] = NEEDED.get(name) ?? [];
    if (end >= original.length) damaged();
    if (type && (type !== original.toString("latin1", nameEnd + 1, typeEnd) || length !== end - start)) damaged();
    if (name === "channels") checkChannels(original.subarray(start, end));
    if (type) kept.set(name, original.subarray(at, end));
    at = end;
  }
  if (!["channels", "compression", "dataWindow"].every((name) => kept.has(name))) damaged();

  const copy = new Uint8Array(bytes).fill(0, START_BYTES, at);
  const file = Buffer.from(copy.buffer);
  const keptEnd = START_BYTES + Buffer.concat([...kept.values()]).copy(file, START_BYTES);
  // Every file has further attributes, which leave room for it.
  const fillerBytes = at - keptEnd - FILLER.length - 4;
  if (fillerBytes < 0) damaged();
  file.writeUint32LE(fillerBytes, keptEnd + file.write(FILLER, keptEnd));
  const [left, top, right, bottom] = new Int32Array(new Uint8Array(kept.get("dataWindow")!.subarray(-16)).buffer);
  return { file: copy, size: [right - left + 1, bottom - top + 1], tiled: kept.has("tiles") };
}
