/** Reads STEP and IGES, whose surfaces an optional library cuts into triangles. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const cad: () => Plugin = definePlugin(import.meta, () => ({
  name: "cad",
  lazy: true,
  setup: (host) =>
    host.requirement({
      name: "STEP and IGES",
      check: async () => (await import("./occt.ts")).describeLibrary(),
    }),
  load(assets) {
    assets.format(
      [".step", ".stp", ".stpz"],
      async (bytes, context) => (await import("./step.ts")).parseStep(bytes, context),
      (start) => /^\s*ISO-10303-21/.test(start),
    );
    assets.format(
      [".iges", ".igs"],
      async (bytes, context) => (await import("./iges.ts")).parseIges(bytes, context),
      (start) => /^.{72}[SG][ 0]{6}1/.test(start),
    );
  },
}));

export default cad;
