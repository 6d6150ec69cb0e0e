/** Reads glTF 2.0. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const gltf: () => Plugin = definePlugin(import.meta, () => ({
  name: "gltf",
  lazy: true,
  load(assets) {
    assets.format(
      [".glb", ".gltf"],
      async (bytes, context) => (await import("./parse.ts")).parseGltf(bytes, context),
      (start) => /^(glTF|\s*\{[^]*"(asset|accessors|bufferViews)"\s*:)/.test(start),
    );
  },
  warmUp: (stage) => stage === "loader" ? import("./parse.ts") : undefined,
}));

export default gltf;
