/** COCO's annotations.json, for detection and instance segmentation. */
import {
  type Dataset,
  definePlugin,
  type JobValues,
  needPictures,
  type Options,
  type Plugin,
} from "../../../plugin.ts";

/** @internal */
export const COCO_OPTIONS = {
  cocoMasks: {
    label: "COCO's masks",
    group: "Data",
    type: "choice",
    choices: ["rle", "polygons"],
    changes: "files",
    needs: { dataset: "coco" },
    help: "the form of its masks (default rle)",
  },
} as const satisfies Options;

export type CocoJob = JobValues<typeof COCO_OPTIONS>;

const dataset: Dataset<CocoJob> = {
  format: "coco",
  file: "annotations.json",
  passes: ["id"],
  colorFolder: "images",
  imply(job) {
    needPictures("COCO", job);
    return {};
  },
  load: async () => (await import("./annotations.ts")).writer,
};

const coco: () => Plugin = definePlugin(import.meta, () => ({
  name: "coco",
  requires: ["surface"],
  job: (jobs) => jobs.add({ options: COCO_OPTIONS, datasets: [dataset] }),
}));

export default coco;
