/** Exploded views and sections. Both change the model itself, so every engine and pass shows them. */
import { definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";

const group = "Technical";
/** @internal */
export const SECTION_SIDES = ["x", "y", "z", "front", "back", "left", "right", "top", "bottom"] as const;

/** @internal */
export const TECHNICAL_OPTIONS = {
  explode: {
    group,
    type: "number",
    min: 0,
    max: 100,
    inScene: "keyed",
    value: "factor",
    help: "move the parts apart; at 1 each is just clear of the others",
  },
  section: {
    group,
    type: "either",
    of: [{ type: "choice", choices: SECTION_SIDES }, { type: "tuple", of: { type: "number" }, length: 3 }],
    inScene: "fixed",
    value: "side|X,Y,Z",
    help: "cut away a side, such as front, x or a direction, and cap what is solid",
  },
  sectionAt: {
    group,
    type: "number",
    min: 0,
    max: 1,
    inScene: "keyed",
    needs: { section: true },
    value: "0-1",
    help: "how much is cut away (default 0.5)",
  },
  sectionColor: {
    group,
    type: "text",
    inScene: "fixed",
    needs: { section: true },
    value: "color",
    help: "of the cut faces (default: each part's own)",
  },
} as const satisfies Options;

export type TechnicalJob = JobValues<typeof TECHNICAL_OPTIONS>;

const technical: () => Plugin = definePlugin(import.meta, () => ({
  name: "technical",
  job: (jobs) =>
    jobs.add({
      options: TECHNICAL_OPTIONS,
      async dress(shot, job) {
        if (job.explode !== undefined || job.section) (await import("./dress.ts")).takeApart(shot, job);
      },
    }),
}));

export default technical;
