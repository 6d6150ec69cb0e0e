// Finds the plugin that reads a file, and imports no others on the way than it must ask.
import { basename } from "node:path";
import { matchExtension } from "../../base/extensions.ts";
import type { Manifest, Readable } from "../../data/plugin.ts";
import type { AssetParser, ImageDecoder, ImageGenerator, VideoOpener } from "../../plugin/assets.ts";
import type { PluginHooks } from "../../plugin/define.ts";
import { namesOf, type Readers, readersOf, startOf } from "../../plugin/readers.ts";
import { stagePlugins } from "../plugins.ts";

/** Why a `.json` file that no plugin knows is refused. It was most likely meant as one of these two. */
export const STRAY_JSON = 'it is no model, and no scene, which says "backlot": "scene". ' +
  "Give a job file with --job, or as the field job.";

interface Entry {
  reads: Readable;
  load(): Readers | Promise<Readers>;
}

export class Registry {
  /** Of the models that can be read. */
  readonly extensions: readonly string[];
  readonly generatorNames: readonly string[];
  /** The last plugin first, since it takes precedence. */
  readonly #entries: Entry[];

  private constructor(entries: Entry[]) {
    this.#entries = entries.toReversed();
    this.extensions = [...new Set(entries.flatMap(({ reads }) => reads.extensions))];
    this.generatorNames = entries.flatMap(({ reads }) => reads.generators);
  }

  /** For a loader Worker. */
  static async open(manifests: readonly Manifest[]): Promise<Registry> {
    const plugins = stagePlugins(manifests, readersOf);
    const entries = plugins.map(async ({ reads, load }) => ({ reads: reads ?? namesOf(await load()), load }));
    return new Registry(await Promise.all(entries));
  }

  /** For a thread that has imported the plugins. */
  static of(plugins: readonly PluginHooks[]): Registry {
    return new Registry(plugins.map(readersOf).map((readers) => ({ reads: namesOf(readers), load: () => readers })));
  }

  /** What reads a file that a plugin claims, or whose extension one has. */
  async parserOf(name: string, bytes: Uint8Array): Promise<AssetParser | undefined> {
    const extension = matchExtension(name, this.extensions);
    const covers = (claimed: string[] | true | undefined): boolean =>
      claimed !== undefined && (claimed === true || !extension || matchExtension(name, claimed) !== undefined);
    const claim = await this.#find(
      ({ claims }) => covers(claims),
      ({ claims }) =>
        claims.find(({ matches, extensions }) => covers(extensions ?? true) && matches(bytes, basename(name))),
    );
    if (claim || !extension) return claim?.parse;
    return await this.#find(
      ({ extensions }) => extensions.includes(extension),
      ({ formats }) => formats.get(extension),
    );
  }

  /** The extension that a file would have, going by its content. */
  async recognise(bytes: Uint8Array): Promise<string | undefined> {
    const start = startOf(bytes);
    const sign = await this.#find(
      ({ extensions }) => extensions.length > 0,
      ({ signs }) => signs.find(({ looksLike }) => looksLike(start, bytes)),
    );
    return sign?.extension;
  }

  decoderOf(bytes: Uint8Array): Promise<ImageDecoder | undefined> {
    return this.#find(({ images }) => images, ({ decoders }) => decoders.find(({ matches }) => matches(bytes)));
  }

  generator(name: string): Promise<ImageGenerator | undefined> {
    return this.#find(({ generators }) => generators.includes(name), ({ generators }) => generators.get(name));
  }

  videoOpener(): Promise<VideoOpener | undefined> {
    return this.#find(({ video }) => video, ({ openVideo }) => openVideo);
  }

  /** Loads in turn each plugin that may have something, until one does. */
  async #find<Found>(
    mayHave: (reads: Readable) => boolean,
    look: (readers: Readers) => Found | undefined,
  ): Promise<Found | undefined> {
    for (const { reads, load } of this.#entries) {
      const found = mayHave(reads) ? look(await load()) : undefined;
      if (found) return found;
    }
  }
}
