// Reads models as a renderer's loader would, on this thread, and uploads nothing.
import { loadShim } from "../../ffi/compile.ts";
import { about, printWarning } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import type { AssetData, ModelBytes } from "../data/asset.ts";
import { changeLimits, DEFAULT_LIMITS } from "../data/limits.ts";
import type { Catalog } from "../job/catalog.ts";
import type { Shader } from "../material/shader.ts";
import type { NamedShaders } from "../plugin/named_shaders.ts";
import { buildModel } from "../renderer/build_model.ts";
import type { LoadOptions } from "../renderer/load.ts";
import type { Model } from "../scene/model.ts";
import { Decoders } from "../stages/loader/decoders.ts";
import { beginLoad, type FetchedImage, readAsset } from "../stages/loader/read.ts";
import { Registry } from "../stages/loader/registry.ts";

/** A model, with what it was built from. */
export interface Contents {
  model: Model;
  asset: AssetData;
  format: string;
  images: FetchedImage[];
  warn(message: string): void;
}

export class DevicelessLoader {
  readonly shaders: readonly Shader[];
  readonly #namedShaders: NamedShaders;
  readonly #registry: Registry;

  private constructor(shaders: NamedShaders, registry: Registry, readonly decoders: Decoders) {
    this.shaders = shaders.ready;
    this.#namedShaders = shaders;
    this.#registry = registry;
  }

  static async open({ plugins, shaders }: Catalog): Promise<DevicelessLoader> {
    const registry = Registry.of(plugins);
    return new DevicelessLoader(shaders, registry, new Decoders(registry, (await loadShim()).shim));
  }

  async read(input: string | ModelBytes, { limits, root, onWarning, ...options }: LoadOptions): Promise<Contents> {
    const request = {
      model: typeof input === "string" ? absolutePath(input) : input,
      options: { ...options, root: root && absolutePath(root) },
      limits: changeLimits(DEFAULT_LIMITS, limits),
    };
    const { source, context } = await beginLoad(request, this.decoders, onWarning ?? printWarning);
    const { asset, format, roots, images } = await readAsset(this.#registry, source, context)
      .catch((error) => Promise.reject(about(quote(source.name), error, "INVALID_INPUT")));
    const listed = images.map(({ name, contents }) => ({ name, handle: contents && 0 }));
    const loaded = { ...asset, roots, meshHandles: [], images: listed, files: [], mentionedFiles: [] };
    const model = await buildModel(source.name, loaded, this.#namedShaders, {
      register() {},
      tieToMaterials: (shader) => shader,
    });
    return { model, asset, format, images, warn: context.warn };
  }

  async load(input: string | ModelBytes, options: LoadOptions = {}): Promise<Model> {
    return (await this.read(input, options)).model;
  }

  preload(): Promise<void> {
    return Promise.resolve();
  }
}
