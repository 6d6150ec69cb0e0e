/** Draws each view's camera, light and background at random, for training sets. */
import { relative } from "node:path";
import { BacklotError, definePlugin, type Options, type Plugin } from "../../../plugin.ts";

const RANGE = { group: "Data", type: "tuple", length: 2, value: "min,max", needs: { views: true } } as const;
const LENGTH = { type: "number", above: 0 } as const;

/** @internal */
export const VIEWS_OPTIONS = {
  elevationRange: {
    ...RANGE,
    of: { type: "number", min: -90, max: 90 },
    excludes: ["elevation"],
    help: "degrees above the horizon that views lie between (default -90,90)",
  },
  azimuthRange: {
    ...RANGE,
    of: { type: "number" },
    help: "degrees from +Z towards +X that views lie between (default 0,360)",
  },
  fovRange: {
    ...RANGE,
    of: { type: "number", above: 0, max: 170 },
    excludes: ["fov"],
    help: "degrees that each view's vertical field lies between",
  },
  radius: {
    group: "Data",
    type: "either",
    of: [{ type: "tuple", of: LENGTH, length: 2, square: true }, LENGTH],
    value: "distance|min,max",
    needs: { views: true },
    excludes: ["margin", "frameBox", "sameScale"],
    help: "from each view to the model's middle (default: where the model just stays whole)",
  },
  randomLight: {
    group: "Data",
    type: "either",
    of: [{ type: "boolean" }, { type: "path", holds: [".hdr", ".exr", ".jpg", ".jpeg", ".png", ".webp"] }],
    value: "folder",
    help: "light each view by a random studio and sun, or by one of a folder's panoramas",
  },
  randomBackground: {
    group: "Data",
    type: "either",
    of: [
      { type: "choice", choices: ["color", "env"] },
      { type: "path", holds: [".jpg", ".jpeg", ".png", ".webp", ".avif"] },
    ],
    value: "color|env|folder",
    excludes: ["background"],
    help: "put a random colour, the panorama or one of a folder's pictures behind each view",
  },
  randomPer: {
    group: "Data",
    type: "choice",
    choices: ["view", "model"],
    default: "view",
    needs: { randomLight: true, randomBackground: true },
    help: "what keeps one random light and background",
  },
} as const satisfies Options;

const RANGES = ["elevationRange", "azimuthRange", "fovRange", "radius"] as const;

function refuse(message: string): never {
  throw new BacklotError("INVALID_ARGUMENT", message);
}

const views: () => Plugin = definePlugin(import.meta, () => ({
  name: "views",
  job: (jobs) =>
    jobs.add({
      options: VIEWS_OPTIONS,
      check(job) {
        for (const name of RANGES) {
          const [least, most] = [job[name]].flat();
          if (least! > most!) refuse(`\`${name}\` takes the smaller number first`);
        }
        for (const name of ["randomLight", "randomBackground"] as const) {
          const folder = job[name], isFolder = typeof folder === "string" && folder !== "color" && folder !== "env";
          if (isFolder && job.output !== "-" && relative(folder, job.output as string).split("/")[0] !== "..") {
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
      async dress(shot, job, surroundings) {
        if (job.views && RANGES.some((name) => job[name])) {
          shot.camera = (await import("./ranges.ts")).viewsFromRanges(shot, job);
        }
        surroundings?.dress(shot);
      },
    }),
}));

export default views;
