/** Reads 3DS, the format of 3D Studio. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

/** The main chunk and its length, then the chunk of the version or that of the meshes. */
const looksLike3ds = (_start: string, bytes: Uint8Array): boolean =>
  /^4d4d.{8}(02000a00|3d3d)/.test(bytes.subarray(0, 10).toHex());

const threeDs: () => Plugin = definePlugin(import.meta, () => ({
  name: "3ds",
  lazy: true,
  load(assets) {
    assets.format(
      ".3ds",
      async (bytes, context) => (await import("./parse.ts")).parse3ds(bytes, context),
      looksLike3ds,
    );
  },
}));

export default threeDs;
