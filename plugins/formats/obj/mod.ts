/** Reads Wavefront OBJ, with its MTL materials. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const obj: () => Plugin = definePlugin(import.meta, () => ({
  name: "obj",
  load(assets) {
    assets.format(".obj", async (bytes, context) => (await import("./parse.ts")).parseObj(bytes, context));
  },
}));

export default obj;
