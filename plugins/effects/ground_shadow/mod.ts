/** The soft shadow under a product: how much of an even sky the scene hides from each point of the ground. */
import { definePlugin, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const SHADOW_OPTIONS = {
  shadow: {
    group: "Look",
    inScene: "fixed",
    type: "boolean",
    help: "add a soft shadow on the ground, and let the model shadow itself",
  },
} as const satisfies Options;

const groundShadows: () => Plugin = definePlugin(import.meta, () => ({
  name: "ground-shadow",
  requires: ["surface"],
  triggers: { shaders: ["Ground shadow"] },
  job: (jobs) =>
    jobs.add({
      options: SHADOW_OPTIONS,
      phase: "ground",
      async dress(shot, { shadow }) {
        if (shadow && shot.ground !== null) (await import("./ground.ts")).layGround(shot);
      },
    }),
  render: async (graph) => (await import("./pass.ts")).addPasses(graph),
}));

export default groundShadows;
