import { type DecodeContext, invalid, type Pixels } from "../../../plugin.ts";
import { BGR_555, BGRA_8888, bitFields, checkLength, type ColorOf, numberAt, palette, toPixels } from "./colors.ts";

const HEADER_BYTES = 18;
/** Image types, and the flag that is added to them. */
const INDEXED = 1;
const GREY = 3;
const RUN_LENGTH = 8;
/** Parts of the descriptor byte. */
const ALPHA_BITS = 0x0f;
const RIGHT_TO_LEFT = 0x10;
const TOP_DOWN = 0x20;
/** A packet's first byte has this flag if one pixel repeats, and its length less one in the other bits. */
const REPEATS = 0x80;
const LONGEST_PACKET = 128;
const GREY_AND_ALPHA = [0xff, 0xff, 0xff, 0xff00];

function trueColor(bits: number, descriptor: number): ColorOf {
  if (bits === 24 || bits === 32) return bitFields(BGRA_8888);
  if (bits !== 15 && bits !== 16) invalid(`its colours have ${bits} bits, which TGA does not allow`);
  return bitFields(BGR_555.with(3, bits === 16 && descriptor & ALPHA_BITS ? 0x8000 : 0));
}

export function decodeTga(bytes: Uint8Array, { reserve }: DecodeContext): Pixels {
  const [idLength, hasPalette, type] = bytes;
  const [firstColor, colorCount, width, height] = [3, 5, 12, 14].map((at) => numberAt(bytes, at, 2));
  const colorBits = bytes[7];
  const pixelBits = bytes[16];
  const descriptor = bytes[17];
  const [colorBytes, pixelBytes] = [colorBits, pixelBits].map((bits) => Math.ceil(bits / 8));
  const kind = type & ~RUN_LENGTH;
  const packed = type & RUN_LENGTH;
  const count = width * height;
  const paletteStart = HEADER_BYTES + idLength;
  let at = paletteStart + hasPalette * colorCount * colorBytes;
  if (count === 0) invalid(`its size is ${width}x${height}`);
  reserve(width, height, 4);
  checkLength(bytes, at + pixelBytes * (packed ? Math.ceil(count / LONGEST_PACKET) : count));

  let colorOf: ColorOf;
  if (kind === INDEXED) {
    const entry = palette(bytes, paletteStart, colorCount, colorBytes, trueColor(colorBits, descriptor));
    colorOf = (index) => entry(index - firstColor);
  } else colorOf = kind === GREY ? bitFields(GREY_AND_ALPHA) : trueColor(pixelBits, descriptor);
  const nextColor = (): number => colorOf(numberAt(bytes, (at += pixelBytes) - pixelBytes, pixelBytes));

  // Packets may run on from one row into the next, so the rows are put in order afterwards.
  const colors = new Uint32Array(count);
  for (let done = 0; done < count;) {
    const packet = packed ? numberAt(bytes, at++, 1) : 0;
    const end = packed ? Math.min(count, done + (packet & ~REPEATS) + 1) : count;
    if (packet & REPEATS) colors.fill(nextColor(), done, end);
    else for (let i = done; i < end; i++) colors[i] = nextColor();
    done = end;
  }
  const bottomUp = !(descriptor & TOP_DOWN);
  if (bottomUp) colors.reverse();
  if (bottomUp !== Boolean(descriptor & RIGHT_TO_LEFT)) {
    for (let start = 0; start < count; start += width) colors.subarray(start, start + width).reverse();
  }
  return toPixels(width, height, colors);
}
