// Niantic's .spz: an array for each property, all in one gzip or, from version 4, each in a Zstandard stream.
import { constants, gunzipSync, zstdDecompressSync } from "node:zlib";
import { type AssetData, type AssetNode, BacklotError, invalid, type LoadContext, toVec3 } from "../../../../plugin.ts";
import { checkPacking, Cloud, HARMONIC_0, harmonicsIn, Splat } from "./cloud.ts";
import type { Sample } from "./samples.ts";
import { upOf } from "./upright.ts";

const MAGIC = 0x5053474e;
const OLD_HEADER_BYTES = 16;
const HEADER_BYTES = 32;
/** Deflate expands this many bytes to 4 MB at most, and they are sure to hold the header. */
const PEEK_BYTES = 4096;
const MOST_EXTENSION_BYTES = 1 << 20;
const ANTIALIASED = 1;
const HAS_EXTENSIONS = 2;
const AXES_EXTENSION = 0xadbe0003;
const COLOR_SCALE = 0.15;

interface Header {
  version: number;
  count: number;
  degree: number;
  fractionBits: number;
  flags: number;
  /** Of the positions, opacities, colours, scales, rotations and harmonics. */
  lengths: number[];
}

interface Contents {
  arrays: Uint8Array[];
  extensions: Uint8Array;
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function inflated(inflate: () => Uint8Array): Uint8Array {
  try {
    return inflate();
  } catch {
    return invalid("its compressed data is damaged or cut short");
  }
}

function readHeader(bytes: Uint8Array): Header {
  const view = viewOf(bytes);
  if (bytes.length < OLD_HEADER_BYTES || view.getUint32(0, true) !== MAGIC) invalid("it does not start as an SPZ does");
  const version = view.getUint32(4, true);
  const count = view.getUint32(8, true);
  const [degree, fractionBits, flags] = bytes.subarray(12);
  if (version < 1 || version > 4) throw new BacklotError("UNSUPPORTED", `SPZ version ${version} cannot be read`);
  if (degree > 4) invalid(`its harmonics cannot be of degree ${degree}`);
  const sizes = [version === 1 ? 6 : 9, 1, 3, 3, version < 3 ? 3 : 4, 3 * harmonicsIn(degree)];
  return { version, count, degree, fractionBits, flags, lengths: sizes.map((size) => size * count) };
}

function splitWhole(bytes: Uint8Array, { lengths }: Header): Contents {
  let at = OLD_HEADER_BYTES;
  const arrays = lengths.map((length) => bytes.subarray(at, at += length));
  return { arrays, extensions: bytes.subarray(at) };
}

function splitStreams(bytes: Uint8Array, { lengths }: Header): Contents {
  const view = viewOf(bytes);
  const streams = bytes[15];
  const table = bytes.length < HEADER_BYTES ? Infinity : view.getUint32(16, true);
  let at = table + 16 * streams;
  if (at > bytes.length) invalid("the file ends within its header");
  const arrays = lengths.map((length, stream) => {
    if (length === 0 || stream >= streams) return new Uint8Array();
    const packed = bytes.subarray(at, at += Number(view.getBigUint64(table + 16 * stream, true)));
    return inflated(() => zstdDecompressSync(packed, { maxOutputLength: length }));
  });
  return { arrays, extensions: bytes.subarray(HEADER_BYTES, table) };
}

/** The axes that an extension names, if any. They become right, up and back or, with Z up, right, forward and up. */
function axesIn(extensions: Uint8Array): { up: AssetData["up"]; placing: AssetNode } | undefined {
  const view = viewOf(extensions);
  for (let at = 0; at + 12 <= extensions.length; at += 8 + view.getUint32(at + 4, true)) {
    const code = view.getUint32(at + 8, true) - 1;
    if (view.getUint32(at, true) !== AXES_EXTENSION || code < 0 || code > 15) continue;
    const [right, up, reversed, zUp] = [1, 2, 4, 8].map((bit) => (code & bit) > 0);
    const signs = zUp ? [right, !reversed, up] : [right, up, !reversed];
    return { up: zUp ? "z" : "y", placing: { scale: toVec3(signs.map((kept) => kept ? 1 : -1)) } };
  }
}

/** The format has Y up, but many writers keep the axes of the PLY that they were given, and do not say so. */
function guessUp(body: Sample[], { options, warn }: LoadContext): AssetData["up"] {
  if (options.keepAxes) return "y";
  const up = upOf(body);
  if (!up) warn('nothing in it tells which way is up. If it stands on its head, give `up: "-y"`.');
  return up ?? "y";
}

/** Nine bits and a sign. */
const turn = (bits: number): number => (bits & 512 ? -1 : 1) * Math.SQRT1_2 * (bits & 511) / 511;

function fill(cloud: Cloud, { version, degree, fractionBits }: Header, arrays: Uint8Array[]): void {
  const [positions, opacities, colors, scales, rotations, harmonics] = arrays;
  const places = viewOf(positions);
  const turns = viewOf(rotations);
  const unit = 2 ** -fractionBits;
  const splat = new Splat();
  const weights = new Float64Array(3 * harmonicsIn(degree));
  for (let index = 0; index < cloud.count; index++) {
    for (let i = 0, at = 3 * index; i < 3; i++, at++) {
      splat.position[i] = version === 1
        ? places.getFloat16(2 * at, true)
        : unit * (places.getUint16(3 * at, true) | places.getInt8(3 * at + 2) << 16);
      splat.color[i] = 0.5 + HARMONIC_0 * (colors[at] / 255 - 0.5) / COLOR_SCALE;
      splat.scale[i] = Math.exp(scales[at] / 16 - 10);
    }
    splat.opacity = opacities[index] / 255;
    if (version < 3) {
      const at = 3 * index;
      splat.setRotation(0, rotations[at] / 127.5 - 1, rotations[at + 1] / 127.5 - 1, rotations[at + 2] / 127.5 - 1);
    } else {
      // These come as x, y, z and w.
      const bits = turns.getUint32(4 * index, true);
      const a = turn(bits >>> 20);
      const b = turn(bits >>> 10);
      const c = turn(bits);
      if (bits >>> 30 === 3) splat.setRotation(0, a, b, c);
      else splat.setRotation((bits >>> 30) + 1, c, a, b);
    }
    for (let i = 0; i < weights.length; i++) weights[i] = harmonics[weights.length * index + i] / 128 - 1;
    cloud.set(index, splat);
    cloud.setHarmonics(index, weights);
  }
}

export function parseSpz(bytes: Uint8Array, context: LoadContext): AssetData {
  const gzipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const peek = (): Uint8Array => gunzipSync(bytes.subarray(0, PEEK_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
  const header = readHeader(gzipped ? inflated(peek) : bytes);
  const { count, lengths } = header;
  checkPacking(count, bytes.length);
  const total = lengths.reduce((sum, length) => sum + length, OLD_HEADER_BYTES);
  context.reserve(total);
  const cloud = new Cloud(count, header.degree, context);
  const whole = gzipped ? inflated(() => gunzipSync(bytes, { maxOutputLength: total + MOST_EXTENSION_BYTES })) : bytes;
  const { arrays, extensions } = (header.version < 4 ? splitWhole : splitStreams)(whole, header);
  if (arrays.some(({ length }, i) => length !== lengths[i])) invalid(`the file ends before its ${count} splats`);
  fill(cloud, header, arrays);
  if (header.flags & ANTIALIASED) cloud.manners.add("ANTIALIASED");
  const axes = header.flags & HAS_EXTENSIONS ? axesIn(extensions) : undefined;
  return axes ? cloud.toAsset(axes.up, axes.placing) : cloud.toAsset((body) => guessUp(body, context));
}
