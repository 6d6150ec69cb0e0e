/** Writes and reads COLMAP's sparse models. */
import { type Dataset, definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";
import { asksFor, imagesFolder } from "../jobs.ts";

/** @internal */
export const COLMAP_OPTIONS = {
  points: {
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

let records: typeof import("./records.ts");

const dataset: Dataset<ColmapJob> = {
  format: "colmap",
  file: "sparse/0/images.bin",
  imply: imagesFolder,
  passes: ["color", "depth"],
  observe: ({ camera, size }) => records.checkCamera(camera, size),
  record: (frame, job) => records.recordOf(frame, job),
  head(frame, { points }) {
    records.checkName(frame);
    return { points };
  },
  async *write(...given) {
    yield* (await import("./write.ts")).writeModel(...given);
  },
};

const colmap: () => Plugin = definePlugin(import.meta, () => ({
  name: "colmap",
  job(jobs) {
    jobs.add({
      options: COLMAP_OPTIONS,
      async prepare(job) {
        if (asksFor(job, "colmap")) records = await import("./records.ts");
      },
      dress({ cameras = [], size }, job) {
        for (const camera of asksFor(job, "colmap") ? cameras : []) records.checkCamera(camera, size);
      },
      datasets: [dataset],
    });
    jobs.cameras(async (path) => /\.json$/i.test(path) ? undefined : (await import("./read.ts")).readModel(path));
  },
}));

export default colmap;
