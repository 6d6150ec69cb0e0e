/** A glow around whatever is brighter than white. */
import { definePlugin, type Options, type Plugin } from "../../../plugin.ts";
import { type BloomOptions, withDefaults } from "./look.ts";

/** @internal */
export const BLOOM_OPTIONS = {
  bloom: {
    group: "Look",
    inScene: "keyed",
    type: "either",
    of: [{ type: "boolean" }, { type: "number", min: 0 }],
    value: "intensity",
    help: "make bright things glow",
  },
} as const satisfies Options;

/**
 * Adds bloom to every frame of a renderer: `createRenderer({ plugins: [bloom()] })`. One scene can have it by
 * `scene.settings.bloom = { intensity: 0.5 }`, which takes the place of these options.
 */
const bloom: (options?: BloomOptions) => Plugin = definePlugin(import.meta, (options: BloomOptions) => {
  const own = withDefaults(options);
  return {
    name: "bloom",
    triggers: own.intensity > 0 ? undefined : { settings: ["bloom"] },
    setup: (host) => host.setting("bloom"),
    job: (jobs) =>
      jobs.add({
        options: BLOOM_OPTIONS,
        update({ scene }, { bloom }) {
          if (bloom === 0) delete scene.settings.bloom;
          if (bloom) scene.settings.bloom = bloom === true ? {} : { intensity: bloom };
        },
      }),
    render: async (graph) => (await import("./passes.ts")).addPasses(graph, own),
  };
});

export default bloom;
