// The merged picture at the end of a Photoshop file. Libraries for the format parse every layer, and allocate what a
// file claims before a limit could refuse it.
import { BacklotError, type DecodeContext, invalid, type Pixels } from "../../../plugin.ts";
import { checkLength } from "./colors.ts";
import { MODE, type PsdFile, readPsd } from "./psd_file.ts";

const RAW = 0;
const RUN_LENGTH = 1;
/** Two bytes of PackBits give at most 128. */
const BEST_PACKING = 64;
const PALETTE_SIZE = 256;
/** How many channels hold the colour. A duotone is stored as grey. */
const COLOR_CHANNELS = new Map([
  [MODE.bitmap, 1],
  [MODE.grey, 1],
  [MODE.indexed, 1],
  [MODE.rgb, 3],
  [MODE.cmyk, 4],
  [MODE.duotone, 1],
]);

/** A channel's value at a pixel, from 0 to 1, or beyond in floats. */
type Channel = (pixel: number) => number;

function unsupported(what: string): never {
  throw new BacklotError("UNSUPPORTED", `${what}. Save it as RGB with "Maximize Compatibility", or as a PNG.`);
}

function unpackBits(packed: Uint8Array, row: Uint8Array): void {
  for (let from = 0, to = 0; to < row.length;) {
    checkLength(packed, from + 2);
    const code = packed[from++];
    if (code < 128) {
      row.set(packed.subarray(from, from + Math.min(code + 1, row.length - to)), to);
      from += code + 1;
      to += code + 1;
    } else if (code > 128) {
      row.fill(packed[from++], to, to + 257 - code);
      to += 257 - code;
    }
  }
}

/** The rows of the first `count` channels, one channel after another. */
function readPlanes(
  { merged, compression, height, channels, isLarge }: PsdFile,
  count: number,
  rowBytes: number,
): Uint8Array {
  const length = count * height * rowBytes;
  if (compression === RAW) {
    checkLength(merged, length);
    return merged;
  }
  if (compression !== RUN_LENGTH) unsupported("its merged picture is compressed with ZIP");
  const countBytes = isLarge ? 4 : 2;
  let at = channels * height * countBytes;
  checkLength(merged, at + Math.ceil(length / BEST_PACKING));
  const counts = new DataView(merged.buffer, merged.byteOffset, at);
  const planes = new Uint8Array(length);
  for (let row = 0; row < count * height; row++) {
    const end = at + (isLarge ? counts.getUint32(4 * row) : counts.getUint16(2 * row));
    checkLength(merged, end);
    unpackBits(merged.subarray(at, end), planes.subarray(row * rowBytes, (row + 1) * rowBytes));
    at = end;
  }
  return planes;
}

function readChannels(file: PsdFile, count: number): Channel[] {
  const { width, height, depth } = file;
  const rowBytes = Math.ceil(width * depth / 8);
  const planes = readPlanes(file, count, rowBytes);
  return Array.from({ length: count }, (_, channel): Channel => {
    const view = new DataView(planes.buffer, planes.byteOffset + channel * height * rowBytes, height * rowBytes);
    if (depth === 8) return (pixel) => view.getUint8(pixel) / 0xff;
    if (depth === 16) return (pixel) => view.getUint16(2 * pixel) / 0xffff;
    if (depth === 32) return (pixel) => view.getFloat32(4 * pixel);
    // In a bitmap, a bit that is set is black.
    return (pixel) => {
      const x = pixel % width;
      return view.getUint8((pixel - x) / width * rowBytes + (x >> 3)) & 0x80 >> (x & 7) ? 0 : 1;
    };
  });
}

function toRgb({ mode, palette }: PsdFile, channels: Channel[]): Channel[] {
  if (mode === MODE.indexed && palette.length < 3 * PALETTE_SIZE) invalid("it has no palette");
  return [0, 1, 2].map((primary): Channel => {
    if (mode === MODE.rgb) return channels[primary];
    // Inks are stored as the light that they leave.
    if (mode === MODE.cmyk) return (pixel) => channels[primary](pixel) * channels[3](pixel);
    if (mode !== MODE.indexed) return channels[0];
    return (pixel) => palette[primary * PALETTE_SIZE + Math.round(0xff * channels[0](pixel))] / 0xff;
  });
}

/** The channel after the colours is the alpha, whether it is the layers' transparency or a mask that was saved. */
export function decodePsd(bytes: Uint8Array, { reserve }: DecodeContext): Pixels {
  const file = readPsd(bytes);
  const { width, height, depth } = file;
  const colorCount = COLOR_CHANNELS.get(file.mode) ?? unsupported("its colours are Lab or multichannel");
  if (file.channels < colorCount) invalid(`it has ${file.channels} channels, and its colours need ${colorCount}`);
  if (!file.hasMergedPicture) unsupported("it has layers but no merged picture");
  reserve(width, height, depth === 32 ? 16 : 4);
  const channels = readChannels(file, Math.min(file.channels, colorCount + 1));
  const colors = toRgb(file, channels);
  const alpha = channels.at(colorCount);
  const data = new (depth === 32 ? Float32Array : Uint8ClampedArray)(4 * width * height);
  const full = depth === 32 ? 1 : 0xff;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const opacity = alpha ? alpha(pixel) : 1;
    // Transparent layers were merged over white, which is taken out again.
    const cover = file.hasTransparency && opacity > 0 ? opacity : 1;
    for (let i = 0; i < 3; i++) data[4 * pixel + i] = full * (colors[i](pixel) - 1 + cover) / cover;
    data[4 * pixel + 3] = full * opacity;
  }
  return { width, height, data: data instanceof Float32Array ? data : new Uint8Array(data.buffer) };
}
