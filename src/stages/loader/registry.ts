import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { constants, gunzipSync } from "node:zlib";
import type { AssetParser, Assets, ImageDecoder, ImageGenerator, VideoOpener } from "../../plugin/assets.ts";
import { blaming, extensionList, matchExtension, type PluginHooks } from "../../plugin/define.ts";

const [START_BYTES, PACKED_START_BYTES] = [65_536, 4096];

function unpackedStart(bytes: Uint8Array): Uint8Array {
  try {
    return gunzipSync(bytes.subarray(0, PACKED_START_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return bytes;
  }
}

function startOf(bytes: Uint8Array): string {
  const start = Buffer.from(unpackedStart(bytes).subarray(0, START_BYTES)).toString("latin1");
  const isWide = /^(\xff\xfe|\xfe\xff)/.test(start);
  return isWide ? start.slice(2).replaceAll("\0", "") : start.replace(/^\xef\xbb\xbf/, "");
}

/** Why a `.json` file that no plugin knows is refused. It was most likely meant as one of these two. */
export const STRAY_JSON = 'it is no model, and no scene, which says "backlot": "scene". ' +
  "Give a job file with --job, or as the field job.";

/** What the plugins can read. A parser or decoder that throws has most likely met bad input. */
export class Registry {
  readonly formats = new Map<string, AssetParser>();
  /** In all of these, the last registered comes first. */
  readonly #signs: { extension: string; looksLike(start: string, bytes: Uint8Array): boolean }[] = [];
  readonly #claims: { matches: Parameters<Assets["claim"]>[0]; parse: AssetParser }[] = [];
  readonly decoders: ImageDecoder[] = [];
  readonly generators = new Map<string, ImageGenerator>();
  openVideo: VideoOpener | undefined;

  constructor(plugins: PluginHooks[]) {
    for (const plugin of plugins) {
      const { name } = plugin;
      blaming(name, () =>
        plugin.load?.({
          format: (extensions, parse, looksLike) => {
            if (looksLike) {
              this.#signs.unshift({ extension: extensionList(extensions)[0], looksLike: blaming(name, looksLike) });
            }
            for (const extension of extensionList(extensions)) {
              this.formats.set(extension, blaming(name, parse, "INVALID_INPUT"));
            }
          },
          claim: (matches, parse) => {
            this.#claims.unshift({ matches: blaming(name, matches), parse: blaming(name, parse, "INVALID_INPUT") });
          },
          image: (decoder) => {
            const decode = blaming(name, decoder.decode.bind(decoder), "INVALID_INPUT");
            const strips = decoder.strips && blaming(name, decoder.strips.bind(decoder), "INVALID_INPUT");
            this.decoders.unshift({ matches: blaming(name, decoder.matches.bind(decoder)), decode, strips });
          },
          video: (open) => void (this.openVideo = blaming(name, open, "INVALID_INPUT")),
          generator: (key, generator) => {
            this.generators.set(key, { ...generator, generate: blaming(name, generator.generate.bind(generator)) });
          },
        }))();
    }
  }

  /** What reads a file that a plugin claims, or whose extension one has. */
  parserOf(name: string, bytes: Uint8Array): AssetParser | undefined {
    const usual = this.formats.get(matchExtension(name, this.formats.keys()) ?? "");
    return this.#claims.find(({ matches }) => matches(bytes, basename(name), usual !== undefined))?.parse ?? usual;
  }

  /** The extension that a file would have, going by its content. */
  recognise(bytes: Uint8Array): string | undefined {
    const start = startOf(bytes);
    return this.#signs.find(({ looksLike }) => looksLike(start, bytes))?.extension;
  }
}
