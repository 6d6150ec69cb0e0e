/** Reads a 3D printer's G-code, as text or in Prusa's binary form, and draws what it extrudes. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

/** Slicers begin with their name, and settings or a thumbnail may fill many lines before the first move. */
function looksLikeGcode(start: string): boolean {
  const namesSlicer = /^;.*(FLAVOR:|HEADER_BLOCK_START|START_OF_HEADER|generated (by|with)|sliced by)/im.test(start);
  return start.startsWith("GCDE") || namesSlicer || /^G[01] [XYZEF]-?[\d.]/m.test(start);
}

const gcode: () => Plugin = definePlugin(import.meta, () => ({
  name: "gcode",
  lazy: true,
  load(assets) {
    assets.format(
      [".gcode", ".gco", ".bgcode"],
      async (bytes, context) => (await import("./parse.ts")).parseGcode(bytes, context),
      looksLikeGcode,
    );
  },
}));

export default gcode;
