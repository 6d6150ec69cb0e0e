/** Reads BMP, TGA and Photoshop images, which models come with and sharp does not know. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

/** "BM", and the size of one of the known headers. */
const BMP = /^424d.{24}(0c|28|34|38|6c|7c)000000/;
/** TGA has no signature. These are its valid palette flags, image types and pixel sizes. */
const TGA = /^..(010[19].{26}(08|10)|0[01]0[2a].{26}(0f|10|18|20)|0[01]0[3b].{26}(08|10))[0-3].$/;
/** "8BPS", and the version of a PSD or of a PSB. */
const PSD = /^38425053000[12]/;

const header = (bytes: Uint8Array): string => bytes.subarray(0, 18).toHex();

const bitmaps: () => Plugin = definePlugin(import.meta, () => ({
  name: "bitmaps",
  lazy: true,
  load(assets) {
    assets.image({
      matches: (bytes) => BMP.test(header(bytes)),
      decode: async (bytes, context) => (await import("./bmp.ts")).decodeBmp(bytes, context),
    });
    assets.image({
      matches: (bytes) => TGA.test(header(bytes)),
      decode: async (bytes, context) => (await import("./tga.ts")).decodeTga(bytes, context),
    });
    assets.image({
      matches: (bytes) => PSD.test(header(bytes)),
      decode: async (bytes, context) => (await import("./psd.ts")).decodePsd(bytes, context),
    });
  },
}));

export default bitmaps;
