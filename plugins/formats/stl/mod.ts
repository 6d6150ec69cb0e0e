/** Reads STL, text and binary. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

/** The binary kind has no signature, but its length follows from its count of triangles. */
function looksLikeStl(start: string, bytes: Uint8Array): boolean {
  if (/^\s*solid\b[^]*\bfacet\b/i.test(start)) return true;
  const count = bytes.length < 84 ? 0 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true);
  return count > 0 && count === Math.floor((bytes.length - 84) / 50);
}

const stl: () => Plugin = definePlugin(import.meta, () => ({
  name: "stl",
  lazy: true,
  load(assets) {
    assets.format(
      ".stl",
      async (bytes, context) => (await import("./parse.ts")).parseStl(bytes, context),
      looksLikeStl,
    );
  },
}));

export default stl;
