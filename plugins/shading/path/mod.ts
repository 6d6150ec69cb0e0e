/** A path tracer: `--engine path`. All but its options is imported when a frame first needs it. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { PATH_OPTIONS } from "./options.ts";
import type { Tracer } from "./tracer.ts";

const path: () => Plugin = definePlugin(import.meta, () => ({
  name: "path",
  setup: (host) => host.setting("path"),
  job: (jobs) =>
    jobs.add({
      options: PATH_OPTIONS,
      dress(shot, { engine, samples, noise, denoise, bounces, fStop, focus, shutter }) {
        if (engine !== "path") return;
        shot.scene.settings.path = { samples, noise, denoise, bounces, fStop, focus };
        shot.shutter = shutter;
      },
    }),
  render(graph) {
    let tracer: Tracer | undefined;
    graph.technique("path", {
      needsPanorama: true,
      reads: (view) => [
        "uAlbedoTable",
        ...view.lights.length > 0 ? ["Lights", "uLightCount"] : [],
        // A window shows the rasteriser's picture while anything moves.
        ...view.inputs({ output: "light", filter: () => view.live }),
      ],
      writes: ["light"],
      // The denoiser's reach, and that of judging noise round after round. An open shutter keeps one film of the whole.
      reach: ({ pose }) => pose ? undefined : 48,
      async run(context) {
        tracer ??= new (await import("./tracer.ts")).Tracer(graph.gpu);
        context.write("light", await tracer.draw(context));
      },
    });
  },
}));

export default path;
