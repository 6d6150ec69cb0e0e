import type { OutputFormat, SinkContext, Size } from "../../../plugin.ts";
import type { Encoding } from "./encoder.ts";

const DEFAULT_QUALITY = 80;
/** Browsers stretch a delay of less than two hundredths of a second to ten. */
const FASTEST_GIF_FPS = 50;
/** Left alone, ffmpeg tags nothing, and players guess by the size. */
const BT709 = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
/** An older ffmpeg takes the tags from its options and not from the frames. */
const TAGS = { colorspace: "bt709", color_primaries: "bt709", color_trc: "bt709", color_range: "tv" };

/** What x264 and libvpx take. */
const LONGEST_SIDE = 16384;
/** A GIF's longest delay is 655 s, and the others' clocks overflow not far beyond that. */
const SLOWEST_FPS = 0.002;

function videoFormat(
  traits: Pick<OutputFormat, "alpha" | "longestSide" | "fps">,
  describe: (context: SinkContext) => Encoding,
): OutputFormat {
  return {
    ...traits,
    video: true,
    accepts: { color: { channels: "rgba", type: "uint8" } },
    open: async (path, context) => new (await import("./encoder.ts")).Encoder(path, describe(context)),
  };
}

/** An encoder's setting for a quality from 1 to 100. */
function setting(quality: number, worst: number, best: number): number {
  return Math.round(worst + (best - worst) * (quality - 1) / 99);
}

function evenSize({ size: [width, height], warn }: SinkContext): Size {
  const [across, down] = [width + width % 2, height + height % 2];
  if (across > width || down > height) {
    warn(`H.264 needs an even size, so ${width}x${height} is padded to ${across}x${down} by repeating its edge`);
  }
  return [across, down];
}

/** H.264 in the form that every player takes. The default quality is crf 18. */
export const mp4: OutputFormat = videoFormat(
  { alpha: false, longestSide: LONGEST_SIDE, fps: [SLOWEST_FPS, 100_000] },
  (context) => ({
    pixelFormat: "yuv420p",
    size: evenSize(context),
    codec: "libx264",
    container: "mp4",
    fps: context.fps,
    filter: BT709,
    options: {
      ...TAGS,
      preset: "veryfast",
      crf: setting(context.quality ?? DEFAULT_QUALITY, 50, 10),
      movflags: "+faststart",
    },
  }),
);

/** VP9 with straight alpha. */
export const webm: OutputFormat = videoFormat(
  { alpha: true, longestSide: LONGEST_SIDE, fps: [SLOWEST_FPS, 1000] },
  ({ size, fps, quality = DEFAULT_QUALITY }) => ({
    pixelFormat: "yuva420p",
    size,
    codec: "libvpx-vp9",
    container: "webm",
    fps,
    filter: BT709,
    options: { ...TAGS, deadline: "realtime", "cpu-used": 6, "row-mt": 1, crf: setting(quality, 63, 2), "b:v": 0 },
  }),
);

/** Opaque, since one bit of alpha would make smooth edges ragged and cut shadows and glass in two. */
export const gif: OutputFormat = videoFormat(
  { alpha: false, fps: [SLOWEST_FPS, 100_000] },
  ({ size, fps, quality = 100, warn }) => {
    if (fps > FASTEST_GIF_FPS) {
      warn(
        `a GIF plays at most ${FASTEST_GIF_FPS} frames a second, so this one will be slower than the ${fps} asked for`,
      );
    }
    // One palette for the whole run would hold every frame in memory until the last had come.
    const palette = `palettegen=stats_mode=single:reserve_transparent=0:max_colors=${setting(quality, 8, 256)}`;
    return {
      pixelFormat: "rgba",
      size,
      codec: "gif",
      container: "gif",
      fps: Math.min(fps, FASTEST_GIF_FPS),
      filter: `split[frames][samples];[samples]${palette}[palettes];[frames][palettes]paletteuse=new=1`,
      // By default the encoder leaves out pixels whose index is unchanged, though their palette may have changed.
      options: { gifflags: 0, loop: 0 },
    };
  },
);
