/** Reads KTX2 textures in the Basis Universal formats, which glTF's KHR_texture_basisu uses. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const SIGNATURE = "ab4b5458203230bb0d0a1a0a";

const ktx2: () => Plugin = definePlugin(import.meta, () => ({
  name: "ktx2",
  lazy: true,
  load(assets) {
    assets.image({
      matches: (bytes) => bytes.subarray(0, 12).toHex() === SIGNATURE,
      decode: async (bytes, context) => (await import("./decode.ts")).decodeKtx2(bytes, context),
    });
  },
}));

export default ktx2;
