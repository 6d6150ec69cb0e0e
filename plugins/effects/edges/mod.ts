/** Ink on creases and outlines, as in a technical drawing. */
import { definePlugin, type Options, type Plugin } from "../../../plugin.ts";

const WIDEST = 16;

/** @internal */
export const EDGES_OPTIONS = {
  edges: {
    group: "Look",
    inScene: "keyed",
    type: "either",
    of: [{ type: "boolean" }, { type: "number", min: 0, max: WIDEST }],
    value: "pixels",
    help: "ink creases and outlines",
  },
} as const satisfies Options;

const edges: () => Plugin = definePlugin(import.meta, () => ({
  name: "edges",
  triggers: { settings: ["edges"] },
  setup: (host) => host.setting("edges"),
  job: (jobs) =>
    jobs.add({
      options: EDGES_OPTIONS,
      update({ scene }, { edges }) {
        if (edges === 0) delete scene.settings.edges;
        if (edges) scene.settings.edges = edges;
      },
    }),
  render: async (graph) => (await import("./passes.ts")).addPasses(graph, WIDEST),
}));

export default edges;
