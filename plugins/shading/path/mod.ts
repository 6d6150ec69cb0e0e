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
      dress({ scene }, { engine, samples, noise, denoise, bounces, fStop, focus }) {
        if (engine === "path") scene.settings.path = { samples, noise, denoise, bounces, fStop, focus };
      },
    }),
  render(graph) {
    let tracer: Tracer | undefined;
    graph.technique("path", {
      needsPanorama: true,
      reads: (view) => [
        "uAlbedoTable",
        ...view.lights.length > 0 ? ["Lights", "uLightCount"] : [],
        ...view.inputs({ output: "light", filter: () => false }),
      ],
      writes: ["light"],
      async run(context) {
        tracer ??= new (await import("./tracer.ts")).Tracer(graph.gpu);
        context.write("light", await tracer.draw(context));
      },
    });
  },
}));

export default path;
