/** Writes MP4, WebM and GIF, through the system's ffmpeg. */
import { definePlugin, type Plugin, type VideoJoiner } from "../../../plugin.ts";
import { gif, mp4, webm } from "./formats.ts";

const joinerWith = (...flags: string[]): VideoJoiner => async (...given) =>
  (await import("./join.ts")).joinerWith(...flags)(...given);

const video: () => Plugin = definePlugin(import.meta, () => ({
  name: "video",
  setup: (host) =>
    host.requirement({
      name: "ffmpeg",
      check: async () =>
        (await (await import("./ffmpeg.ts")).run("ffmpeg", ["-version"])).output.split(/ Copyright|\n/)[0],
    }),
  // A GIF cannot be joined: its delays are rounded along the whole run, and its header holds the first frame's palette.
  job(jobs) {
    jobs.joiner(".mp4", joinerWith("-movflags", "+faststart", "-f", "mp4"));
    jobs.joiner(".webm", joinerWith("-f", "webm"));
  },
  load: (assets) =>
    assets.video(async (path, reserve) => (await import("./reader.ts")).FfmpegReader.open(path, reserve)),
  output(sinks) {
    sinks.format(".mp4", mp4);
    sinks.format(".webm", webm);
    sinks.format(".gif", gif);
  },
}));

export default video;
