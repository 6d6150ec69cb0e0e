/** Reads robots in URDF, with the meshes of their packages. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

/** Whether the first element, after any declaration and comments, is `<robot>`. */
function looksLikeUrdf(start: string): boolean {
  if (!/^\s*</.test(start)) return false;
  const withoutComments = start.replace(/<!--[^]*?(-->|$)/g, "");
  return withoutComments.match(/<([\w:]+)/)?.[1] === "robot";
}

const urdf: () => Plugin = definePlugin(import.meta, () => ({
  name: "urdf",
  lazy: true,
  load(assets) {
    assets.format(
      ".urdf",
      async (bytes, context) => (await import("./parse.ts")).parseUrdf(bytes, context),
      looksLikeUrdf,
    );
    assets.format(".xacro", async (_bytes, { name }) => (await import("./xacro.ts")).refuseXacro(name));
  },
}));

export default urdf;
