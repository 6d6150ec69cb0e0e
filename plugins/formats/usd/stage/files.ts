// Finds the files that layers name: beside the model, or in a USDZ package, which may lie in another.
import { posix } from "node:path";
import { type Archive, BacklotError, checkLimit, invalid } from "../../../../plugin.ts";
import { readZip, type ZipEntry } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";

/** Somewhere that files are read from. */
export interface Store {
  /** Tells stores apart. */
  readonly id: string;
  /** Undefined for the model's own folder. */
  readonly archive?: Archive;
}

/** A file, whether or not it exists. */
export interface Place {
  store: Store;
  path: string;
}

const DEEPEST_PACKAGE = 8;
const LAYER = /\.usd[acz]?$/i;
const ROOTED = /^([/\\]|[a-z][a-z\d+.-]*:)/i;

export const keyOf = ({ store, path }: Place): string => `${store.id}[${path}]`;

/** Where a path leads from the file that names it. */
export function beside({ store, path }: Place, asset: string): Place {
  const written = asset.replaceAll("\\", "/");
  return { store, path: ROOTED.test(written) ? written : posix.join(posix.dirname(path), written) };
}

class Package implements Store {
  readonly #entries: Map<string, ZipEntry>;
  readonly #archive: Archive;

  constructor(readonly id: string, bytes: Uint8Array, context: Context) {
    this.#entries = readZip(bytes, context.limits);
    this.#archive = Object.fromEntries(this.#entries);
  }

  get archive(): Archive {
    return this.#archive;
  }

  /** The first file should be the layer to show, but an ordinary zip program puts files in any order. */
  get rootLayer(): string {
    const depthOf = (name: string): number => name.split("/").length;
    const names = [...this.#entries.keys()];
    const [layer] = LAYER.test(names[0]) && depthOf(names[0]) === 1
      ? names
      : names.filter((name) => LAYER.test(name)).sort((a, b) => depthOf(a) - depthOf(b));
    if (!layer) throw new BacklotError("INVALID_INPUT", "the package holds no .usdc, .usda or .usd file");
    return layer;
  }
}

/** The files of one load. */
export class Files {
  readonly #packages = new Map<string, Package>();
  /** Packages within packages share one limit. */
  #packedBytes = 0;

  constructor(readonly context: Context) {}

  /** The model's own file. */
  get model(): Place {
    return { store: { id: "" }, path: this.context.name };
  }

  /** Follows a path such as `chair.usdz[0/wood.png]` into its package. */
  async enter(place: Place): Promise<Place> {
    const [, outer, inner] = place.path.match(/^(.+?\.usdz)\[(.+)\]$/i) ?? [];
    if (!outer) return place;
    const file = { store: place.store, path: outer };
    const store = this.#packages.get(keyOf(file)) ??
      this.#open(file, await this.context.read(outer, file.store.archive));
    return await this.enter({ store, path: inner });
  }

  async read(place: Place): Promise<Uint8Array> {
    const { store, path } = await this.enter(place);
    return await this.context.read(path, store.archive);
  }

  /** The layer that a package shows. */
  rootOf(place: Place, bytes: Uint8Array): Place {
    const store = this.#packages.get(keyOf(place)) ?? this.#open(place, bytes);
    return { store, path: store.rootLayer };
  }

  #open(place: Place, bytes: Uint8Array): Package {
    const { limits } = this.context;
    checkLimit(limits, "fileBytes", this.#packedBytes += bytes.length);
    if (place.store.id.split("[").length > DEEPEST_PACKAGE) invalid("its packages are nested too deeply");
    return this.#packages.getOrInsert(keyOf(place), new Package(keyOf(place), bytes, this.context));
  }
}
