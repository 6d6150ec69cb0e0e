// Puts pictures that are already compressed into one WebP file, so that a run never holds more than one frame's pixels.
import { Buffer } from "node:buffer";
import type { SinkContext, Size } from "../../../plugin.ts";

const HAS_PROFILE = 0x20;
const HAS_ALPHA = 0x10;
const IS_ANIMATED = 0x02;
/** A frame replaces the one before, which would otherwise show through its transparent parts. */
const NO_BLENDING = 0x02;
const LOSSLESS_ALPHA_BIT = 1 << 28;
const RIFF_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const LONGEST_DELAY = 2 ** 24 - 1;
/** Browsers stretch a delay of ten milliseconds or less to a hundred. */
const FASTEST_FPS = 90;

function littleEndian(bytes: number, ...values: number[]): Buffer {
  const result = Buffer.alloc(bytes * values.length);
  values.forEach((value, index) => result.writeUintLE(value, bytes * index, bytes));
  return result;
}

function chunk(type: string, ...parts: Uint8Array[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([Buffer.from(type), littleEndian(4, length), ...parts, new Uint8Array(length % 2)]);
}

/** The chunks of a still that hold its pixels. */
function pixelsOf(still: Uint8Array): { chunks: Uint8Array[]; alpha: boolean } {
  const file = Buffer.from(still.buffer, still.byteOffset, still.length);
  const chunks: Uint8Array[] = [];
  let alpha = false;
  for (let at = RIFF_HEADER_BYTES, end = 0; at < file.length; at = end) {
    const type = file.toString("latin1", at, at + 4);
    const length = file.readUint32LE(at + 4);
    end = at + CHUNK_HEADER_BYTES + length + length % 2;
    if (["ALPH", "VP8 ", "VP8L"].includes(type)) chunks.push(file.subarray(at, end));
    alpha ||= type === "ALPH" ||
      (type === "VP8L" && (file.readUint32LE(at + CHUNK_HEADER_BYTES + 1) & LOSSLESS_ALPHA_BIT) !== 0);
  }
  return { chunks, alpha };
}

/** A still or an animation that loops for ever, with a colour profile. */
export class WebpFile {
  readonly #size: Size;
  readonly #fps: number;
  readonly #profile: Uint8Array;
  readonly #frames: Uint8Array[] = [];
  #flags = HAS_PROFILE;

  constructor({ size, frames, fps, warn }: SinkContext, profile: Uint8Array) {
    if (frames > 1 && fps > FASTEST_FPS) {
      warn(`a WebP plays at most ${FASTEST_FPS} frames a second, so this one will be slower than the ${fps} asked for`);
    }
    if (frames > 1) this.#flags |= IS_ANIMATED;
    this.#size = size;
    this.#fps = Math.min(fps, FASTEST_FPS);
    this.#profile = profile;
  }

  /** Takes the next frame, as a WebP file of its own. */
  add(still: Uint8Array): void {
    const { chunks, alpha } = pixelsOf(still);
    if (alpha) this.#flags |= HAS_ALPHA;
    if (!(this.#flags & IS_ANIMATED)) {
      this.#frames.push(...chunks);
      return;
    }
    // Times are rounded, not delays, so that the errors do not add up.
    const [start, end] = [0, 1].map((step) => Math.round(1000 * (this.#frames.length + step) / this.#fps));
    const place = littleEndian(3, 0, 0, this.#size[0] - 1, this.#size[1] - 1, Math.min(end - start, LONGEST_DELAY));
    this.#frames.push(chunk("ANMF", place, Uint8Array.of(NO_BLENDING), ...chunks));
  }

  /** The file begins with its length, so none of it is known before the last frame. */
  pieces(): Uint8Array[] {
    const head = Buffer.concat([
      Buffer.from("WEBP"),
      chunk("VP8X", littleEndian(4, this.#flags), littleEndian(3, this.#size[0] - 1, this.#size[1] - 1)),
      chunk("ICCP", this.#profile),
      // A transparent background, and no end to the loops.
      ...this.#flags & IS_ANIMATED ? [chunk("ANIM", new Uint8Array(6))] : [],
    ]);
    const length = this.#frames.reduce((sum, frame) => sum + frame.length, head.length);
    return [Buffer.concat([Buffer.from("RIFF"), littleEndian(4, length), head]), ...this.#frames];
  }
}
