import { basename } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/names.ts";
import type { ImageRecipe, Pixels } from "../../data/image.ts";
import { budget, type Limits } from "../../data/limits.ts";
import type { Context } from "../../gpu/context.ts";
import { reduced } from "../../gpu/mipmaps.ts";
import { checkTextureSize, GlTexture } from "../../gpu/texture.ts";
import type { DecodeContext, ImageDecoder } from "../../plugin/assets.ts";
import { cachedImage } from "./image_cache.ts";
import type { Registry } from "./registry.ts";
import { DISK } from "./trees.ts";
import { Videos } from "./videos.ts";

/** How to decode a picture. `spend` is told its size first, and throws if that is too much. */
interface Decoding {
  spend(bytes: number): void;
  standalone: boolean;
  side?: number;
}

/** A picture that is known well enough to be looked up in the cache, but is not yet decoded. */
interface Pending {
  name: string;
  mipmaps?: boolean;
  key: (string | Uint8Array | Float32Array)[];
  make(): Promise<Pixels>;
}

/** Gets pixels out of files and generators. */
export class Images {
  readonly videos: Videos;
  readonly #context: Context;
  readonly #registry: Registry;

  constructor(context: Context, registry: Registry) {
    this.#context = context;
    this.#registry = registry;
    this.videos = new Videos(registry.openVideo);
  }

  async follow(recipe: ImageRecipe, limits: Limits): Promise<{ name: string; pixels: Pixels; mipmaps?: boolean }> {
    const { name, mipmaps, make } = await this.#prepare(recipe, limits);
    return { name, mipmaps, pixels: await make() };
  }

  decode(name: string, bytes: Uint8Array, decoding: Decoding): Promise<Pixels> {
    return this.#withDecoder(name, bytes, decoding, (decoder, context) => decoder.decode(bytes, context));
  }

  /** A model's picture. One that its decoder can give in strips is never in memory twice. */
  upload(name: string, bytes: Uint8Array, srgb: boolean, spend: Decoding["spend"], side?: number): Promise<GlTexture> {
    // A decoder averages stored values, and colours must be averaged as light.
    return this.#withDecoder(
      name,
      bytes,
      { spend, standalone: false, side: srgb ? undefined : side },
      async (decoder, context) => {
        const strips = side === undefined && await decoder.strips?.(bytes, context);
        return strips
          ? await GlTexture.fromStrips(this.#context, name, strips, srgb)
          : GlTexture.fromPixels(this.#context, name, reduced(await decoder.decode(bytes, context), srgb, side), srgb);
      },
    );
  }

  /** The bytes that a picture would take. Every decoder says so before it decodes, and is stopped there. */
  async measure(bytes: Uint8Array): Promise<number> {
    let size = 0;
    const spend = (wanted: number): never => {
      size = wanted;
      throw new Error("measured");
    };
    await this.decode("", bytes, { spend, standalone: false }).catch(() => {}); // A real fault shows when it is decoded.
    return size;
  }

  async #withDecoder<Result>(
    name: string,
    bytes: Uint8Array,
    { spend, standalone, side }: Decoding,
    use: (decoder: ImageDecoder, context: DecodeContext) => Result | Promise<Result>,
  ): Promise<Result> {
    try {
      const decoder = this.#registry.decoders.find((decoder) => decoder.matches(bytes));
      if (!decoder) throw new BacklotError("UNSUPPORTED", "it is not in an image format that can be read");
      return await use(decoder, {
        standalone,
        side,
        reserve: (width, height, bytesPerPixel) => this.#reserve(name, width, height, bytesPerPixel, spend),
        pinned: (bytes, use) => this.#pinned(bytes, use),
      });
    } catch (error) {
      throw about(`image ${quote(name)}`, error, "INVALID_INPUT");
    }
  }

  #reserve(name: string, width: number, height: number, bytesPerPixel: number, spend: Decoding["spend"]): void {
    checkTextureSize(this.#context, name, [width, height]);
    spend(width * height * bytesPerPixel);
  }

  async #prepare(recipe: ImageRecipe, limits: Limits): Promise<Pending> {
    const spend = budget(limits, "textureBytes");
    if ("video" in recipe) {
      const name = basename(recipe.video);
      const reserve = (width: number, height: number): void => this.#reserve(name, width, height, 4, spend);
      return { name, key: [], make: () => this.videos.frame(recipe, reserve) };
    }
    if ("pixels" in recipe) {
      const { pixels } = recipe;
      return {
        name: "pixels",
        key: [`${pixels.width}x${pixels.height}`, pixels.data],
        make: () => Promise.resolve(pixels),
      };
    }
    if ("file" in recipe) {
      const [name, bytes] = [basename(recipe.file), await DISK.read(recipe.file, limits)];
      return { name, key: [bytes], make: () => this.decode(name, bytes, { spend, standalone: true }) };
    }
    const { generators } = this.#registry;
    const generator = generators.get(recipe.generator);
    if (!generator) {
      const hint = suggest(recipe.generator, generators.keys());
      throw new BacklotError("NOT_FOUND", `no plugin generates ${quote(recipe.generator)}. ${hint}`);
    }
    const input = recipe.input && await this.#prepare(recipe.input, limits);
    const key = [`${recipe.generator} ${generator.version}`, ...input?.key ?? []];
    const make = (): Promise<Pixels> => cachedImage(key, async () => generator.generate(await input?.make()));
    return { name: recipe.generator, mipmaps: generator.mipmaps, key, make };
  }

  async #pinned<Result>(bytes: Uint8Array, use: (copy: Uint8Array) => Promise<Result>): Promise<Result> {
    const { shim } = this.#context;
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
