// A scanline OpenEXR writer with ZIP compression. hdrify's always writes RGBA, where depth and ids need one channel.
import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";
import { BacklotError, type Picture } from "../../../plugin.ts";

const MAGIC = 20000630;
const VERSION = 2;
const FLOAT = 2;
const ZIP = 3;
const INCREASING_Y = 0;
const BLOCK_ROWS = 16;
/** Ids are stored as floats too, since many readers refuse or rescale EXR's integers. */
const LARGEST_EXACT_ID = 2 ** 24;

const text = (value: string): Uint8Array => Buffer.from(`${value}\0`);
const ints = (...values: number[]): Uint8Array => new Uint8Array(Int32Array.from(values).buffer);
const floats = (...values: number[]): Uint8Array => new Uint8Array(Float32Array.from(values).buffer);

function attribute(name: string, type: string, ...parts: Uint8Array[]): Uint8Array {
  const value = Buffer.concat(parts);
  return Buffer.concat([text(name), text(type), ints(value.length), value]);
}

function header({ width, height, channels }: Picture): Uint8Array {
  // Channels are stored in alphabetical order, which is RGBA backwards. A lone one is Y, which every reader takes.
  const names = channels === "r" ? ["Y"] : [...channels.toUpperCase()].reverse();
  const window = ints(0, 0, width - 1, height - 1);
  return Buffer.concat([
    ints(MAGIC, VERSION),
    attribute("channels", "chlist", ...names.flatMap((name) => [text(name), ints(FLOAT, 0, 1, 1)]), text("")),
    attribute("compression", "compression", Uint8Array.of(ZIP)),
    attribute("dataWindow", "box2i", window),
    attribute("displayWindow", "box2i", window),
    attribute("lineOrder", "lineOrder", Uint8Array.of(INCREASING_Y)),
    attribute("pixelAspectRatio", "float", floats(1)),
    attribute("screenWindowCenter", "v2f", floats(0, 0)),
    attribute("screenWindowWidth", "float", floats(1)),
    text(""),
  ]);
}

/** The rows of the block that starts at `top`, each one channel after another, with colour premultiplied. */
function blockAt({ width, height, channels: { length: channels }, data }: Picture, top: number): Uint8Array {
  const bottom = Math.min(top + BLOCK_ROWS, height);
  const block = new Float32Array((bottom - top) * width * channels);
  for (let y = top, next = 0; y < bottom; y++) {
    for (let channel = channels - 1; channel >= 0; channel--) {
      const premultiplied = channels === 4 && channel < 3;
      for (let x = 0, pixel = y * width * channels; x < width; x++, pixel += channels) {
        block[next++] = premultiplied ? data[pixel + channel] * data[pixel + 3] : data[pixel + channel];
      }
    }
  }
  return new Uint8Array(block.buffer);
}

/** Deflates the differences between bytes, even ones first. A block that this would not shrink is stored as it is. */
function compress(block: Uint8Array): Uint8Array {
  const differences = new Uint8Array(block.length);
  for (let start = 0, next = 0, previous = 128; start < 2; start++) {
    for (let i = start; i < block.length; i += 2) {
      differences[next++] = block[i] - previous + 128;
      previous = block[i];
    }
  }
  const deflated = deflateSync(differences, { level: 2 });
  return deflated.length < block.length ? deflated : block;
}

/** The whole file for a picture whose channels are `r`, `rgb` or `rgba`. */
export function encodeExr(picture: Picture): Uint8Array {
  const large = picture.type === "uint32" && picture.data.find((id) => id > LARGEST_EXACT_ID);
  if (large) throw new BacklotError("OUTPUT_FAILED", `id ${large} is too large for a float. Write .npy instead.`);

  const start = header(picture);
  const offsets = new BigUint64Array(Math.ceil(picture.height / BLOCK_ROWS));
  const parts = [start, new Uint8Array(offsets.buffer)];
  for (let index = 0, offset = start.length + offsets.byteLength; index < offsets.length; index++) {
    const block = compress(blockAt(picture, index * BLOCK_ROWS));
    const label = ints(index * BLOCK_ROWS, block.length);
    parts.push(label, block);
    offsets[index] = BigInt(offset);
    offset += label.length + block.length;
  }
  return Buffer.concat(parts);
}
