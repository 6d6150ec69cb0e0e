/** Reads Wavefront OBJ, with its MTL materials. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const obj: () => Plugin = definePlugin(import.meta, () => ({
  name: "obj",
  lazy: true,
  load(assets) {
    assets.format(
      ".obj",
      async (bytes, context) => (await import("./parse.ts")).parseObj(bytes, context),
      (start) => !start.includes("\0") && /^[ \t]*v[ \t]+[-+.\d]/m.test(start),
    );
  },
}));

export default obj;
