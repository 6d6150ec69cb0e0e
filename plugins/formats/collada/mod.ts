/** Reads Collada, alone or zipped with its textures. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const collada: () => Plugin = definePlugin(import.meta, () => ({
  name: "collada",
  lazy: true,
  load(assets) {
    assets.format(
      ".dae",
      async (bytes, context) => (await import("./parse.ts")).parseCollada(bytes, context),
      (start) => /^\s*<[^]*COLLADA/.test(start),
    );
    assets.format(".zae", async (bytes, context) => (await import("./archive.ts")).parseZae(bytes, context));
  },
}));

export default collada;
