/** Reads Universal Scene Description: text, binary and USDZ packages. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

/** A package is a zip whose first file is a layer, and is not compressed. */
function looksLikeUsd(start: string, bytes: Uint8Array): boolean {
  const first = start.startsWith("PK") && bytes[8] === 0 ? start.slice(30, 30 + bytes[26] + 256 * bytes[27]) : "";
  return /^(#usda|PXR-USDC)/.test(start) || /\.usd[ac]?$/i.test(first);
}

const usd: () => Plugin = definePlugin(import.meta, () => ({
  name: "usd",
  lazy: true,
  load(assets) {
    assets.format(
      [".usdz", ".usdc", ".usda", ".usd"],
      async (bytes, context) => (await import("./parse.ts")).parseUsd(bytes, context),
      looksLikeUsd,
    );
  },
}));

export default usd;
