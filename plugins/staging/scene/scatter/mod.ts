/** Gives each frame of a job a new arrangement of the models that a scene file scatters. */
import { definePlugin, type Plugin } from "../../../../plugin.ts";

const scatter: () => Plugin = definePlugin(import.meta, () => ({
  name: "scatter",
  job: (jobs) =>
    jobs.add({
      async dress(shot, job) {
        const found = shot.scene.walk().filter(({ extras }) => extras?.scatter).toArray();
        if (found.length > 0) await (await import("./dress.ts")).dressScatter(shot, job, found);
      },
    }),
}));

export default scatter;
