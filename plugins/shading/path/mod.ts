/** A path tracer: `--engine path`. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { PATH_OPTIONS } from "./options.ts";

const path: () => Plugin = definePlugin(import.meta, () => ({
  name: "path",
  requires: ["standard", "environment"],
  triggers: { techniques: ["path"] },
  setup: (host) => host.setting("path"),
  job: (jobs) =>
    jobs.add({
      options: PATH_OPTIONS,
      update(shot, job) {
        const { engine, samples, noise, denoise, bounces } = job;
        if (engine !== "path") return;
        const { fStop, focus: given } = job as { fStop?: number; focus?: number | string };
        const focus = fStop && shot.focus(given);
        shot.scene.settings.path = { samples, noise, denoise, bounces, fStop, focus };
      },
    }),
  render: async (graph) => graph.technique("path", (await import("./technique.ts")).pathTechnique(graph.gpu)),
}));

export default path;
