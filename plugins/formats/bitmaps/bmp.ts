import { BacklotError, type DecodeContext, invalid, type Pixels } from "../../../plugin.ts";
import {
  BGR_555,
  BGR_888,
  BGRA_8888,
  bitFields,
  checkLength,
  type ColorOf,
  numberAt,
  palette,
  toPixels,
} from "./colors.ts";

const FILE_HEADER_BYTES = 14;
/** The sizes of the first info header, which has short fields, and of the first to have a mask for alpha. */
const CORE_HEADER_BYTES = 12;
const ALPHA_HEADER_BYTES = 56;
const MASKS_START = 54;
const PLAIN = 0;
const RLE8 = 1;
const RLE4 = 2;
const BIT_FIELDS = 3;
const ALPHA_BIT_FIELDS = 6;
const BITS_BY_COMPRESSION: Record<number, number[]> = {
  [PLAIN]: [1, 2, 4, 8, 16, 24, 32],
  [RLE8]: [8],
  [RLE4]: [4],
  [BIT_FIELDS]: [16, 24, 32],
  [ALPHA_BIT_FIELDS]: [16, 32],
};
/** What follows a count of 0 in run-length data. Any higher value is a number of literal pixels. */
const END_OF_ROW = 0;
const END_OF_IMAGE = 1;
const JUMP = 2;

interface Header {
  headerBytes: number;
  start: number;
  width: number;
  height: number;
  topDown: boolean;
  bits: number;
  compression: number;
}

function readHeader(bytes: Uint8Array): Header {
  const start = numberAt(bytes, 10, 4);
  const headerBytes = numberAt(bytes, 14, 4);
  const [width, rows, bits, compression] = headerBytes === CORE_HEADER_BYTES
    ? [numberAt(bytes, 18, 2), numberAt(bytes, 20, 2), numberAt(bytes, 24, 2), PLAIN]
    : [numberAt(bytes, 18, 4) | 0, numberAt(bytes, 22, 4) | 0, numberAt(bytes, 28, 2), numberAt(bytes, 30, 4)];
  if (width <= 0 || rows === 0) invalid(`its size is ${width}x${rows}`);
  if (!BITS_BY_COMPRESSION[compression]?.includes(bits)) {
    throw new BacklotError("UNSUPPORTED", `a BMP of ${bits} bits with compression ${compression} cannot be read`);
  }
  return { headerBytes, start, width, height: Math.abs(rows), topDown: rows < 0, bits, compression };
}

function colorsOf(bytes: Uint8Array, { headerBytes, start, bits, compression }: Header): ColorOf {
  if (bits <= 8) {
    const paletteStart = FILE_HEADER_BYTES + headerBytes;
    const size = headerBytes === CORE_HEADER_BYTES ? 3 : 4;
    const count = Math.max(0, Math.min(2 ** bits, Math.floor((start - paletteStart) / size)));
    return palette(bytes, paletteStart, count, size, bitFields(BGR_888));
  }
  if (compression === PLAIN) return bitFields(bits === 16 ? BGR_555 : BGRA_8888);
  const count = compression === ALPHA_BIT_FIELDS || headerBytes >= ALPHA_HEADER_BYTES ? 4 : 3;
  return bitFields([0, 1, 2, 3].map((i) => i < count ? numberAt(bytes, MASKS_START + 4 * i, 4) : 0));
}

/** One of the pixels that begin at `start`. Those that share a byte fill it from the top. */
function storedAt(bytes: Uint8Array, start: number, index: number, bits: number): number {
  if (bits >= 8) return numberAt(bytes, start + index * bits / 8, bits / 8);
  return numberAt(bytes, start + (index * bits >> 3), 1) >> 8 - bits - index * bits % 8 & (1 << bits) - 1;
}

function readRuns(
  bytes: Uint8Array,
  { start, width, height, bits }: Header,
  put: (x: number, row: number, stored: number) => void,
): void {
  for (let at = start, x = 0, row = 0; row < height;) {
    const count = numberAt(bytes, at++, 1);
    const code = numberAt(bytes, at++, 1);
    if (count > 0) {
      for (let i = 0; i < count && x < width; i++) put(x++, row, storedAt(bytes, at - 1, i % (8 / bits), bits));
    } else if (code === END_OF_IMAGE) return;
    else if (code === END_OF_ROW) {
      x = 0;
      row = row + 1;
    } else if (code === JUMP) {
      x = x + numberAt(bytes, at++, 1);
      row = row + numberAt(bytes, at++, 1);
    } else {
      for (let i = 0; i < code && x < width; i++) put(x++, row, storedAt(bytes, at, i, bits));
      at += 2 * Math.ceil(code * bits / 16);
    }
  }
}

export function decodeBmp(bytes: Uint8Array, { reserve }: DecodeContext): Pixels {
  const header = readHeader(bytes);
  const { start, width, height, topDown, bits, compression } = header;
  const packed = compression === RLE8 || compression === RLE4;
  const rowBytes = 4 * Math.ceil(width * bits / 32);
  reserve(width, height, 4);
  if (!packed) checkLength(bytes, start + rowBytes * (height - 1) + Math.ceil(width * bits / 8));

  const colorOf = colorsOf(bytes, header);
  const colors = new Uint32Array(width * height);
  const put = (x: number, row: number, stored: number): void => {
    colors[(topDown ? row : height - 1 - row) * width + x] = colorOf(stored);
  };
  if (packed) readRuns(bytes, header, put);
  for (let row = 0; !packed && row < height; row++) {
    for (let x = 0; x < width; x++) put(x, row, storedAt(bytes, start + row * rowBytes, x, bits));
  }
  return toPixels(width, height, colors);
}
