// Reads models as a renderer's loader would, on this thread, and uploads nothing.
import { loadShim } from "../../ffi/compile.ts";
import { about, printWarning } from "../base/errors.ts";
import { absolutePath, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import type { ModelBytes } from "../data/asset.ts";
import { changeLimits, DEFAULT_LIMITS } from "../data/limits.ts";
import type { Catalog } from "../job/catalog.ts";
import type { Shader } from "../material/shader.ts";
import { type Builders, buildModel } from "../renderer/build_model.ts";
import type { LoadOptions } from "../renderer/load.ts";
import type { Model } from "../scene/model.ts";
import { Decoders } from "../stages/loader/decoders.ts";
import {
  beginLoad,
  type FetchedImage,
  filesAround,
  loadedFrom,
  readAsset,
  readsDisk,
  withModels,
} from "../stages/loader/read.ts";
import { Registry } from "../stages/loader/registry.ts";

/** A model, with what it was built from. */
export interface Contents {
  model: Model;
  format: string;
  images: FetchedImage[];
  warn(message: string): void;
}

export class DevicelessLoader {
  readonly shaders: readonly Shader[];
  /** The folder that each model has read from, by its real path or its own `folder`. A link may have been followed. */
  readonly homes: Record<string, string> = {};
  readonly #builders: Builders;
  readonly #registry: Registry;

  private constructor(builders: Builders, registry: Registry, readonly decoders: Decoders) {
    this.shaders = builders.shaders.ready;
    this.#builders = builders;
    this.#registry = registry;
  }

  /** A client of a service goes without the shim, which it may be unable to build. */
  static async open({ plugins, shaders, composers }: Catalog, { isClient = false } = {}): Promise<DevicelessLoader> {
    const registry = Registry.of(plugins);
    const shim = isClient ? undefined : (await loadShim()).shim;
    return new DevicelessLoader({ shaders, composers }, registry, new Decoders(registry, shim));
  }

  async read(input: string | ModelBytes, { limits, root, onWarning, ...options }: LoadOptions): Promise<Contents> {
    const request = {
      model: typeof input === "string" ? absolutePath(input) : input,
      options: { ...options, root: root && absolutePath(root) },
      limits: changeLimits(DEFAULT_LIMITS, limits),
    };
    const { source, context } = await beginLoad(request, this.decoders, onWarning ?? printWarning);
    const place = typeof input === "string" ? realPath(input) : input.folder;
    if (place !== undefined) this.homes[place] = source.folder;
    const { format, mentioned, ...read } = await readAsset(this.#registry, source, context)
      .catch((error) => Promise.reject(about(quote(source.name), error, "INVALID_INPUT")));
    const keeper = { register() {}, tieToMaterials: (shader: Shader) => shader };
    const loaded = {
      ...loadedFrom(read, () => [], () => 0),
      ...readsDisk(input) && await filesAround(source, mentioned),
    };
    const model = await buildModel(source.name, loaded, this.#builders, keeper, onWarning ?? printWarning);
    return { model, format, images: withModels(read).flatMap(({ images }) => images), warn: context.warn };
  }

  async load(input: string | ModelBytes, options: LoadOptions = {}): Promise<Model> {
    return (await this.read(input, options)).model;
  }

  preload(): Promise<void> {
    return Promise.resolve();
  }
}
