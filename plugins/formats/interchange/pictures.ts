// Finds a model's pictures, and packs those that Standard reads from the channels of one.
import { win32 } from "node:path";
import { type AssetImage, BacklotError, type LoadContext, type Pixels, quote } from "../../../plugin.ts";
import { ALPHA, asBytes, type Channel, hasAlpha, isNormalMap, normalsFromHeights, pack } from "../obj/pictures.ts";

/** A picture that a model holds or names. */
export interface PictureFile {
  /** Where it says that the file is, best first. There is at least one. */
  paths: string[];
  bytes?: Uint8Array;
}

/** A picture whose grey is a value, or one minus that value. */
export interface GreyMap {
  file: PictureFile;
  inverted?: boolean;
}

/** How an alpha covers: wholly, all or nothing, or partly. */
export type Coverage = "Opaque" | "Cutout" | "Fade";

/** The share of a picture that must be evenly translucent, since the soft edge of a cut-out is not. */
const LEAST_TRANSLUCENT = 0.002;

function coverageOf({ width, data }: Pixels): Coverage {
  const isPartial = (at: number): boolean => data[at] > 8 && data[at] < 247;
  const reach = width < 16 ? [0] : [8, -8, 8 * width, -8 * width];
  let [clear, translucent] = [0, 0];
  for (let at = ALPHA; at < data.length; at += 4) {
    if (data[at] < 128) clear++;
    if (isPartial(at) && reach.every((step) => isPartial(at + step))) translucent++;
  }
  return translucent > LEAST_TRANSLUCENT * data.length / 4 ? "Fade" : clear > 0 ? "Cutout" : "Opaque";
}

/** Paths are as they were on the author's machine, and pictures are often moved or converted before an upload. */
function placesOf({ paths }: PictureFile, model: string): { named: string[]; converted: string[] } {
  const { base, name } = win32.parse(paths[0]);
  const folders = ["", "textures/", `${win32.parse(model).name}.fbm/`, "../textures/"];
  return {
    named: [...paths, ...folders.map((folder) => folder + base)],
    converted: folders.flatMap((folder) => ["png", "jpg", "jpeg"].map((type) => `${folder}${name}.${type}`)),
  };
}

type Source = { bytes: Uint8Array } | { make(): Promise<Pixels> };

/** The pictures that materials use, each listed once. Methods give an index, or nothing for a file that is skipped. */
export class Pictures {
  readonly list: AssetImage[] = [];
  readonly #context: LoadContext;
  readonly #indices = new Map<string, Promise<number | undefined>>();
  readonly #files = new Map<string, Promise<Uint8Array | undefined>>();
  readonly #decoded = new Map<string, Promise<Pixels | undefined>>();
  readonly #coverage = new Map<number, Coverage>();
  readonly #embedded = new Map<Uint8Array, number>();

  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** A picture as it is. */
  plain(file: PictureFile, srgb: boolean): Promise<number | undefined> {
    return this.#add(`plain ${srgb}`, [{ file }], srgb, async () => {
      const bytes = await this.#read(file);
      return bytes && { bytes };
    });
  }

  /** Colours with an opacity map as their alpha. That is the map's own alpha if it has one, or else its grey. */
  async masked(color: PictureFile | undefined, opacity: GreyMap): Promise<{ image?: number; coverage: Coverage }> {
    let coverage: Coverage = "Opaque";
    const image = await this.#add("masked", [color && { file: color }, opacity], true, async () => {
      const [colors, mask] = [await this.#decode(color, true), await this.#decode(opacity.file)];
      const alpha = mask && hasAlpha(mask)
        ? { pixels: mask, channel: ALPHA }
        : color && this.#keyOf(color) === this.#keyOf(opacity.file)
        ? undefined
        : await this.#grey(opacity, 0);
      if (!colors && !alpha) return undefined;
      const pixels = this.#pack([...[0, 1, 2].map((channel) => colors && { pixels: colors, channel }), alpha]);
      coverage = coverageOf(pixels);
      return { make: () => Promise.resolve(pixels) };
    });
    return { image, coverage: image === undefined ? coverage : this.#coverage.getOrInsert(image, coverage) };
  }

  /** Roughness in green and metalness in blue. One picture that is given for both is taken to be packed so already. */
  packed(roughness?: GreyMap, metalness?: GreyMap): Promise<number | undefined> {
    if (roughness && metalness && !roughness.inverted && this.#keyOf(roughness.file) === this.#keyOf(metalness.file)) {
      return this.plain(roughness.file, false);
    }
    return this.#add("packed", [roughness, metalness], false, async () => {
      const sources = [undefined, await this.#grey(roughness, 1), await this.#grey(metalness, 2)];
      return sources.some(Boolean) ? { make: () => Promise.resolve(this.#pack(sources)) } : undefined;
    });
  }

  /** A specular colour with glossiness as its alpha. */
  glossy(color?: PictureFile, gloss?: GreyMap): Promise<number | undefined> {
    return this.#add("glossy", [color && { file: color }, gloss], true, async () => {
      const colors = await this.#decode(color, true);
      const rgb = [0, 1, 2].map((channel) => colors && { pixels: colors, channel });
      const sources = [...rgb, await this.#grey(gloss, 0)];
      return sources.some(Boolean) ? { make: () => Promise.resolve(this.#pack(sources)) } : undefined;
    });
  }

  /** A normal map, from a picture that may be one or may hold heights. */
  relief(file: PictureFile): Promise<number | undefined> {
    return this.#add("relief", [{ file }], false, async () => {
      const pixels = await this.#decode(file);
      return pixels &&
        { make: () => Promise.resolve(isNormalMap(pixels) ? pixels : normalsFromHeights({ pixels, channel: 0 })) };
    });
  }

  async has(map: GreyMap | undefined): Promise<boolean> {
    return map !== undefined && await this.#read(map.file) !== undefined;
  }

  /** Two pictures that a model holds may have one name. */
  #keyOf({ paths, bytes }: PictureFile): string {
    return bytes ? String(this.#embedded.getOrInsert(bytes, this.#embedded.size)) : JSON.stringify(paths);
  }

  #add(
    kind: string,
    maps: (GreyMap | undefined)[],
    srgb: boolean,
    find: () => Promise<Source | undefined>,
  ): Promise<number | undefined> {
    const key = JSON.stringify([kind, maps.map((map) => map && [this.#keyOf(map.file), map.inverted])]);
    return this.#indices.getOrInsertComputed(key, async () => {
      const source = await find();
      return source && this.list.push({ name: maps.find(Boolean)!.file.paths[0], srgb, ...source }) - 1;
    });
  }

  #pack(sources: (Channel | undefined)[]): Pixels {
    this.#context.reserve(Math.max(...sources.map((source) => source?.pixels.data.length ?? 0)));
    return pack(sources);
  }

  async #grey(map: GreyMap | undefined, channel: number): Promise<Channel | undefined> {
    const pixels = await this.#decode(map?.file);
    if (!pixels || !map!.inverted) return pixels && { pixels, channel };
    this.#context.reserve(pixels.data.length);
    return { pixels: { ...pixels, data: pixels.data.map((value) => 255 - value) }, channel };
  }

  async #decode(file: PictureFile | undefined, srgb = false): Promise<Pixels | undefined> {
    return file && await this.#decoded.getOrInsertComputed(this.#keyOf(file), async () => {
      const bytes = await this.#read(file);
      return bytes && asBytes(await this.#context.decode(file.paths[0], bytes), srgb);
    });
  }

  async #read(file: PictureFile): Promise<Uint8Array | undefined> {
    return file.bytes ?? await this.#files.getOrInsertComputed(this.#keyOf(file), () => this.#find(file));
  }

  async #find(file: PictureFile): Promise<Uint8Array | undefined> {
    const context = this.#context;
    const { named, converted } = placesOf(file, context.name);
    let first: BacklotError | undefined;
    for (const place of new Set([...named, ...converted])) {
      try {
        const bytes = await context.read(place);
        if (!named.includes(place)) context.warn(`using ${quote(place)} for texture ${quote(named[0])}`);
        return bytes;
      } catch (error) {
        if (!(error instanceof BacklotError) || !["NOT_FOUND", "OUTSIDE_ROOT"].includes(error.code)) throw error;
        first ??= error;
      }
    }
    if (context.options.missingTextures === "skip") {
      return void context.warn(`going on without texture ${quote(named[0])}`);
    }
    throw new BacklotError(first!.code, `texture ${first!.message} \`missingTextures: "skip"\` goes on without it.`);
  }
}
