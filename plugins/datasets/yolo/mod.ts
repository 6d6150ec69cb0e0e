/** Ultralytics' YOLO layout, for boxes, masks or pose. */
import {
  type Dataset,
  definePlugin,
  type JobValues,
  needPictures,
  type Options,
  type Plugin,
  refuse,
} from "../../../plugin.ts";

const OF_YOLO = { group: "Data", changes: "files", needs: { dataset: "yolo" } } as const;

/** @internal */
export const YOLO_OPTIONS = {
  yoloTask: {
    label: "YOLO's task",
    ...OF_YOLO,
    type: "choice",
    choices: ["detect", "segment", "pose"],
    help: "what its labels hold (default detect, or pose with `keypoints`)",
  },
  yoloSplit: {
    label: "YOLO's validation split",
    ...OF_YOLO,
    type: "integer",
    min: 2,
    value: "count",
    help: "keep one scene in this many for validation (default 10)",
  },
} as const satisfies Options;

export type YoloJob = JobValues<typeof YOLO_OPTIONS>;

const dataset: Dataset<YoloJob> = {
  format: "yolo",
  file: "data.yaml",
  passes: ["id"],
  colorFolder: "images",
  imply(job) {
    needPictures("YOLO", job);
    if (job.yoloTask === "pose" && !job.keypoints) refuse("YOLO's pose task needs `keypoints`");
    return {};
  },
  load: async () => (await import("./writer.ts")).writer,
};

const yolo: () => Plugin = definePlugin(import.meta, () => ({
  name: "yolo",
  requires: ["surface"],
  job: (jobs) => jobs.add({ options: YOLO_OPTIONS, datasets: [dataset] }),
}));

export default yolo;
