/** Reads Autodesk FBX, as text or binary. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const fbx: () => Plugin = definePlugin(import.meta, () => ({
  name: "fbx",
  lazy: true,
  load(assets) {
    assets.format(
      ".fbx",
      async (bytes, context) => (await import("./parse.ts")).parseFbx(bytes, context),
      (start) => /^Kaydara FBX|^\s*FBXHeaderExtension:/m.test(start),
    );
  },
}));

export default fbx;
