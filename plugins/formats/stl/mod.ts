/** Reads STL, text and binary. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const stl: () => Plugin = definePlugin(import.meta, () => ({
  name: "stl",
  load(assets) {
    assets.format(".stl", async (bytes, context) => (await import("./parse.ts")).parseStl(bytes, context));
  },
}));

export default stl;
