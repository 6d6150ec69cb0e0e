/** Reads DDS textures, uncompressed or in BC1 to BC7. */
import { definePlugin, type Plugin } from "../../../../plugin.ts";

/** "DDS ". */
const SIGNATURE = "44445320";

const dds: () => Plugin = definePlugin(import.meta, () => ({
  name: "dds",
  lazy: true,
  load(assets) {
    assets.image({
      matches: (bytes) => bytes.subarray(0, 4).toHex() === SIGNATURE,
      decode: async (bytes, context) => (await import("./decode.ts")).decodeDds(bytes, context),
    });
  },
}));

export default dds;
