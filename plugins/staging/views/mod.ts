/** Draws each view's camera, light and background at random, for training sets. */
import { definePlugin, isWithin, type Plugin, refuse } from "../../../plugin.ts";
import { VIEWS_OPTIONS } from "./options.ts";

const RANGES = ["elevationRange", "azimuthRange", "fovRange", "radius"] as const;

const views: () => Plugin = definePlugin(import.meta, () => ({
  name: "views",
  job: (jobs) =>
    jobs.add({
      options: VIEWS_OPTIONS,
      phase: "finish",
      check(job) {
        for (const name of RANGES) {
          const [least, most] = [job[name]].flat();
          if (least! > most!) refuse(`\`${name}\` takes the smaller number first`);
        }
        for (const name of ["randomLight", "randomBackground"] as const) {
          const folder = job[name];
          const isFolder = typeof folder === "string" && folder !== "color" && folder !== "env";
          if (isFolder && job.output !== "-" && isWithin(folder, job.output as string)) {
            refuse(`the output lies in the folder of \`${name}\`, which would then draw from its own pictures`);
          }
        }
        if (job.env === "none" && (job.randomLight || job.randomBackground === "env")) {
          refuse(
            `\`${job.randomLight ? "randomLight" : "randomBackground"}\` needs an environment, and \`env\` is none`,
          );
        }
        if (job.env && typeof job.randomLight === "string") {
          refuse("a folder for `randomLight` cannot be used with `env`");
        }
      },
      async prepare(job, { use }) {
        if (!job.randomLight && !job.randomBackground) return undefined;
        return use(new (await import("./surroundings.ts")).Surroundings(job));
      },
      dress: (shot, _, surroundings) => surroundings?.dress(shot),
      rig: {
        layout: (job, earlier) => job.views && RANGES.some((name) => job[name]) ? earlier : undefined,
        place: async (context, job) => (await import("./ranges.ts")).rangesPath(context, job),
      },
    }),
}));

export default views;
