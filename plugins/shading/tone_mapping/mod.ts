/** The choices for `scene.toneMapping`, besides the core's own `"none"`. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const toneMapping: () => Plugin = definePlugin(import.meta, () => ({
  name: "tone-mapping",
  triggers: { toneMappings: ["neutral", "aces", "agx"] },
  async render(graph) {
    const { CURVES } = await import("./curves.ts");
    for (const [name, glsl] of Object.entries(CURVES)) graph.toneMapping(name, glsl);
  },
  warmUp: (stage) => stage === "render" ? import("./curves.ts") : undefined,
}));

export default toneMapping;
