/** Writes MP4, WebM and GIF, through the system's ffmpeg. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { gif, mp4, webm } from "./formats.ts";

const video: () => Plugin = definePlugin(import.meta, () => ({
  name: "video",
  load: (assets) =>
    assets.video(async (path, reserve) => (await import("./reader.ts")).FfmpegReader.open(path, reserve)),
  output(sinks) {
    sinks.format(".mp4", mp4);
    sinks.format(".webm", webm);
    sinks.format(".gif", gif);
  },
}));

export default video;
