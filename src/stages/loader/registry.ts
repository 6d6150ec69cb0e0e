import type { AssetParser, ImageDecoder, ImageGenerator, VideoOpener } from "../../plugin/assets.ts";
import { blaming, extensionList, type PluginHooks } from "../../plugin/define.ts";

/** What the plugins can read. A parser or decoder that throws has most likely met bad input. */
export class Registry {
  readonly formats = new Map<string, AssetParser>();
  /** In both of these, the last registered comes first. */
  readonly claims: { matches(bytes: Uint8Array, name: string): boolean; parse: AssetParser }[] = [];
  readonly decoders: ImageDecoder[] = [];
  readonly generators = new Map<string, ImageGenerator>();
  openVideo: VideoOpener | undefined;

  constructor(plugins: PluginHooks[]) {
    for (const plugin of plugins) {
      const { name } = plugin;
      blaming(name, () =>
        plugin.load?.({
          format: (extensions, parse) => {
            for (const extension of extensionList(extensions)) {
              this.formats.set(extension, blaming(name, parse, "INVALID_INPUT"));
            }
          },
          claim: (matches, parse) => {
            this.claims.unshift({ matches: blaming(name, matches), parse: blaming(name, parse, "INVALID_INPUT") });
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
}
