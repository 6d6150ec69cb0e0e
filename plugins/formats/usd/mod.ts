/** Reads Universal Scene Description: text, binary and USDZ packages. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const usd: () => Plugin = definePlugin(import.meta, () => ({
  name: "usd",
  load(assets) {
    assets.format(
      [".usdz", ".usdc", ".usda", ".usd"],
      async (bytes, context) => (await import("./parse.ts")).parseUsd(bytes, context),
    );
  },
}));

export default usd;
