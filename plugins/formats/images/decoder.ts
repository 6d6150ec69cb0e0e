import type { Metadata, Sharp } from "sharp";
import { BacklotError, type DecodeContext, linearToSrgb, type Pixels, type PixelStrips } from "../../../plugin.ts";
import { loadSharp } from "./sharp.ts";

const PNG_SIGNATURE_BYTES = 8;
const CHUNK_FRAME_BYTES = 12;
const GAMMA_SCALE = 100_000;

/** The exponent that turns a PNG's samples into light, where its gAMA chunk says that they are not sRGB. */
function pngExponent(bytes: Uint8Array): number | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let gamma = 0;
  for (let at = PNG_SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= bytes.length;) {
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (type === "IDAT") break;
    if (type === "sRGB" || type === "iCCP") return undefined;
    if (type === "gAMA") gamma = view.getUint32(at + 8) / GAMMA_SCALE;
    at += CHUNK_FRAME_BYTES + view.getUint32(at);
  }
  // Most programs write 1 / 2.2 to mean sRGB.
  return gamma > 0 && Math.abs(1 / gamma - 2.2) > 0.05 ? 1 / gamma : undefined;
}

/** libvips ignores gAMA. Sixteen bits are kept until the curve is applied, or the dark tones would band. */
async function fromGamma(image: Sharp, exponent: number, deep: boolean): Promise<Uint8Array> {
  const raw = await image.toColourspace(deep ? "rgb16" : "srgb").ensureAlpha()
    .raw({ depth: deep ? "ushort" : "uchar" }).toBuffer();
  const samples = deep ? new Uint16Array(raw.buffer, raw.byteOffset, raw.length / 2) : raw;
  const full = deep ? 65535 : 255;
  const curve = Uint8ClampedArray.from({ length: full + 1 }, (_, i) => 255 * linearToSrgb((i / full) ** exponent));
  const data = new Uint8Array(samples.length);
  for (let i = 0; i < data.length; i++) data[i] = i % 4 < 3 ? curve[samples[i]] : 255 * samples[i] / full + 0.5;
  return data;
}

/** CMYK with no profile is taken as browsers take it. libvips would assume a printing press, and dull it. */
async function fromPlainInk(image: Sharp): Promise<Uint8Array> {
  const data = await image.pipelineColourspace("cmyk").toColourspace("cmyk").raw().toBuffer();
  for (let at = 0; at < data.length; at += 4) {
    const paper = 1 - data[at + 3] / 255;
    for (let i = at; i < at + 3; i++) data[i] = (255 - data[i]) * paper + 0.5;
    data[at + 3] = 255;
  }
  return data;
}

function toRgba(image: Sharp, metadata: Metadata, bytes: Uint8Array, standalone: boolean): Promise<Uint8Array> {
  const { format, space, depth, hasProfile, hasAlpha } = metadata;
  if (space === "cmyk" && !hasProfile && !hasAlpha) return fromPlainInk(image);
  const exponent = standalone && format === "png" && pngExponent(bytes);
  if (exponent) return fromGamma(image, exponent, depth === "ushort");
  // Left to itself, sharp takes 16-bit colour with a profile to Display P3.
  if (standalone && hasProfile && space === "rgb16") image.withIccProfile("srgb");
  return image.toColourspace("srgb").ensureAlpha().raw().toBuffer();
}

function damaged(cause: Error): never {
  const [detail] = cause.message.split("\n");
  throw new BacklotError("INVALID_INPUT", `it is truncated or damaged (${detail.trim()})`, { cause });
}

const OPTIONS = { limitInputPixels: false, failOn: "truncated" } as const;
/** From here on, a second copy of a picture costs more than decoding it in strips does. */
const VERY_LARGE_PIXELS = 2 ** 27;

async function readMetadata(bytes: Uint8Array, { pinned }: DecodeContext): Promise<Metadata> {
  const sharp = await loadSharp();
  return await pinned(bytes, (input) => sharp(input, OPTIONS).metadata().catch(damaged));
}

/** `crop` may keep part of the picture. */
async function readPixels(
  bytes: Uint8Array,
  metadata: Metadata,
  { standalone, pinned }: DecodeContext,
  crop = (image: Sharp): Sharp => image,
): Promise<Uint8Array> {
  const sharp = await loadSharp();
  // Ink has no colour without its profile, so that one is always used.
  const options = { ...OPTIONS, autoOrient: standalone, ignoreIcc: !standalone && metadata.space !== "cmyk" };
  return await pinned(
    bytes,
    (input) => toRgba(crop(sharp(input, options)), metadata, bytes, standalone).catch(damaged),
  );
}

export async function decodeImage(bytes: Uint8Array, context: DecodeContext): Promise<Pixels> {
  const metadata = await readMetadata(bytes, context);
  const { width, height } = context.standalone ? metadata.autoOrient : metadata;
  context.reserve(width, height, 4);
  // JPEG alone can be decoded at a half, a quarter or an eighth of its size for less work.
  const fits = (step: number): boolean =>
    width % step === 0 && height % step === 0 && Math.max(width, height) / step >= context.side!;
  const step = metadata.format === "jpeg" && [8, 4, 2].find(fits) || 1;
  const size = { width: width / step, height: height / step };
  return {
    ...size,
    data: await readPixels(bytes, metadata, context, (image) => step > 1 ? image.resize(size) : image),
  };
}

export async function decodeStrips(bytes: Uint8Array, context: DecodeContext): Promise<PixelStrips | undefined> {
  const metadata = await readMetadata(bytes, context);
  const { width, height } = metadata;
  if (width * height < VERY_LARGE_PIXELS) return undefined;
  context.reserve(width, height, 4);
  const rows = (top: number, count: number): Promise<Uint8Array> =>
    readPixels(bytes, metadata, context, (image) => image.extract({ left: 0, top, width, height: count }));
  return { width, height, rows };
}
