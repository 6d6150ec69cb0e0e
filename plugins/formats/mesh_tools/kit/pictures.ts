// The pictures that a model's materials use. Each is read once, and is repacked only if Standard cannot read it as it is.
import type { Archive, AssetImage, LoadContext, Pixels } from "../../../../plugin.ts";
import { ALPHA, atlasOf, bake, isOpaque, mayHaveAlpha, type Recipe } from "./pixels.ts";

/** A picture that a model holds or names. */
export interface PictureFile {
  /** Where it says that the file is, best first. There is at least one. */
  paths: readonly string[];
  /** The file itself, if the model holds it. */
  bytes?: Uint8Array;
  /** The archive that the paths lead into, if the model is one. */
  archive?: Archive;
  /** Whether `<UDIM>` in its path stands for tiles, which are then joined into one picture. */
  tiled?: boolean;
}

/** A picture that was found. */
export interface Picture {
  /** Its first path. */
  name: string;
  /** Its file, or those of its tiles, each with its column and its row from the bottom. */
  tiles: { bytes: Uint8Array; column: number; row: number }[];
  /** How many tiles wide it is. */
  columns: number;
  /** How many tiles high it is. */
  rows: number;
  /** What it is computed from, if it has no file. */
  formula?: { sources: readonly Picture[]; change(pixels: Pixels[]): Pixels };
}

/** One channel of a picture, times a scale and plus a bias. */
export interface ChannelSource extends Partial<Omit<Recipe, "picture" | "channel">> {
  /** What it is read from. */
  picture: Picture;
  /** 0 to 3, for red, green, blue and alpha. */
  channel: number;
}

/** How channels are put together. */
export interface CombineOptions {
  /** Whether the result holds colours. */
  srgb: boolean;
  /** The channels that the material does not read, which may then hold anything. */
  unread?: readonly number[];
  /** How many texels of transparent black to add on each side, across and down. */
  borders?: readonly number[];
}

/** A picture in the asset's list. */
export interface ListedPicture {
  /** Its index. */
  image: number;
  /** The share of its width and of its height that each border takes. */
  margins: number[];
}

const UDIM = { mark: "<UDIM>", first: 1001, columns: 10, count: 100 };
const CHANNELS = [0, 1, 2, ALPHA];

/** Gathers an asset's `images`. Nothing is decoded while the file is parsed, unless its pixels are asked for. */
export class Pictures {
  readonly #context: LoadContext;
  readonly #list: AssetImage[] = [];
  readonly #opened = new Map<string, Promise<Picture | undefined>>();
  readonly #listed = new Map<string, Promise<ListedPicture>>();
  readonly #computed = new Map<string, Picture>();
  readonly #decoded = new Map<Picture, Promise<Pixels>>();
  readonly #opaque = new Map<Picture, boolean>();
  readonly #ids = new Map<object | undefined, number>();

  /** One serves one model. */
  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** Finds a picture. It gives undefined for no file, and for one that is missing where the user allows that. */
  async open(file: PictureFile | undefined): Promise<Picture | undefined> {
    if (!file) return undefined;
    // Two pictures that a model holds may have one name.
    const key = JSON.stringify(file.bytes ? this.#idOf(file.bytes) : [this.#idOf(file.archive), file.paths]);
    return await this.#opened.getOrInsertComputed(key, () => this.#read(file));
  }

  /** A picture that is worked out from others when it is needed. `purpose` tells such changes apart. */
  compute(sources: readonly Picture[], purpose: string, change: (pixels: Pixels[]) => Pixels): Picture {
    const picture = { name: sources[0].name, tiles: [], columns: 1, rows: 1, formula: { sources, change } };
    return this.#computed.getOrInsert(`${sources.map((source) => this.#idOf(source))} ${purpose}`, picture);
  }

  /** Decodes a picture now. */
  pixelsOf(picture: Picture): Promise<Pixels> {
    return this.#decoded.getOrInsertComputed(picture, () => this.#decode(picture));
  }

  /** Whether its alpha is full everywhere. It is decoded only if its kind of file could say otherwise. */
  async isOpaque(picture: Picture): Promise<boolean> {
    const { tiles, columns, rows } = picture;
    if (tiles.length === columns * rows && !tiles.some(({ bytes }) => mayHaveAlpha(bytes))) return true;
    if (!this.#opaque.has(picture)) this.#opaque.set(picture, isOpaque(await this.pixelsOf(picture)));
    return this.#opaque.get(picture)!;
  }

  /** Lists a picture whose red, green, blue and alpha have these sources. A channel that has none is full. */
  combine(sources: readonly (ChannelSource | undefined)[], options: CombineOptions): Promise<ListedPicture> {
    const { srgb, unread = [], borders = [0, 0] } = options;
    const pictures = [...new Set(sources.flatMap((source) => source?.picture ?? []))];
    const recipes = sources.map((source): Recipe | undefined => {
      if (!source) return undefined;
      const { picture, channel, scale = 1, bias = 0, srgb = false } = source;
      return { picture: pictures.indexOf(picture), channel, scale, bias, srgb };
    });
    const isKept = (channel: number): boolean => {
      const recipe = recipes[channel];
      if (!recipe) return unread.includes(channel);
      return recipe.channel === channel && recipe.scale === 1 && recipe.bias === 0 &&
        recipe.srgb === (srgb && channel !== ALPHA);
    };
    const [first] = pictures;
    const hasBorders = borders.some(Boolean);
    const isPlain = pictures.length === 1 && first.columns * first.rows === 1 && !hasBorders && CHANNELS.every(isKept);
    const key = JSON.stringify([pictures.map((picture) => this.#idOf(picture)), srgb, isPlain || [recipes, borders]]);

    return this.#listed.getOrInsertComputed(key, async () => {
      if (isPlain && !first.formula && !this.#decoded.has(first)) {
        return this.#add({ name: first.name, srgb, bytes: first.tiles[0].bytes });
      }
      const change = (all: Pixels[]): Pixels => isPlain ? all[0] : bake(all, recipes, srgb, borders);
      if (!hasBorders) return this.#addMade(pictures, srgb, change);
      // The material must know how large a texel is.
      const pixels = change(await Promise.all(pictures.map((picture) => this.pixelsOf(picture))));
      const margins = [borders[0] / pixels.width, borders[1] / pixels.height];
      return { ...this.#add({ name: first.name, srgb, make: () => Promise.resolve(pixels) }), margins };
    });
  }

  /** Lists a picture of data that is worked out from another. `purpose` tells such changes of one picture apart. */
  derive(picture: Picture, purpose: string, change: (pixels: Pixels) => Pixels): Promise<ListedPicture> {
    return this.#listed.getOrInsertComputed(
      `${purpose} ${this.#idOf(picture)}`,
      () => Promise.resolve(this.#addMade([picture], false, ([pixels]) => change(pixels))),
    );
  }

  /** Gives the asset's `images`. */
  finish(): AssetImage[] {
    // Each picture's pixels can then go as soon as they are on the device.
    this.#decoded.clear();
    return this.#list;
  }

  #idOf(thing: object | undefined): number {
    return this.#ids.getOrInsert(thing, this.#ids.size);
  }

  #add(image: AssetImage): ListedPicture {
    return { image: this.#list.push(image) - 1, margins: [0, 0] };
  }

  /** What has been decoded already is used once more, and not kept. */
  #addMade(pictures: Picture[], srgb: boolean, change: (pixels: Pixels[]) => Pixels): ListedPicture {
    const decoded = pictures.map((picture) => this.#decoded.get(picture));
    const make = async (): Promise<Pixels> =>
      change(await Promise.all(decoded.splice(0).map((pixels, index) => pixels ?? this.#decode(pictures[index]))));
    const areFiles = pictures.every(({ columns, rows, formula }) => columns * rows === 1 && !formula);
    const from = areFiles ? pictures.map(({ tiles }) => tiles[0].bytes) : undefined;
    return this.#add({ name: pictures[0].name, srgb, make, from });
  }

  async #read({ paths, bytes, archive, tiled }: PictureFile): Promise<Picture | undefined> {
    const [name] = paths;
    const tiles = tiled && name.includes(UDIM.mark) ? await this.#readTiles(name, archive) : [];
    if (tiles.length === 0) {
      // The model's own bytes are gone by the time that a picture is made.
      const whole = bytes ? new Uint8Array(bytes) : await this.#context.picture(paths, { archive });
      if (!whole) return undefined;
      tiles.push({ bytes: whole, column: 0, row: 0 });
    }
    const columns = 1 + Math.max(...tiles.map(({ column }) => column));
    const rows = 1 + Math.max(...tiles.map(({ row }) => row));
    return { name, tiles, columns, rows };
  }

  async #readTiles(path: string, archive: Archive | undefined): Promise<Picture["tiles"]> {
    const tiles: Picture["tiles"] = [];
    for (let tile = 0; tile < UDIM.count; tile++) {
      const own = path.replace(UDIM.mark, String(UDIM.first + tile));
      const bytes = await this.#context.picture(own, { archive, optional: true });
      if (bytes) tiles.push({ bytes, column: tile % UDIM.columns, row: Math.floor(tile / UDIM.columns) });
    }
    return tiles;
  }

  async #decode({ name, tiles, columns, rows, formula }: Picture): Promise<Pixels> {
    if (formula) return formula.change(await Promise.all(formula.sources.map((source) => this.#decode(source))));
    const context = this.#context;
    const decoded = await Promise.all(
      tiles.map(async (tile) => ({ ...tile, pixels: await context.decode(name, tile.bytes) })),
    );
    if (columns * rows === 1) return decoded[0].pixels;
    const atlas = atlasOf(decoded, columns, rows);
    context.reserve(atlas.data.byteLength);
    return atlas;
  }
}
