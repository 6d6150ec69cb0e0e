// Joins the parts of a video by copying their packets.
import { dirname, join, relative } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { quote } from "../base/names.ts";

/**
 * ffmpeg's options for each format whose parts can be joined. GIF is not one: its delays are rounded along the whole
 * run, and its header holds the palette of the first frame.
 */
export const JOINABLE: Record<string, string[]> = {
  ".mp4": ["-movflags", "+faststart", "-f", "mp4"],
  ".webm": ["-f", "webm"],
};

const INPUT = ["-v", "error", "-protocol_whitelist", "file", "-format_whitelist", "concat,mov,matroska"];

async function run(program: string, args: string[], signal: AbortSignal): Promise<string> {
  // In a session of its own, so that Ctrl-C is left for the worker to act on.
  const command = new Deno.Command(program, { args: [...INPUT, ...args], stdin: "null", detached: true, signal });
  const { success, stdout, stderr } = await Promise.try(() => command.output()).catch((cause) => {
    if (!(cause instanceof Deno.errors.NotFound)) throw cause;
    const message = `video needs ${program}, which is not on the PATH. Install it: apt install ffmpeg`;
    throw new BacklotError("MISSING_DEPENDENCY", message, { cause });
  });
  const [output, log] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).trim());
  if (success) return output;
  throw new BacklotError("OUTPUT_FAILED", `${program} failed: ${quote(log.split("\n").at(-1))}`);
}

export async function countFrames(path: string, signal: AbortSignal): Promise<number> {
  const query = ["-select_streams", "v:0", "-count_packets", "-show_entries", "stream=nb_read_packets"];
  return parseInt(await run("ffprobe", [...query, "-of", "csv=p=0", `file:${path}`], signal)) || 0;
}

/** The parts lie below the folder of `path`, under plain names. */
export async function joinVideos(
  parts: { path: string; seconds: number }[],
  path: string,
  extension: string,
  signal: AbortSignal,
): Promise<void> {
  const list = join(dirname(path), `${crypto.randomUUID()}.list`);
  // A container's own duration is rounded to milliseconds, which would add up.
  const lines = parts.map((part) =>
    `file ${relative(dirname(path), part.path)}\nduration ${part.seconds.toFixed(6)}\n`
  );
  await Deno.writeTextFile(list, lines.join(""));
  const output = ["-c", "copy", "-fflags", "+bitexact", ...JOINABLE[extension], `file:${path}`];
  await run("ffmpeg", ["-nostdin", "-xerror", "-f", "concat", "-i", `file:${list}`, ...output], signal);
}
