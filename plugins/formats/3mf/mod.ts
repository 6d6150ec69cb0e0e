/** Reads 3MF, with its materials and production extensions and what slicers add. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const threeMf: () => Plugin = definePlugin(import.meta, () => ({
  name: "3mf",
  load(assets) {
    assets.format(".3mf", async (bytes, context) => (await import("./parse.ts")).parse3mf(bytes, context));
  },
}));

export default threeMf;
