import type { Options } from "../../../plugin.ts";

const traced = { group: "Path tracer", needs: { engine: "path" } } as const;

/** @internal */
export const PATH_OPTIONS = {
  samples: {
    ...traced,
    type: "integer",
    min: 1,
    max: 65_536,
    value: "N",
    help: "paths for each pixel (default: as many as its noise calls for)",
  },
  noise: {
    ...traced,
    type: "number",
    min: 0.02,
    value: "factor",
    excludes: ["samples"],
    help: "how much noise is left: 0.5 takes twice the samples (default 1)",
  },
  denoise: {
    ...traced,
    type: "boolean",
    default: true,
    help: "smooth the noise that is left (the default)",
    negation: "leave the noise, and with it all bias",
  },
  bounces: {
    ...traced,
    type: "integer",
    min: 0,
    max: 256,
    value: "N",
    help: "how often light may bounce on its way to what is seen (default 32)",
  },
} as const satisfies Options;
