/** Writes and reads COLMAP's sparse models. */
import { type Dataset, definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const COLMAP_OPTIONS = {
  points: {
    label: "COLMAP's points",
    group: "Data",
    type: "integer",
    min: 0,
    max: 1_000_000,
    default: 20_000,
    value: "count",
    changes: "files",
    needs: { dataset: "colmap" },
    help: "the most points in a COLMAP model",
  },
} as const satisfies Options;

/** @internal */
export type ColmapJob = JobValues<typeof COLMAP_OPTIONS>;

const dataset: Dataset<ColmapJob> = {
  format: "colmap",
  file: "sparse/0/images.bin",
  colorFolder: "images",
  passes: ["color", "depth"],
  load: async () => (await import("./writer.ts")).writer,
};

const colmap: () => Plugin = definePlugin(import.meta, () => ({
  name: "colmap",
  job(jobs) {
    jobs.add({ options: COLMAP_OPTIONS, datasets: [dataset] });
    jobs.cameras(async (path) => /\.json$/i.test(path) ? undefined : (await import("./read.ts")).readModel(path));
  },
}));

export default colmap;
