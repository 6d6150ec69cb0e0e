/** Writes and reads transforms.json, as nerfstudio, instant-ngp and the original NeRF have it. */
import { type Dataset, definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const NERF_OPTIONS = {
  nerfUp: {
    label: "NeRF's up axis",
    group: "Data",
    type: "choice",
    choices: ["y", "z"],
    default: "y",
    needs: { dataset: "nerf", cameras: true },
    help: "which axis is up in a transforms.json that is read or written; Blender's is z",
  },
  nerfSplit: {
    label: "NeRF's test split",
    group: "Data",
    type: "integer",
    min: 2,
    value: "N",
    changes: "files",
    needs: { dataset: "nerf" },
    help: "also write the original NeRF's train, val and test files, holding out every Nth view",
  },
} as const satisfies Options;

/** @internal */
export type NerfJob = JobValues<typeof NERF_OPTIONS>;

const dataset: Dataset<NerfJob> = {
  format: "nerf",
  file: "transforms.json",
  colorFolder: "images",
  load: async () => (await import("./writer.ts")).writer,
};

const nerf: () => Plugin = definePlugin(import.meta, () => ({
  name: "nerf",
  job(jobs) {
    jobs.add({ options: NERF_OPTIONS, datasets: [dataset] });
    jobs.cameras(async (path, job) => (await import("./read.ts")).readTransforms(path, job as NerfJob));
  },
}));

export default nerf;
