import { type AssetImage, checkLimit, type LoadContext, type Pixels } from "../../../plugin.ts";
import { readTexture } from "./libraries.ts";
import type { TextureMap } from "./mtl.ts";
import {
  ALPHA,
  asBytes,
  type Channel,
  hasAlpha,
  isNormalMap,
  mayHaveAlpha,
  normalsFromHeights,
  pack,
  pngPixels,
} from "./pictures.ts";

const CHANNELS = new Map([["r", 0], ["g", 1], ["b", 2], ["m", ALPHA]]);

const channelOf = (map?: TextureMap): number | undefined => CHANNELS.get(map?.options.get("imfchan")?.[0] ?? "");

/** The pictures that materials use, each listed once. Methods give an index, or nothing for a file that is skipped. */
export class Images {
  readonly list: AssetImage[] = [];
  readonly #context: LoadContext;
  readonly #indices = new Map<string, number | undefined>();
  readonly #files = new Map<string, Promise<Uint8Array | undefined>>();
  readonly #decoded = new Map<string, Pixels | undefined>();

  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** A picture as it is. */
  file(map: TextureMap, srgb: boolean): Promise<number | undefined> {
    return this.#add(srgb ? "color" : "data", [map], srgb, async () => {
      const [bytes, pixels] = [await this.#read(map), srgb && this.#decoded.get(map.uri)];
      // Decoding has counted these pixels already.
      return pixels ? { make: () => Promise.resolve(pixels) } : bytes && { bytes };
    });
  }

  /** Refuses colour maps that are too large together, before any is decoded to see its alpha. */
  async checkSizes(maps: TextureMap[]): Promise<void> {
    let total = 0;
    for (const map of new Map(maps.map((map) => [map.uri, map])).values()) {
      const bytes = await this.#read(map);
      if (bytes) checkLimit(this.#context.limits, "textureBytes", total += 4 * pngPixels(bytes));
    }
  }

  /** A colour map's pixels, if its file can hold alpha. */
  async withAlpha(map: TextureMap): Promise<Pixels | undefined> {
    const bytes = await this.#read(map);
    return bytes && mayHaveAlpha(bytes) ? await this.#decode(map, true) : undefined;
  }

  /** A colour map without its alpha. */
  opaque(map: TextureMap): Promise<number | undefined> {
    return this.#add("opaque", [map], true, async () => {
      const pixels = await this.#decode(map, true);
      return pixels && { pixels: pack([0, 1, 2].map((channel) => ({ pixels, channel }))) };
    });
  }

  /** A colour map with an opacity map as its alpha. That is the opacity map's own alpha if it has one, or its grey. */
  masked(color: TextureMap | undefined, opacity: TextureMap): Promise<number | undefined> {
    return this.#add("masked", [color, opacity], true, async () => {
      const [colors, mask] = [await this.#decode(color, true), await this.#decode(opacity)];
      if (!mask || color?.uri === opacity.uri) return colors && { pixels: colors };
      const rgb = [0, 1, 2].map((channel) => colors && { pixels: colors, channel });
      return { pixels: pack([...rgb, { pixels: mask, channel: hasAlpha(mask) ? ALPHA : channelOf(opacity) ?? 0 }]) };
    });
  }

  /** Roughness in green and metalness in blue. One picture that is given for both is taken to be packed so already. */
  packed(roughness?: TextureMap, metalness?: TextureMap): Promise<number | undefined> {
    return this.#add("packed", [roughness, metalness], false, async () => {
      const sources = [undefined, await this.#channel(roughness, 1), await this.#channel(metalness, 2)];
      return sources.some(Boolean) ? { pixels: pack(sources) } : undefined;
    });
  }

  /** A normal map. `bump` means heights, but many exporters name normal maps by it. */
  bump(map: TextureMap): Promise<number | undefined> {
    return this.#add("bump", [map], false, async () => {
      const source = await this.#channel(map, 0);
      return source && { pixels: isNormalMap(source.pixels) ? source.pixels : normalsFromHeights(source) };
    });
  }

  /** Whether a map that has been asked for was there. */
  wasDecoded(map: TextureMap | undefined): boolean {
    return map !== undefined && this.#decoded.get(map.uri) !== undefined;
  }

  async #add(
    kind: string,
    maps: (TextureMap | undefined)[],
    srgb: boolean,
    make: () => Promise<{ bytes: Uint8Array } | { pixels: Pixels } | { make(): Promise<Pixels> } | undefined>,
  ): Promise<number | undefined> {
    const key = JSON.stringify([kind, maps.map((map) => [map?.uri, channelOf(map)])]);
    if (!this.#indices.has(key)) {
      const source = await make();
      if (source && "pixels" in source) this.#context.reserve(source.pixels.data.byteLength);
      const name = maps.find(Boolean)!.uri;
      this.#indices.set(key, source && this.list.push({ name, srgb, ...source }) - 1);
    }
    return this.#indices.get(key);
  }

  #read(map: TextureMap): Promise<Uint8Array | undefined> {
    return this.#files.getOrInsertComputed(map.uri, () => readTexture(map, this.#context));
  }

  async #decode(map: TextureMap | undefined, srgb = false): Promise<Pixels | undefined> {
    if (map && !this.#decoded.has(map.uri)) {
      const bytes = await this.#read(map);
      this.#decoded.set(map.uri, bytes && asBytes(await this.#context.decode(map.uri, bytes), srgb));
    }
    return map && this.#decoded.get(map.uri);
  }

  async #channel(map: TextureMap | undefined, usual: number): Promise<Channel | undefined> {
    const pixels = await this.#decode(map);
    return pixels && { pixels, channel: channelOf(map) ?? usual };
  }
}
