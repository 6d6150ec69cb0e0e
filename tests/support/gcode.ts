// Writes binary G-code.
import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";

export function bgcodeBlock(type, encoding, data, compression = 0, packed = data) {
  const header = Buffer.alloc(compression ? 14 : 10);
  header.writeUInt16LE(type, 0);
  header.writeUInt16LE(compression, 2);
  header.writeUInt32LE(data.length, 4);
  if (compression) header.writeUInt32LE(packed.length, 8);
  header.writeUInt16LE(encoding, header.length - 2);
  const body = Buffer.concat([header, Buffer.from(packed)]);
  return Buffer.concat([body, new Uint8Array(Uint32Array.of(crc32(body)).buffer)]);
}

export const bgcodeOf = (...blocks) => Buffer.concat([Buffer.from("GCDE\x01\0\0\0\x01\0"), ...blocks]);
