/** The choices for `scene.toneMapping`, besides the core's own `"none"`. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import aces from "./aces.glsl" with { type: "text" };
import agx from "./agx.glsl" with { type: "text" };
import neutral from "./neutral.glsl" with { type: "text" };

const toneMapping: () => Plugin = definePlugin(import.meta, () => ({
  name: "tone mapping",
  render(graph) {
    for (const [name, glsl] of Object.entries({ neutral, aces, agx })) graph.toneMapping(name, glsl);
  },
}));

export default toneMapping;
