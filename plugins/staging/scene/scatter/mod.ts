/** Gives each frame of a job a new arrangement of the models that a scene file scatters. */
import { definePlugin, type Plugin } from "../../../../plugin.ts";
import { FLOOR_PATTERNS } from "./plan.ts";

const scatter: () => Plugin = definePlugin(import.meta, () => ({
  name: "scatter",
  lazy: true,
  load(assets) {
    for (const name of FLOOR_PATTERNS) {
      assets.generator(name, { version: 1, generate: async () => (await import("./patterns.ts")).paintPattern(name) });
    }
  },
  job: (jobs) =>
    jobs.add({
      async dress(shot, job) {
        const found = shot.scene.walk().filter(({ extras }) => extras?.scatter).toArray();
        if (found.length > 0) await (await import("./dress.ts")).dressScatter(shot, job, found);
      },
    }),
}));

export default scatter;
