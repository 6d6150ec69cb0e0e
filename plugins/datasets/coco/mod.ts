/** COCO's annotations.json, for detection and instance segmentation. */
import { BacklotError, type Dataset, definePlugin, type JobValues, type Plugin } from "../../../plugin.ts";
import type { Observed } from "../labels/observe.ts";
import { asksFor, imagesFolder, whitenBackground } from "../jobs.ts";

let annotations: typeof import("./annotations.ts");

function imply(job: JobValues, laidOut: boolean): Record<string, unknown> {
  const { output, frames = 1, turntable } = job;
  const isRun = !/\{(frame|view)\}/.test(`${output}`) && (frames as number > 1 || turntable);
  if (isRun || /\.(mp4|webm|gif|anim\.webp|sprites\.\w+)$/i.test(`${output}`)) {
    throw new BacklotError("INVALID_ARGUMENT", "COCO needs a picture for each frame. Give a folder as the `output`.");
  }
  return imagesFolder(job, laidOut);
}

const dataset: Dataset<JobValues, Observed> = {
  format: "coco",
  file: "annotations.json",
  passes: ["id"],
  imply,
  observe: (frame, _, draw) => annotations.observe(frame, draw),
  head: (frame) => annotations.head(frame),
  record: (frame) => annotations.record(frame),
  async *write(records, head) {
    yield* (await import("./annotations.ts")).write(records, head);
  },
};

const coco: () => Plugin = definePlugin(import.meta, () => ({
  name: "coco",
  job: (jobs) =>
    jobs.add({
      async prepare(job) {
        if (asksFor(job, "coco")) annotations = await import("./annotations.ts");
      },
      dress(shot, job) {
        // Another format may need the alpha.
        if (`${job.dataset}` === "coco") whitenBackground(shot, job);
      },
      datasets: [dataset],
    }),
}));

export default coco;
