// Writes Photoshop files that have only a merged picture.
import { Buffer } from "node:buffer";

const bigEndian = (value, length) => Buffer.from(value.toString(16).padStart(2 * length, "0"), "hex");
const section = (bytes, lengthBytes = 4) => Buffer.concat([bigEndian(bytes.length, lengthBytes), Buffer.from(bytes)]);

/** A run if all its bytes are alike, and otherwise the bytes as they are. */
const packBits = (row) => row.every((byte) => byte === row[0]) ? [257 - row.length, row[0]] : [row.length - 1, ...row];

/** `planes` has the rows of each channel, as bytes. */
export function psd(width, planes, options = {}) {
  const { mode = 3, depth = 8, packed = false, large = false, palette = [] } = options;
  const { transparent = false, merged = true } = options;
  const rows = planes.flat().map((row) => packed ? packBits(row) : row);
  const versionInfo = [...Buffer.from("8BIM"), 4, 33, 0, 0, ...section([0, 0, 0, 1, Number(merged), 0])];
  const lengthBytes = large ? 8 : 4;
  return Buffer.concat([
    Buffer.from("8BPS"),
    bigEndian(large ? 2 : 1, 2),
    bigEndian(planes.length, 8),
    bigEndian(planes[0].length, 4),
    bigEndian(width, 4),
    bigEndian(depth, 2),
    bigEndian(mode, 2),
    section(palette),
    section(versionInfo),
    section(transparent ? section([255, 255], lengthBytes) : [], lengthBytes),
    bigEndian(Number(packed), 2),
    ...packed ? rows.map(({ length }) => bigEndian(length, large ? 4 : 2)) : [],
    Buffer.from(rows.flat()),
  ]);
}
