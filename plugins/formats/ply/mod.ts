/** Reads PLY meshes and point clouds, text and binary. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const ply: () => Plugin = definePlugin(import.meta, () => ({
  name: "ply",
  lazy: true,
  load(assets) {
    assets.format(
      ".ply",
      async (bytes, context) => (await import("./parse.ts")).parsePly(bytes, context),
      (start) => /^\s*ply\s/i.test(start),
    );
  },
}));

export default ply;
