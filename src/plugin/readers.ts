// Runs a plugin's `load` hook. A parser or a decoder that throws has most likely met bad input.
import { Buffer } from "node:buffer";
import { constants, gunzipSync } from "node:zlib";
import { extensionList } from "../base/extensions.ts";
import type { Readable } from "../data/plugin.ts";
import type { AssetParser, ImageDecoder, ImageGenerator, VideoOpener } from "./assets.ts";
import { blaming } from "./blame.ts";
import type { PluginHooks } from "./define.ts";

const START_BYTES = 65_536;
const PACKED_START_BYTES = 4096;

/** What one plugin can read. In each list, the last that it registered comes first. */
export interface Readers {
  formats: Map<string, AssetParser>;
  signs: { extension: string; looksLike(start: string, bytes: Uint8Array): boolean }[];
  claims: { matches(bytes: Uint8Array, name: string): boolean; parse: AssetParser; extensions?: string[] }[];
  decoders: ImageDecoder[];
  generators: Map<string, ImageGenerator>;
  openVideo?: VideoOpener;
}

export function readersOf(plugin: PluginHooks): Readers {
  const { name } = plugin;
  const readers: Readers = { formats: new Map(), signs: [], claims: [], decoders: [], generators: new Map() };
  blaming(name, () =>
    plugin.load?.({
      format(given, parse, looksLike) {
        const extensions = extensionList(given);
        for (const extension of extensions) readers.formats.set(extension, blaming(name, parse, "INVALID_INPUT"));
        if (looksLike) readers.signs.unshift({ extension: extensions[0], looksLike: blaming(name, looksLike) });
      },
      claim(matches, parse, extensions) {
        readers.claims.unshift({
          matches: blaming(name, matches),
          parse: blaming(name, parse, "INVALID_INPUT"),
          extensions: extensions === undefined ? undefined : extensionList(extensions),
        });
      },
      image(decoder) {
        readers.decoders.unshift({
          matches: blaming(name, decoder.matches.bind(decoder)),
          decode: blaming(name, decoder.decode.bind(decoder), "INVALID_INPUT"),
          strips: decoder.strips && blaming(name, decoder.strips.bind(decoder), "INVALID_INPUT"),
          givesBuffers: decoder.givesBuffers,
        });
      },
      video(open) {
        readers.openVideo = blaming(name, open, "INVALID_INPUT");
      },
      generator(key, generator) {
        readers.generators.set(key, { ...generator, generate: blaming(name, generator.generate.bind(generator)) });
      },
    }))();
  return readers;
}

export function namesOf({ formats, claims, decoders, generators, openVideo }: Readers): Readable {
  const claimsAny = claims.some(({ extensions }) => extensions === undefined);
  return {
    extensions: [...formats.keys()],
    claims: claims.length === 0 ? undefined : claimsAny || claims.flatMap(({ extensions }) => extensions!),
    generators: [...generators.keys()],
    images: decoders.length > 0,
    video: openVideo !== undefined,
  };
}

function unpackedStart(bytes: Uint8Array): Uint8Array {
  try {
    return gunzipSync(bytes.subarray(0, PACKED_START_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return bytes;
  }
}

/** How a file begins, as `looksLike` takes it. */
export function startOf(bytes: Uint8Array): string {
  const start = Buffer.from(unpackedStart(bytes).subarray(0, START_BYTES)).toString("latin1");
  const isWide = /^(\xff\xfe|\xfe\xff)/.test(start);
  return isWide ? start.slice(2).replaceAll("\0", "") : start.replace(/^\xef\xbb\xbf/, "");
}
