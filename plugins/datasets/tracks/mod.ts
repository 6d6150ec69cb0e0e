/** Tracks of surface points through a video, in TAP-Vid's arrays. */
import { type Dataset, definePlugin, type JobValues, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const TRACKS_OPTIONS = {
  trackPoints: {
    group: "Data",
    type: "integer",
    min: 1,
    max: 16384,
    value: "count",
    changes: "files",
    needs: { dataset: "tracks" },
    help: "how many each video has at most (default 256)",
  },
} as const satisfies Options;

export type TracksJob = JobValues<typeof TRACKS_OPTIONS>;

const dataset: Dataset<TracksJob> = {
  format: "tracks",
  file: "tracks.json",
  passes: ["id", "depth"],
  colorFolder: "images",
  load: async () => (await import("./writer.ts")).writer,
};

const tracks: () => Plugin = definePlugin(import.meta, () => ({
  name: "tracks",
  requires: ["surface"],
  job: (jobs) => jobs.add({ options: TRACKS_OPTIONS, datasets: [dataset] }),
}));

export default tracks;
