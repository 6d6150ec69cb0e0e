/** Reads 3MF, with its materials and production extensions and what slicers add. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

/** A zip ends with the names of its files. */
function looksLike3mf(start: string, bytes: Uint8Array): boolean {
  const end = new TextDecoder().decode(bytes.subarray(-65_536));
  return start.startsWith("PK") && end.includes("_rels/.rels") && /\.model/i.test(end);
}

const threeMf: () => Plugin = definePlugin(import.meta, () => ({
  name: "3mf",
  lazy: true,
  load(assets) {
    assets.format(
      ".3mf",
      async (bytes, context) => (await import("./parse.ts")).parse3mf(bytes, context),
      looksLike3mf,
    );
  },
}));

export default threeMf;
