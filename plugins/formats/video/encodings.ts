import type { SinkContext, Size } from "../../../plugin.ts";
import type { Encoding } from "./encoder.ts";

const DEFAULT_QUALITY = 80;
/** Browsers stretch a delay of less than two hundredths of a second to ten. */
const FASTEST_GIF_FPS = 50;
/** Left alone, ffmpeg tags nothing, and players guess by the size. */
const BT709 = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
/** An older ffmpeg takes the tags from its options and not from the frames. */
const TAGS = { colorspace: "bt709", color_primaries: "bt709", color_trc: "bt709", color_range: "tv" };

/** An encoder's setting for a quality from 1 to 100. */
function setting(quality: number, worst: number, best: number): number {
  return Math.round(worst + (best - worst) * (quality - 1) / 99);
}

function evenSize({ size: [width, height], warn }: SinkContext): Size {
  const across = width + width % 2;
  const down = height + height % 2;
  if (across > width || down > height) {
    warn(`H.264 needs an even size, so ${width}x${height} is padded to ${across}x${down} by repeating its edge`);
  }
  return [across, down];
}

/** H.264 in the form that every player takes. The default quality is crf 18. */
export async function mp4(context: SinkContext): Promise<Encoding> {
  const { fps, quality = DEFAULT_QUALITY, encoder = "software" } = context;
  const level = setting(quality, 50, 10);
  const common: Encoding = {
    pixelFormat: "yuv420p",
    size: evenSize(context),
    codec: "libx264",
    container: "mp4",
    fps,
    filter: BT709,
    options: { ...TAGS, movflags: "+faststart" },
    soundOptions: { "c:a": "aac", "b:a": "192k" },
  };
  const inSoftware = { ...common, options: { ...common.options, preset: "veryfast", crf: level } };
  if (encoder === "software") return inSoftware;
  return await (await import("./hardware.ts")).inHardware(encoder, common, level) ?? inSoftware;
}

/** VP9 with straight alpha. */
export function webm({ size, fps, quality = DEFAULT_QUALITY }: SinkContext): Encoding {
  return {
    pixelFormat: "yuva420p",
    size,
    codec: "libvpx-vp9",
    container: "webm",
    fps,
    filter: BT709,
    options: { ...TAGS, deadline: "realtime", "cpu-used": 6, "row-mt": 1, crf: setting(quality, 63, 2), "b:v": 0 },
    // Opus starts 120 samples early at best, and for that ffmpeg before 6 would start the picture late.
    soundOptions: { "c:a": "libopus", "b:a": "160k", application: "lowdelay", af: "asetpts=PTS+120/SR/TB" },
  };
}

/** ProRes 4444 with straight alpha and uncompressed sound, for editors. */
export function mov({ size, fps, quality = DEFAULT_QUALITY }: SinkContext): Encoding {
  return {
    pixelFormat: "rgba",
    size,
    codec: "prores_ks",
    container: "mov",
    fps,
    filter: `scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuva444p10le,${BT709}`,
    options: { ...TAGS, "profile:v": "4444", alpha_bits: 8, vendor: "apl0", "q:v": setting(quality, 20, 1) },
    soundOptions: { "c:a": "pcm_s16le" },
  };
}

/** Opaque, since one bit of alpha would make smooth edges ragged and cut shadows and glass in two. */
export function gif({ size, fps, quality = 100, warn }: SinkContext): Encoding {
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
}
