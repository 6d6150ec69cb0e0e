/** The JSON file of cameras, ids and boxes that goes beside training data. */
import { type Dataset, definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const FRAMES_OPTIONS = {
  metadata: {
    group: "Data",
    type: "boolean",
    changes: "files",
    negation: "write no such file",
    help: "write cameras, ids and boxes as JSON (default with data passes, views or cameras)",
  },
} as const satisfies Options;

export type FramesJob = JobValues<typeof FRAMES_OPTIONS>;

const dataset: Dataset<FramesJob> = {
  file: "frames.json",
  passes: ["id"],
  when: ({ metadata, frameLayout, pass, dataset, keypoints }) =>
    metadata ??
      ((dataset ?? keypoints) !== undefined || frameLayout.cameras === "several" ||
        pass.some((name) => name !== "color" && name !== "light")),
  load: async () => (await import("./writer.ts")).writer,
};

const frames: () => Plugin = definePlugin(import.meta, () => ({
  name: "frames",
  requires: ["surface"],
  job: (jobs) => jobs.add({ options: FRAMES_OPTIONS, datasets: [dataset] }),
}));

export default frames;
