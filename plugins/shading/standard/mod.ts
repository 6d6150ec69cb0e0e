/** The Standard and Unlit shaders, with the passes that feed Standard its lights, its tables and what glass shows. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { Standard, Unlit } from "./shaders.ts";

const standard: () => Plugin = definePlugin(import.meta, () => ({
  name: "standard",
  setup(host) {
    host.shader(Standard);
    host.shader(Unlit);
  },
  render: async (graph) => (await import("./passes.ts")).addPasses(graph),
  warmUp: (stage) => stage === "render" ? import("./passes.ts") : undefined,
}));

export default standard;
