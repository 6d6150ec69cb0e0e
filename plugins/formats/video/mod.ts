/** Writes MP4, WebM, MOV and GIF, through the system's ffmpeg. */
import { definePlugin, type OutputFormat, type Plugin, type VideoJoiner } from "../../../plugin.ts";

/** What x264 and libvpx take. */
const LONGEST_SIDE = 16384;
/** A GIF's longest delay is 655 s, and the others' clocks overflow not far beyond that. */
const SLOWEST_FPS = 0.002;

function videoFormat(
  encoding: "mp4" | "webm" | "mov" | "gif",
  traits: Pick<OutputFormat, "alpha" | "sound" | "longestSide" | "fps">,
): OutputFormat {
  return {
    ...traits,
    video: true,
    accepts: { color: { channels: "rgba", type: "uint8" } },
    async open(path, context) {
      const [{ Encoder }, encodings] = await Promise.all([import("./encoder.ts"), import("./encodings.ts")]);
      const sound = context.sound && await (await import("./sound.ts")).mix(context.sound, await context.scratch());
      if (encoding !== "mp4" && !["software", "auto", undefined].includes(context.encoder)) {
        context.warn(`${context.encoder} encodes MP4 alone, so the ${encoding.toUpperCase()} is encoded in software`);
      }
      return new Encoder(path, await encodings[encoding](context), sound);
    },
  };
}

const joinerWith = (...flags: string[]): VideoJoiner => async (...given) =>
  (await import("./join.ts")).joinerWith(...flags)(...given);

const video: () => Plugin = definePlugin(import.meta, () => ({
  name: "video",
  lazy: true,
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
    jobs.joiner(".mov", joinerWith("-f", "mov"));
  },
  load: (assets) =>
    assets.video(async (path, reserve) => (await import("./reader.ts")).FfmpegReader.open(path, reserve)),
  output(sinks) {
    const common = { sound: true, longestSide: LONGEST_SIDE };
    sinks.format(".mp4", videoFormat("mp4", { ...common, alpha: false, fps: [SLOWEST_FPS, 100_000] }));
    sinks.format(".webm", videoFormat("webm", { ...common, alpha: true, fps: [SLOWEST_FPS, 1000] }));
    sinks.format(".mov", videoFormat("mov", { ...common, alpha: true, fps: [SLOWEST_FPS, 100_000] }));
    sinks.format(".gif", videoFormat("gif", { alpha: false, fps: [SLOWEST_FPS, 100_000] }));
  },
}));

export default video;
