// Runs the plugins' image decoders. It needs no device.
import type { Shim } from "../../../ffi/shim.ts";
import { about, BacklotError } from "../../base/errors.ts";
import type { Size } from "../../base/math.ts";
import { quote } from "../../base/names.ts";
import type { Pixels } from "../../data/image.ts";
import type { DecodeContext, ImageDecoder } from "../../plugin/assets.ts";
import type { Registry } from "./registry.ts";

/** How to decode a picture. `spend` is told its size first, and throws if that is too much. */
export interface Decoding {
  spend(bytes: number, size: Size): void;
  standalone: boolean;
  side?: number;
}

export class Decoders {
  readonly #registry: Registry;
  readonly #shim: Shim | undefined;
  readonly #checkSize: (name: string, size: Size) => void;

  constructor(registry: Registry, shim: Shim | undefined, checkSize: (name: string, size: Size) => void = () => {}) {
    this.#registry = registry;
    this.#shim = shim;
    this.#checkSize = checkSize;
  }

  decode(name: string, bytes: Uint8Array, decoding: Decoding): Promise<Pixels> {
    return this.use(name, bytes, decoding, (decoder, context) => decoder.decode(bytes, context));
  }

  /** What a picture would take. Every decoder says so before it decodes, and is stopped there. */
  async measure(name: string, bytes: Uint8Array): Promise<{ bytes: number; size: Size }> {
    let measured: { bytes: number; size: Size } | undefined;
    const spend = (bytes: number, size: Size): never => {
      measured = { bytes, size };
      throw new Error("measured");
    };
    return await this.decode(name, bytes, { spend, standalone: false }).then(
      ({ width, height, data }) => ({ bytes: data.byteLength, size: [width, height] }),
      (error) => measured ?? Promise.reject(error),
    );
  }

  /** The bytes that `measure` gives, or none for a faulty picture, whose real fault shows when it is decoded. */
  decodedSize(file: Uint8Array): Promise<number> {
    return this.measure("", file).then(({ bytes }) => bytes, () => 0);
  }

  async use<Result>(
    name: string,
    bytes: Uint8Array,
    { spend, standalone, side }: Decoding,
    use: (decoder: ImageDecoder, context: DecodeContext) => Result | Promise<Result>,
  ): Promise<Result> {
    try {
      const decoder = await this.#registry.decoderOf(bytes);
      if (!decoder) throw new BacklotError("UNSUPPORTED", "it is not in an image format that can be read");
      return await use(decoder, {
        standalone,
        side,
        reserve: (width, height, bytesPerPixel) => {
          this.#checkSize(name, [width, height]);
          spend(width * height * bytesPerPixel, [width, height]);
        },
        pinned: (bytes, use) => this.#pinned(bytes, use),
      });
    } catch (error) {
      throw about(`image ${quote(name)}`, error, "INVALID_INPUT");
    }
  }

  async #pinned<Result>(bytes: Uint8Array, use: (copy: Uint8Array) => Promise<Result>): Promise<Result> {
    const shim = this.#shim;
    if (!shim) return await use(bytes);
    const memory = shim.allocate(BigInt(bytes.length || 1));
    if (!memory) throw new BacklotError("LIMIT_EXCEEDED", `there is no memory for ${bytes.length} bytes`);
    const copy = new Uint8Array(Deno.UnsafePointerView.getArrayBuffer(memory, bytes.length));
    copy.set(bytes);
    try {
      return await use(copy);
    } finally {
      copy.buffer.transfer(0);
      shim.free(memory);
    }
  }
}
