// The one way in which ffmpeg and ffprobe are started.
import { BacklotError } from "../../../plugin.ts";

type Program = "ffmpeg" | "ffprobe";

/** A playlist must not lead ffmpeg to the network or to other files. */
export function readingOnly(formats: string): string[] {
  return ["-v", "error", "-protocol_whitelist", "file", "-format_whitelist", formats];
}

/** In a session of its own, so that it has no terminal to read, and Ctrl-C is left for the caller to act on. */
export function start(program: Program, args: string[], options: Deno.CommandOptions = {}): Deno.ChildProcess {
  try {
    return new Deno.Command(program, {
      args,
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      detached: true,
      ...options,
    }).spawn();
  } catch (cause) {
    if (!(cause instanceof Deno.errors.NotFound)) throw cause;
    const message = `video needs ${program}, which is not on the PATH. Install it: apt install ffmpeg`;
    throw new BacklotError("MISSING_DEPENDENCY", message, { cause });
  }
}

/** Gives what it printed and logged and, if it failed, its last complaint. */
export async function run(
  program: Program,
  args: string[],
  signal?: AbortSignal,
): Promise<{ output: string; log: string; failure?: string }> {
  const { success, stdout, stderr } = await start(program, args, { signal }).output();
  const [output, log] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).trim());
  return { output, log, failure: success ? undefined : log.split("\n").at(-1) };
}
