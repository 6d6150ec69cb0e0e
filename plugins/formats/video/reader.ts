// Reads a video's frames in order from ffmpeg. Frames are counted and never sought, which is what makes them exact.
import { BacklotError, type Pixels, type VideoReader } from "../../../plugin.ts";
import { readingOnly, run, start } from "./ffmpeg.ts";

/** Some containers keep times in whole milliseconds. */
const TIME_SLACK = 0.00051;
const INPUT = readingOnly("mov,matroska,avi,gif,mpegts,ogg");

interface Probe {
  streams: {
    codec_name: string;
    width: number;
    height: number;
    r_frame_rate: string;
    color_space?: string;
    side_data_list?: { rotation?: number }[];
  }[];
  packets: { pts_time?: string; dts_time?: string; duration_time?: string; flags: string }[];
}

async function probe(path: string): Promise<Probe> {
  // ffprobe 4 has a name only for the whole list of side data.
  const entries =
    "stream=codec_name,width,height,r_frame_rate,color_space:stream_side_data_list:packet=pts_time,dts_time,duration_time,flags";
  const args = [...INPUT, "-select_streams", "v:0", "-show_entries", entries, "-of", "json", `file:${path}`];
  const { output, failure } = await run("ffprobe", args);
  const found: Probe | undefined = failure === undefined ? JSON.parse(output) : undefined;
  if (found?.streams?.[0]?.width && found.packets?.length) return found;
  const reason = failure?.replace(`file:${path}: `, "");
  throw new BacklotError("INVALID_INPUT", `it cannot be read: ${reason || "it has no video frames"}`);
}

export class FfmpegReader implements VideoReader {
  readonly #path: string;
  readonly #stream: Probe["streams"][number];
  readonly #size: { width: number; height: number };
  /** When each frame appears, from 0, and last when the video ends. */
  readonly #times: number[];
  #decoder: { process: Deno.ChildProcess; output: ReadableStreamBYOBReader } | undefined;
  /** The frame that was read last. */
  #last: { index: number; pixels: Pixels } | undefined;

  private constructor(path: string, { streams: [stream], packets }: Probe) {
    this.#path = path;
    this.#stream = stream;
    const turned = stream.side_data_list?.some(({ rotation = 0 }) => Math.abs(rotation) % 180 === 90);
    this.#size = turned
      ? { width: stream.height, height: stream.width }
      : { width: stream.width, height: stream.height };
    // "D" marks a frame that an edit list hides.
    const shown = packets.filter(({ flags }) => !flags.includes("D"));
    const step = Number(shown.at(-1)?.duration_time);
    const starts = shown.map(({ pts_time, dts_time }, index) => Number(pts_time ?? dts_time ?? index * step)).sort((
      a,
      b,
    ) => a - b);
    const [frames, seconds] = stream.r_frame_rate.split("/").map(Number);
    const steady = [...starts.keys(), starts.length].map((index) => index * seconds / frames);
    // A steady rate is more exact than rounded times, which would make a loop drift.
    const isSteady = starts.every((start, index) => Math.abs(start - starts[0] - steady[index]) <= 2 * TIME_SLACK);
    this.#times = isSteady ? steady : [...starts, starts.at(-1)! + (step || 1)].map((time) => time - starts[0]);
  }

  static async open(path: string, reserve: (width: number, height: number) => void): Promise<VideoReader> {
    const reader = new FfmpegReader(path, await probe(path));
    reserve(reader.#size.width, reader.#size.height);
    return reader;
  }

  async frameAt(time: number, loop: boolean): Promise<Pixels> {
    const times = this.#times;
    const duration = this.#times.at(-1)!;
    const within = loop ? (time + TIME_SLACK) % duration : time + TIME_SLACK;
    const index = Math.min(times.length - 2, Math.max(0, times.findLastIndex((start) => start <= within)));
    if (!this.#last || index < this.#last.index) await this.#restart(index);
    while (this.#last?.index !== index) {
      this.#last = { index: (this.#last?.index ?? index - 1) + 1, pixels: await this.#next() };
    }
    return this.#last.pixels;
  }

  async close(): Promise<void> {
    const decoder = this.#decoder;
    this.#decoder = this.#last = undefined;
    // With its output gone, ffmpeg ends by itself.
    await decoder?.output.cancel();
    await decoder?.process.status;
  }

  async #restart(first: number): Promise<void> {
    await this.close();
    const { codec_name: codec, color_space: matrix = "unknown", height } = this.#stream;
    // Players take untagged high-definition video for BT.709, and ffmpeg takes it for BT.601.
    const assumed = matrix === "unknown" && height >= 720 ? ":in_color_matrix=bt709" : "";
    const skip = `select=gte(t\\,${first}),setpts=PTS-${first}/TB`;
    const filters = `${skip},scale=flags=accurate_rnd+full_chroma_int${assumed},format=rgba`;
    // Only libvpx's decoders keep a WebM's alpha.
    const decoder = codec === "vp9" ? ["-c:v", "libvpx-vp9"] : codec === "vp8" ? ["-c:v", "libvpx"] : [];
    // At one frame a second both in and out, none is dropped or repeated. ffmpeg 4 lacks -fps_mode, and 9 lacks -vsync.
    const input = [...decoder, "-r", "1", "-i", `file:${this.#path}`];
    const output = ["-map", "0:v:0", "-vf", filters, "-r", "1", "-f", "rawvideo", "pipe:1"];
    const process = start("ffmpeg", [...INPUT, "-nostdin", ...input, ...output], { stderr: "null" });
    this.#decoder = { process, output: process.stdout.getReader({ mode: "byob" }) };
  }

  async #next(): Promise<Pixels> {
    const bytes = 4 * this.#size.width * this.#size.height;
    const { value } = await this.#decoder!.output.read(new Uint8Array(bytes), { min: bytes });
    if (value?.length === bytes) return { ...this.#size, data: value };
    await this.close();
    throw new BacklotError("INVALID_INPUT", "it ends before its last frame, so it is damaged or truncated");
  }
}
