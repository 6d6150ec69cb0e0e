/** COCO's annotations.json, for detection and instance segmentation. */
import { type Dataset, definePlugin, type JobValues, type Plugin, refuse } from "../../../plugin.ts";

function imply({ output, frameLayout: { views, moments = 1 } }: JobValues): Record<string, unknown> {
  const isNumbered = ["frame", ...Object.keys(views)].some((placeholder) => `${output}`.includes(`{${placeholder}}`));
  if ((moments > 1 && !isNumbered) || /\.(mp4|webm|gif|anim\.webp|sprites\.\w+)$/i.test(`${output}`)) {
    refuse("COCO needs a picture for each frame. Give a folder as the `output`.");
  }
  return {};
}

const dataset: Dataset = {
  format: "coco",
  file: "annotations.json",
  passes: ["id"],
  colorFolder: "images",
  imply,
  load: async () => (await import("./annotations.ts")).writer,
};

const coco: () => Plugin = definePlugin(import.meta, () => ({
  name: "coco",
  requires: ["surface"],
  job: (jobs) => jobs.add({ datasets: [dataset] }),
}));

export default coco;
