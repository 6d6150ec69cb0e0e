// Runs a format plugin on a source, and gives it the only ways to other files.
import { basename, extname } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/names.ts";
import type { AssetData, AssetImage } from "../../data/asset.ts";
import { inBacklotsSpace } from "../../data/space.ts";
import type { LoadContext, NestedModel } from "../../plugin/assets.ts";
import { matchExtension } from "../../plugin/define.ts";
import { checkAsset } from "./check_asset.ts";
import { type Registry, STRAY_JSON } from "./registry.ts";
import { Source } from "./source.ts";

/** What all the files of one load share, such as its budgets. */
export type SharedContext = Omit<LoadContext, "name" | "read" | "list" | "mention" | "parse" | "load" | "extensions">;

/** An archive may hold itself. */
const MOST_NESTED = 4;

function describeUnknown(name: string, bytes: Uint8Array, extensions: Iterable<string>): string {
  const extension = extname(name);
  if (/^\.json$/i.test(extension)) {
    return bytes.length > 2 ** 20 ? "it is no model, and a scene file may be at most 1 MiB" : STRAY_JSON;
  }
  const problem = extension ? `no plugin reads ${quote(extension)}` : "no plugin knows it by its content";
  return `${problem}. ${suggest("", extensions)}`;
}

/** One load's parsing, which may pass through several plugins. */
export class Parsing {
  /** Names of files that the model has and does not read. */
  readonly mentioned = new Set<string>();
  /** The outermost file's, as its usual extension. */
  format: string | undefined;
  readonly #registry: Registry;
  readonly #source: Source;
  readonly #shared: SharedContext;
  readonly #signal: AbortSignal;
  /** The source of each picture that a nested file names. */
  readonly #origins = new WeakMap<AssetImage, Source>();

  constructor(registry: Registry, source: Source, shared: SharedContext, signal: AbortSignal) {
    this.#registry = registry;
    this.#source = source;
    this.#shared = shared;
    this.#signal = signal;
  }

  run(): Promise<AssetData> {
    return this.#parse(this.#source, this.#source, this.#shared, 0);
  }

  /** The source that a picture's `uri` is relative to. */
  sourceOf(image: AssetImage): Source {
    return this.#origins.get(image) ?? this.#source;
  }

  /** A file within an archive is in no danger of being replaced. */
  mention(uri: string, source: Source): void {
    if (source.used === this.#source.used) this.mentioned.add(source === this.#source ? uri : source.place(uri));
  }

  async #parse({ name, bytes }: NestedModel, source: Source, shared: SharedContext, depth: number): Promise<AssetData> {
    const { formats } = this.#registry;
    if (bytes.length === 0) throw new BacklotError("INVALID_INPUT", "the file is empty");
    let parse = this.#registry.parserOf(name, bytes);
    if (!parse) {
      const extension = this.#registry.recognise(bytes);
      if (!extension) throw new BacklotError("UNSUPPORTED", describeUnknown(name, bytes, formats.keys()));
      name += extension;
      parse = this.#registry.parserOf(name, bytes)!;
    }
    this.format ??= matchExtension(name, formats.keys())?.slice(1) ?? extname(name).slice(1);
    const asset = await parse(bytes, {
      ...shared,
      name: basename(name),
      extensions: [...formats.keys()],
      read: async (uri) => (this.#signal.throwIfAborted(), await source.read(uri)),
      list: async (uri) => (this.#signal.throwIfAborted(), await source.list(uri)),
      mention: (uri) => this.mention(uri, source),
      parse: (model) => this.#parseNested(model, source, shared, depth + 1),
      load: async (uri, { scene, entry, keepAxes } = {}) => {
        this.#signal.throwIfAborted();
        const other = await source.open(uri);
        const options = { ...shared.options, scene, entry, keepAxes };
        const warn = (message: string): void => shared.warn(`${quote(other.name)}: ${message}`);
        const asset = await this.#parseNested(other, other, { ...shared, options, warn }, depth + 1);
        try {
          // Once it is part of the whole, nothing could say which file is at fault.
          checkAsset(asset, this.#shared.limits);
        } catch (error) {
          throw about(quote(other.name), error, "INVALID_INPUT");
        }
        return asset;
      },
    });
    return inBacklotsSpace(asset, shared.options);
  }

  async #parseNested(model: NestedModel, outer: Source, shared: SharedContext, depth: number): Promise<AssetData> {
    try {
      if (depth > MOST_NESTED) {
        throw new BacklotError("LIMIT_EXCEEDED", `it lies within over ${MOST_NESTED} other files`);
      }
      const source = model.files ? Source.inMemory(model, this.#shared.limits) : outer;
      const asset = await this.#parse(model, source, shared, depth);
      for (const image of asset.images ?? []) this.#origins.getOrInsert(image, source);
      return asset;
    } catch (error) {
      throw about(quote(model.name), error, "INVALID_INPUT");
    }
  }
}
