import { basename } from "node:path";
import { BacklotError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/names.ts";
import type { ImageRecipe, Pixels, Voxels } from "../../data/image.ts";
import { budget, type Limits } from "../../data/limits.ts";
import { free } from "../../data/transfer.ts";
import type { Context } from "../../gpu/context.ts";
import { reduced } from "../../gpu/mipmaps.ts";
import { checkTextureSize, GlTexture } from "../../gpu/texture.ts";
import { Decoders, type Decoding } from "./decoders.ts";
import { cachedImage } from "./image_cache.ts";
import type { Registry } from "./registry.ts";
import { DISK } from "./trees.ts";
import { Videos } from "./videos.ts";

/** A picture that is known well enough to be looked up in the cache, but is not yet decoded. */
interface Pending {
  name: string;
  mipmaps?: boolean;
  key: (string | Uint8Array | Float32Array)[];
  make(): Promise<Pixels>;
}

/** Gets pixels out of files and generators. */
export class Images {
  readonly decoders: Decoders;
  readonly videos: Videos;
  readonly #context: Context;
  readonly #registry: Registry;

  constructor(context: Context, registry: Registry) {
    this.#context = context;
    this.#registry = registry;
    this.decoders = new Decoders(
      registry,
      context.shim,
      (name, size) => checkTextureSize(context, name, size),
    );
    this.videos = new Videos(registry);
  }

  async follow(recipe: ImageRecipe, limits: Limits): Promise<{ name: string; pixels: Pixels; mipmaps?: boolean }> {
    const { name, mipmaps, make } = await this.#prepare(recipe, limits);
    return { name, mipmaps, pixels: await make() };
  }

  /** A model's picture. One that its decoder can give in strips is never in memory twice. */
  upload(name: string, bytes: Uint8Array, srgb: boolean, spend: Decoding["spend"], side?: number): Promise<GlTexture> {
    // A decoder averages stored values, and colours must be averaged as light.
    return this.decoders.use(
      name,
      bytes,
      { spend, standalone: false, side: srgb ? undefined : side },
      async (decoder, context) => {
        const strips = side === undefined && await decoder.strips?.(bytes, context);
        if (strips) return await GlTexture.fromStrips(this.#context, name, strips, srgb);
        return this.uploadPixels(name, await decoder.decode(bytes, context), srgb, side, decoder.givesBuffers);
      },
    );
  }

  /** A picture is reduced towards `side`. Pixels that were `given` are freed. */
  uploadPixels(name: string, pixels: Pixels | Voxels, srgb: boolean, side?: number, given = false): GlTexture {
    const shown = "depth" in pixels ? pixels : reduced(pixels, srgb, side);
    const texture = GlTexture.fromPixels(this.#context, name, shown, srgb);
    if (given) free(pixels.data);
    return texture;
  }

  async #prepare(recipe: ImageRecipe, limits: Limits): Promise<Pending> {
    const spend = budget(limits, "textureBytes");
    if ("video" in recipe) {
      const name = basename(recipe.video);
      const reserve = (width: number, height: number): void => {
        checkTextureSize(this.#context, name, [width, height]);
        spend(4 * width * height);
      };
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
    if ("file" in recipe || "bytes" in recipe) {
      const name = "file" in recipe ? basename(recipe.file) : recipe.name;
      const bytes = "file" in recipe ? await DISK.read(recipe.file, limits) : recipe.bytes;
      return { name, key: [bytes], make: () => this.decoders.decode(name, bytes, { spend, standalone: true }) };
    }
    const generator = await this.#registry.generator(recipe.generator);
    if (!generator) {
      const hint = suggest(recipe.generator, this.#registry.generatorNames);
      throw new BacklotError("NOT_FOUND", `no plugin generates ${quote(recipe.generator)}. ${hint}`);
    }
    const input = recipe.input && await this.#prepare(recipe.input, limits);
    const key = [`${recipe.generator} ${generator.version}`, ...input?.key ?? []];
    const make = (): Promise<Pixels> => cachedImage(key, async () => generator.generate(await input?.make()));
    return { name: recipe.generator, mipmaps: generator.mipmaps, key, make };
  }
}
