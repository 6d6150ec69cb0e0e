import { BacklotError, type DecodeContext, type Pixels } from "../../../plugin.ts";

const FLOAT_PIXEL_BYTES = 16;
const EXR_AS_FLOAT = 1015;
const HEADER_BYTES = 65536;

/** One character per byte, so that places in the text are places in the file. */
const header = (bytes: Uint8Array): string => new TextDecoder("latin1").decode(bytes.subarray(0, HEADER_BYTES));

/** The parsers meet most damage by reading out of bounds, and their messages then say only that. */
function unlessDamaged<Result>(parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof TypeError)) throw error;
    throw new BacklotError("INVALID_INPUT", "it is damaged or cut short");
  }
}

export async function decodeHdr(bytes: Uint8Array, { reserve }: DecodeContext): Promise<Pixels> {
  const [, rows, columns] = header(bytes).match(/^[-+][XY] +(\d+) +[-+][XY] +(\d+)/m) ?? [];
  if (!rows) throw new BacklotError("INVALID_INPUT", "its header gives no size");
  reserve(Number(columns), Number(rows), FLOAT_PIXEL_BYTES);
  const { readHdr } = await import("hdrify");
  const { width, height, data } = unlessDamaged(() => readHdr(bytes));
  return { width, height, data };
}

export async function decodeExr(bytes: Uint8Array, { reserve }: DecodeContext): Promise<Pixels> {
  const { file, size, tiled } = (await import("./exr_header.ts")).withPlainHeader(bytes);
  reserve(...size, FLOAT_PIXEL_BYTES);
  // hdrify reads no tiles, but is faster, and does not hang on damaged pixels.
  if (tiled) return await decodeTiled(file.buffer);
  const { readExr } = await import("hdrify");
  const { width, height, data } = unlessDamaged(() => readExr(file, { sanitize: false }));
  return { width, height, data };
}

async function decodeTiled(file: ArrayBuffer): Promise<Pixels> {
  const { default: parse } = await import("parse-exr");
  const { width, height, data } = unlessDamaged(() => parse(file, EXR_AS_FLOAT));
  // The parser gives the bottom row first, and one channel for a grey picture.
  const grey = data.length === width * height;
  const rgba = new Float32Array(4 * width * height).fill(1);
  for (let y = 0; y < height; y++) {
    const from = (height - 1 - y) * width;
    const to = y * width;
    if (!grey) rgba.set(data.subarray(4 * from, 4 * (from + width)), 4 * to);
    else for (let x = 0; x < width; x++) rgba.fill(data[from + x], 4 * (to + x), 4 * (to + x) + 3);
  }
  return { width, height, data: rgba };
}
