// H.264 on a card's own encoder. ffmpeg lists those that it was built with, so only a trial tells whether one works.
import { BacklotError, quote, type VideoEncoder } from "../../../plugin.ts";
import { type Encoding, flags } from "./encoder.ts";
import { run } from "./ffmpeg.ts";

type Hardware = Exclude<VideoEncoder, "software" | "auto">;

/** `level` is on the scale of H.264's quantiser. */
const HARDWARE: Record<Hardware, (level: number) => { upload: string; options: Encoding["options"] }> = {
  nvenc: (level) => ({ upload: "null", options: { "profile:v": "high", rc: "vbr", cq: level, "b:v": 0 } }),
  qsv: (level) => ({ upload: "format=nv12", options: { global_quality: level } }),
  vaapi: (level) => ({
    upload: "format=nv12,hwupload",
    options: { init_hw_device: "vaapi=card", filter_hw_device: "card", qp: level },
  }),
};

function encodingOn(hardware: Hardware, common: Encoding, level: number): Encoding {
  const { upload, options } = HARDWARE[hardware](level);
  const filter = `${common.filter},${upload}`;
  return { ...common, codec: `h264_${hardware}`, filter, options: { ...common.options, ...options } };
}

/** Encodes one frame of the real size, since each encoder has its own least and greatest. Gives ffmpeg's complaint. */
async function faultOf({ size, filter, codec, options }: Encoding): Promise<string | undefined> {
  const { movflags: _, ...own } = options;
  const input = flags({ loglevel: "error", f: "lavfi", i: `color=size=${size.join("x")},format=yuv420p` });
  const output = flags({ "frames:v": 1, vf: filter, "c:v": codec, ...own, f: "null" });
  const { failure, log } = await run("ffmpeg", ["-nostdin", ...input, ...output, "-"]);
  // The first line has the cause, and the last only says that the encoder did not open.
  return failure === undefined ? undefined : log.split("\n")[0].replace(/^\[.*?\] /, "");
}

/** With `auto`, it gives nothing if no hardware works. */
export async function inHardware(
  wanted: Hardware | "auto",
  common: Encoding,
  level: number,
): Promise<Encoding | undefined> {
  for (const hardware of wanted === "auto" ? Object.keys(HARDWARE) as Hardware[] : [wanted]) {
    const encoding = encodingOn(hardware, common, level);
    const fault = await faultOf(encoding);
    if (fault === undefined) return encoding;
    if (wanted === "auto") continue;
    const advice = "The encoder auto falls back on software.";
    throw new BacklotError("MISSING_DEPENDENCY", `${hardware} does not work here: ${quote(fault)}. ${advice}`);
  }
}
