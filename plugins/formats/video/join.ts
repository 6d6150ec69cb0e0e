// Joins the parts of a video by copying their packets. The first has the sound of all, if there is any.
import { dirname, join, relative } from "node:path";
import { BacklotError, quote, type VideoJoiner } from "../../../plugin.ts";
import { readingOnly, run } from "./ffmpeg.ts";

async function succeed(program: "ffmpeg" | "ffprobe", args: string[], signal: AbortSignal): Promise<string> {
  const { output, failure } = await run(program, [...readingOnly("concat,mov,matroska"), ...args], signal);
  if (failure === undefined) return output;
  throw new BacklotError("OUTPUT_FAILED", `${program} failed: ${quote(failure)}`);
}

/** `options` are ffmpeg's for the format. The parts lie below the folder of the result, under plain names. */
export function joinerWith(...options: string[]): VideoJoiner {
  return async (parts, path, signal) => {
    const list = join(dirname(path), `${crypto.randomUUID()}.list`);
    // Sound may begin just before the first frame, and the parts after would then be joined that much late.
    const first = { ...parts[0], path: list.replace(/list$/, "first") };
    const copying = ["-c", "copy", "-fflags", "+bitexact", ...options];
    await succeed(
      "ffmpeg",
      ["-nostdin", "-i", `file:${parts[0].path}`, "-an", ...copying, `file:${first.path}`],
      signal,
    );
    // A container's own duration is rounded to milliseconds, which would add up.
    const lines = parts.with(0, first).map((part) =>
      `file ${relative(dirname(path), part.path)}\nduration ${part.seconds.toFixed(6)}\n`
    );
    await Deno.writeTextFile(list, lines.join(""));
    const inputs = [
      "-f",
      "concat",
      "-i",
      `file:${list}`,
      ...readingOnly("mov,matroska"),
      "-i",
      `file:${parts[0].path}`,
    ];
    const output = ["-map", "0:v", "-map", "1:a?", ...copying, `file:${path}`];
    await succeed("ffmpeg", ["-nostdin", "-xerror", ...inputs, ...output], signal);
    const query = ["-select_streams", "v:0", "-count_packets", "-show_entries", "stream=nb_read_packets"];
    return parseInt(await succeed("ffprobe", [...query, "-of", "csv=p=0", `file:${path}`], signal)) || 0;
  };
}
