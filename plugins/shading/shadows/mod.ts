/** Soft shadow maps for the lights that ask for them. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const shadows: () => Plugin = definePlugin(import.meta, () => ({
  name: "shadows",
  triggers: { shadows: true },
  render: async (graph) => (await import("./passes.ts")).addPasses(graph),
}));

export default shadows;
