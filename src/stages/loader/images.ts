import { basename } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/names.ts";
import type { ImageRecipe, Pixels } from "../../data/image.ts";
import type { Context } from "../../gpu/context.ts";
import { checkTextureSize } from "../../gpu/texture.ts";
import { readFile } from "./files.ts";
import { cachedImage } from "./image_cache.ts";
import { budget, type Limits } from "../../data/limits.ts";
import type { Registry } from "./registry.ts";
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
  readonly videos: Videos;
  readonly #context: Context;
  readonly #registry: Registry;
  readonly #limits: Limits;

  constructor(context: Context, registry: Registry, limits: Limits) {
    this.#context = context;
    this.#registry = registry;
    this.#limits = limits;
    this.videos = new Videos(registry.openVideo, (name, width, height) => this.#reserve(name, width, height, 4));
  }

  async follow(recipe: ImageRecipe): Promise<{ name: string; pixels: Pixels; mipmaps?: boolean }> {
    const { name, mipmaps, make } = await this.#prepare(recipe);
    return { name, mipmaps, pixels: await make() };
  }

  /** `spend` keeps the total of one model's textures. Without it, the picture stands alone. */
  async decode(name: string, bytes: Uint8Array, spend?: (bytes: number) => void): Promise<Pixels> {
    try {
      const decoder = this.#registry.decoders.find((decoder) => decoder.matches(bytes));
      if (!decoder) throw new BacklotError("UNSUPPORTED", "it is not in an image format that can be read");
      return await decoder.decode(bytes, {
        standalone: !spend,
        reserve: (width, height, bytesPerPixel) => this.#reserve(name, width, height, bytesPerPixel, spend),
        pinned: (bytes, use) => this.#pinned(bytes, use),
      });
    } catch (error) {
      throw about(`image ${quote(name)}`, error, "INVALID_INPUT");
    }
  }

  #reserve(
    name: string,
    width: number,
    height: number,
    bytesPerPixel: number,
    spend = budget(this.#limits, "textureBytes"),
  ): void {
    checkTextureSize(this.#context, name, [width, height]);
    spend(width * height * bytesPerPixel);
  }

  async #prepare(recipe: ImageRecipe): Promise<Pending> {
    if ("video" in recipe) return { name: basename(recipe.video), key: [], make: () => this.videos.frame(recipe) };
    if ("pixels" in recipe) {
      const { pixels } = recipe;
      return {
        name: "pixels",
        key: [`${pixels.width}x${pixels.height}`, pixels.data],
        make: () => Promise.resolve(pixels),
      };
    }
    if ("file" in recipe) {
      const [name, bytes] = [basename(recipe.file), await readFile(recipe.file, this.#limits)];
      return { name, key: [bytes], make: () => this.decode(name, bytes) };
    }
    const { generators } = this.#registry;
    const generator = generators.get(recipe.generator);
    if (!generator) {
      const hint = suggest(recipe.generator, generators.keys());
      throw new BacklotError("NOT_FOUND", `no plugin generates ${quote(recipe.generator)}. ${hint}`);
    }
    const input = recipe.input && await this.#prepare(recipe.input);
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
