/** Brings every model to one place and size. */
import { definePlugin, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const NORMALIZE_OPTIONS = {
  normalize: {
    group: "Model",
    type: "boolean",
    help: "stand the model upright, centred on the origin, with a longest side of 1",
  },
} as const satisfies Options;

const normalize: () => Plugin = definePlugin(import.meta, () => ({
  name: "normalize",
  job: (jobs) =>
    jobs.add({
      options: NORMALIZE_OPTIONS,
      phase: "model",
      async dress(shot, job) {
        if (job.normalize) (await import("./fit.ts")).fitToUnitCube(shot, job);
      },
    }),
}));

export default normalize;
