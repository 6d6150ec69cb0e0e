import { BacklotError, type ImageDecoder } from "../../../plugin.ts";

const FLOAT_PIXEL_BYTES = 16;
const EXR_MAGIC = [0x76, 0x2f, 0x31, 0x01];
const EXR_AS_FLOAT = 1015;
const HEADER_BYTES = 65536;

/** One character per byte, so that places in the text are places in the file. */
const header = (bytes: Uint8Array): string => new TextDecoder("latin1").decode(bytes.subarray(0, HEADER_BYTES));

export const hdrDecoder: ImageDecoder = {
  matches: (bytes) => bytes[0] === 0x23 && bytes[1] === 0x3f, // "#?"
  async decode(bytes, { reserve }) {
    const [, rows, columns] = header(bytes).match(/^[-+][XY] +(\d+) +[-+][XY] +(\d+)/m) ?? [];
    if (!rows) throw new BacklotError("INVALID_INPUT", "its header gives no size");
    reserve(Number(columns), Number(rows), FLOAT_PIXEL_BYTES);
    const { width, height, data } = (await import("hdrify")).readHdr(bytes);
    return { width, height, data };
  },
};

export const exrDecoder: ImageDecoder = {
  matches: (bytes) => EXR_MAGIC.every((byte, index) => bytes[index] === byte),
  async decode(bytes, { reserve }) {
    const attribute = "dataWindow\0box2i\0";
    const at = header(bytes).indexOf(attribute);
    if (at < 0) throw new BacklotError("INVALID_INPUT", "its header gives no size");
    const [left, top, right, bottom] = new Int32Array(
      bytes.slice(at + attribute.length + 4, at + attribute.length + 20).buffer,
    );
    reserve(right - left + 1, bottom - top + 1, FLOAT_PIXEL_BYTES);

    const { width, height, data } = (await import("parse-exr")).default(bytes.slice().buffer, EXR_AS_FLOAT);
    // The parser gives the bottom row first, and one channel for a grey picture.
    const grey = data.length === width * height;
    const rgba = new Float32Array(4 * width * height).fill(1);
    for (let y = 0; y < height; y++) {
      const [from, to] = [(height - 1 - y) * width, y * width];
      if (!grey) rgba.set(data.subarray(4 * from, 4 * (from + width)), 4 * to);
      else for (let x = 0; x < width; x++) rgba.fill(data[from + x], 4 * (to + x), 4 * (to + x) + 3);
    }
    return { width, height, data: rgba };
  },
};
