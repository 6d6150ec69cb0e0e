import { type AssetImage, BacklotError, type Pixels, quote } from "../../../../plugin.ts";
import { type Files, isMissing, keyOf, type Place } from "../stage/files.ts";
import { ALPHA, atlasOf, bake, isOpaque, type Recipe } from "./pixels.ts";

/** A texture's file, or those of its UDIM tiles. */
export interface Picture {
  key: string;
  name: string;
  tiles: { bytes: Uint8Array; column: number; row: number }[];
  columns: number;
  rows: number;
}

/** A picture in the asset's list. */
export interface Made {
  image: number;
  /** The share of its width and of its height that each border takes. */
  margins: number[];
}

const UDIM = { mark: "<UDIM>", first: 1001, columns: 10, count: 100 };

/** The pictures that materials use. Each is read once, and is repacked only if Standard cannot read it as it is. */
export class Images {
  readonly list: AssetImage[] = [];
  readonly #pictures = new Map<string, Promise<Picture | undefined>>();
  readonly #made = new Map<string, Promise<Made>>();
  readonly #decoded = new Map<Picture, Promise<Pixels>>();
  readonly #opaque = new Map<Picture, boolean>();

  constructor(readonly files: Files) {}

  /** Undefined if it is missing and the user allows that. */
  open(place: Place): Promise<Picture | undefined> {
    const { options, warn } = this.files.context;
    return this.#pictures.getOrInsertComputed(keyOf(place), () =>
      this.#read(place).catch((error) => {
        if (!isMissing(error)) throw error;
        if (options.missingTextures === "skip") return void warn(`going on without texture ${quote(place.path)}`);
        throw new BacklotError(error.code, `texture ${error.message} \`missingTextures: "skip"\` goes on without it.`);
      }));
  }

  /** Whether its alpha is full everywhere. */
  async isOpaque(picture: Picture): Promise<boolean> {
    const isJpeg = picture.tiles.every(({ bytes }) => bytes[0] === 0xff && bytes[1] === 0xd8);
    if (isJpeg || this.#opaque.has(picture)) return isJpeg || this.#opaque.get(picture)!;
    const pixels = await this.#decoded.getOrInsertComputed(picture, () => this.#decode(picture));
    return this.#opaque.getOrInsert(picture, isOpaque(pixels));
  }

  /** The picture that some recipes make, one for each of red, green, blue and alpha. `unread` channels may hold anything. */
  make(
    pictures: Picture[],
    recipes: (Recipe | undefined)[],
    unread: number[],
    srgb: boolean,
    borders: number[],
  ): Promise<Made> {
    const [first] = pictures;
    const isPlain = pictures.length === 1 && first.tiles.length === 1 && first.columns * first.rows === 1 &&
      !borders.some(Boolean) && [0, 1, 2, ALPHA].every((channel) => {
        const recipe = recipes[channel];
        if (!recipe) return unread.includes(channel);
        return recipe.channel === channel && recipe.scale === 1 && recipe.bias === 0 &&
          recipe.srgb === (srgb && channel !== ALPHA);
      });
    const key = JSON.stringify([pictures.map(({ key }) => key), srgb, isPlain || [recipes, borders]]);
    return this.#made.getOrInsertComputed(key, async () => {
      // What was decoded to look at its alpha is used once more, and not kept.
      const sources = pictures.map((picture) => {
        const decoded = this.#decoded.get(picture);
        return this.#decoded.delete(picture) ? () => decoded! : () => this.#decode(picture);
      });
      const add = (source: { bytes: Uint8Array } | { make(): Promise<Pixels> }, margins = [0, 0]): Made => ({
        image: this.list.push({ name: first.name, srgb, ...source }) - 1,
        margins,
      });
      if (isPlain) return add(this.#opaque.has(first) ? { make: sources[0] } : { bytes: first.tiles[0].bytes });
      const make = async (): Promise<Pixels> =>
        bake(await Promise.all(sources.splice(0).map((decode) => decode())), recipes, srgb, borders);
      if (!borders.some(Boolean)) return add({ make });
      // The material must know how large a texel is.
      const pixels = await make();
      return add({ make: () => Promise.resolve(pixels) }, [borders[0] / pixels.width, borders[1] / pixels.height]);
    });
  }

  async #read(place: Place): Promise<Picture> {
    const tiles: Picture["tiles"] = [], count = place.path.includes(UDIM.mark) ? UDIM.count : 1;
    let failure: unknown;
    for (let tile = 0; tile < count; tile++) {
      await this.files.read({ ...place, path: place.path.replace(UDIM.mark, String(UDIM.first + tile)) }).then(
        (bytes) => tiles.push({ bytes, column: tile % UDIM.columns, row: Math.floor(tile / UDIM.columns) }),
        (error) => isMissing(error) ? failure ??= error : Promise.reject(error),
      );
    }
    if (tiles.length === 0) throw failure;
    const [columns, rows] = (["column", "row"] as const).map((axis) =>
      1 + Math.max(...tiles.map((tile) => tile[axis]))
    );
    return { key: keyOf(place), name: place.path, tiles, columns, rows };
  }

  async #decode({ name, tiles, columns, rows }: Picture): Promise<Pixels> {
    const { context } = this.files;
    const decoded = await Promise.all(
      tiles.map(async (tile) => ({ ...tile, pixels: await context.decode(name, tile.bytes) })),
    );
    if (columns * rows === 1) return decoded[0].pixels;
    const atlas = atlasOf(decoded, columns, rows);
    context.reserve(atlas.data.byteLength);
    return atlas;
  }
}
