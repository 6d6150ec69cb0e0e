import { Buffer } from "node:buffer";

/** A DDS file with a four-letter `code`, a `dxgi` format, or `flags`, `bits` and `masks`. */
export function dds([width, height], format, data) {
  const { dxgi, code = dxgi && "DX10", flags = 4, bits = 0, masks = [], caps = 0, alphaMode = 0 } = format;
  const words = new Uint32Array(dxgi ? 37 : 32);
  const header = Buffer.from(words.buffer);
  words.set([124, 0x1007, height, width], 1);
  words.set([32, flags, Number(code) || 0, bits, ...masks], 19);
  words[28] = caps;
  if (dxgi) words.set([dxgi, 3, 0, 1, alphaMode], 32);
  header.write("DDS ");
  if (typeof code === "string") header.write(code, 84);
  return Buffer.concat([header, ArrayBuffer.isView(data) ? new Uint8Array(data.buffer) : Uint8Array.from(data)]);
}
