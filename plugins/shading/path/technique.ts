import type { Gpu, Technique } from "../../../plugin.ts";
import { NETWORK_REACH } from "./denoise/layers.ts";
import { Tracer } from "./tracer.ts";

export function pathTechnique(gpu: Gpu): Technique {
  const tracer = new Tracer(gpu);
  return {
    reads: (view) => [
      "uAlbedoTable",
      ...view.lights.length > 0 ? ["Lights", "uLightCount"] : [],
      ...view.settings.environmentGround ? ["uEnvironmentGround"] : [],
      // A window shows the rasteriser's picture while anything moves.
      ...view.inputs({ output: "light", filter: () => view.live }),
    ],
    writes: ["light"],
    // The denoiser's reach, and that of judging noise round after round. An open shutter keeps one film of the whole.
    reach: ({ pose }) => pose ? undefined : NETWORK_REACH + 32,
    async run(context) {
      context.write("light", await tracer.draw(context));
    },
  };
}
