// Runs a format plugin on a source, and gives it the only ways to other files.
import { basename, extname } from "node:path";
import { about, BacklotError } from "../../base/errors.ts";
import { matchExtension } from "../../base/extensions.ts";
import { quote, suggest } from "../../base/names.ts";
import type { Archive, AssetData, AssetImage } from "../../data/asset.ts";
import { inBacklotsSpace } from "../../data/space.ts";
import type { LoadContext, NestedModel } from "../../plugin/assets.ts";
import { checkAsset } from "./check_asset.ts";
import { findPicture } from "./pictures.ts";
import { type Registry, STRAY_JSON } from "./registry.ts";
import { Source } from "./source.ts";

/** What all the files of one load share, such as its budgets. */
export type SharedContext =
  & Omit<
    LoadContext,
    "name" | "read" | "picture" | "list" | "mention" | "parse" | "load" | "extensions"
  >
  & {
    /** Counts a picture's file by its header, so that too many are refused before any is decoded. */
    expect(file: Uint8Array): Promise<void>;
  };

/** An archive may hold itself. */
const MOST_NESTED = 4;

function describeUnknown(name: string, extensions: Iterable<string>): string {
  const extension = extname(name);
  if (/^\.json$/i.test(extension)) return STRAY_JSON;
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
  readonly #archives = new WeakMap<Archive, Source>();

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
    return this.#within("archive" in image ? image.archive : undefined) ?? this.#origins.get(image) ?? this.#source;
  }

  #within(files: Archive | undefined): Source | undefined {
    const open = (): Source =>
      Source.inMemory({ name: "archive", bytes: new Uint8Array(), files }, this.#shared.limits);
    return files && this.#archives.getOrInsertComputed(files, open);
  }

  /** A file within an archive is in no danger of being replaced. */
  mention(uri: string, source: Source): void {
    if (source.used === this.#source.used) this.mentioned.add(source === this.#source ? uri : source.place(uri));
  }

  async #parse({ name, bytes }: NestedModel, source: Source, shared: SharedContext, depth: number): Promise<AssetData> {
    const { extensions } = this.#registry;
    if (bytes.length === 0) throw new BacklotError("INVALID_INPUT", "the file is empty");
    let parse = await this.#registry.parserOf(name, bytes);
    if (!parse) {
      const extension = await this.#registry.recognise(bytes);
      if (!extension) throw new BacklotError("UNSUPPORTED", describeUnknown(name, extensions));
      name += extension;
      parse = (await this.#registry.parserOf(name, bytes))!;
    }
    this.format ??= matchExtension(name, extensions)?.slice(1) ?? extname(name).slice(1);
    const { expect, ...forPlugins } = shared;
    const asset = await parse(bytes, {
      ...forPlugins,
      name: basename(name),
      extensions,
      read: async (uri, archive) => {
        this.#signal.throwIfAborted();
        const [own, name] = (this.#within(archive) ?? source).route(uri);
        return await own.read(name);
      },
      picture: async (paths, { archive, optional } = {}) => {
        this.#signal.throwIfAborted();
        const file = await findPicture(this.#within(archive) ?? source, [paths].flat(), shared, optional);
        if (file) await expect(file);
        return file;
      },
      list: async (uri) => {
        this.#signal.throwIfAborted();
        const [own, name] = source.route(uri);
        return (await own.list(name)).map((file) => uri.slice(0, uri.length - name.length) + file);
      },
      mention: (uri) => this.mention(uri, source),
      parse: (model, { keepAxes = shared.options.keepAxes } = {}) =>
        this.#parseNested(model, source, { ...shared, options: { ...shared.options, keepAxes } }, depth + 1),
      load: async (uri, { scene, entry, keepAxes } = {}) => {
        this.#signal.throwIfAborted();
        const [own, name] = source.route(uri);
        const other = await own.open(name);
        // A file that names a model places it by coordinates, which no guess may upset.
        const options = { ...shared.options, scene, entry, keepAxes, guessUp: false };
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
