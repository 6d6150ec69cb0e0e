// The life of one ffmpeg process. It runs on the readback Worker.
import { BacklotError, type Packing, type Picture, quote, type Sink, type Size } from "../../../plugin.ts";
import { start } from "./ffmpeg.ts";
import { packingOf, planesOf } from "./planes.ts";

/** What ffmpeg is to make of the frames. */
export interface Encoding {
  /** What ffmpeg is given, by its name for it. */
  pixelFormat: "rgba" | "yuv420p" | "yuva420p";
  size: Size;
  /** The name of the encoder. */
  codec: string;
  /** The name of the muxer. */
  container: string;
  /** The rate at which the file plays. */
  fps: number;
  /** The filter graph. */
  filter: string;
  /** Further output options, by name. */
  options: Record<string, string | number>;
  /** Those for a file with sound. */
  soundOptions?: Record<string, string | number>;
}

const KEPT_CHARACTERS = 2000;
const QUOTED_LINES = 3;
const ERROR_LEVEL = /\[(error|fatal|panic)\] /;
const LOG_PREFIX = /^(\[.*?\] )+/;
/** Before ffmpeg looks for an encoder, it may trip over an option that only that encoder knows. */
const MISSING_ENCODER = /Unknown encoder|Unrecognized option '(preset|crf|deadline|cpu-used|row-mt)'/;

/**
 * If this process is killed, ffmpeg takes the end of its input for the end of the video and completes the file. The
 * guard's input ends at that same moment, and it stops ffmpeg ($1) and removes the draft ($2).
 */
const GUARD = 'read -r _; kill -KILL "$1"; rm -f -- "$2"';

export function flags(values: Encoding["options"]): string[] {
  return Object.entries(values).flatMap(([name, value]) => [`-${name}`, String(value)]);
}

function argumentsFor(path: string, encoding: Encoding, sound: string | undefined): string[] {
  const { pixelFormat, size, codec, container, fps, filter, options, soundOptions } = encoding;
  return [
    ...["-nostdin", "-xerror", "-loglevel", "level+error"],
    ...flags({ f: "rawvideo", pixel_format: pixelFormat, video_size: size.join("x"), framerate: fps, i: "pipe:0" }),
    ...sound ? flags({ f: "wav", i: `file:${sound}`, ...soundOptions, "flags:a": "+bitexact" }) : [],
    // Without `bitexact`, a container gets random ids.
    ...flags({ vf: filter, r: fps, "c:v": codec, ...options, fflags: "+bitexact", f: container }),
    `file:${path}`,
  ];
}

function kill(child: Deno.ChildProcess): void {
  try {
    child.kill("SIGKILL");
  } catch {
    // It has already ended.
  }
}

/** Keeps a guard for as long as ffmpeg runs, and gives the way that ffmpeg ended. */
function guarded(ffmpeg: Deno.ChildProcess, path: string): Promise<Deno.CommandStatus> {
  try {
    const args = ["-c", GUARD, "backlot-guard", String(ffmpeg.pid), path];
    const guard = new Deno.Command("/bin/sh", { args, stdin: "piped", stdout: "null", stderr: "null", detached: true })
      .spawn();
    return ffmpeg.status.finally(async () => {
      kill(guard);
      await guard.status;
      await guard.stdin.close();
    });
  } catch (error) {
    kill(ffmpeg);
    throw error;
  }
}

async function tailOf(stream: ReadableStream<BufferSource>): Promise<string> {
  let tail = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) tail = (tail + text).slice(-KEPT_CHARACTERS);
  return tail;
}

/** Streams frames to ffmpeg, no faster than it takes them. */
export class Encoder implements Sink {
  readonly packing: Packing | undefined;
  readonly #codec: string;
  readonly #convert: ((picture: Picture) => Uint8Array) | undefined;
  readonly #ffmpeg: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #log: Promise<string>;
  readonly #ended: Promise<Deno.CommandStatus>;

  /** Starts ffmpeg, which will write to `path`. `sound` is that of a WAV file. */
  constructor(path: string, encoding: Encoding, sound?: string) {
    const { codec, pixelFormat, size } = encoding;
    this.#codec = codec;
    if (pixelFormat !== "rgba") {
      this.packing = packingOf(size, pixelFormat === "yuva420p");
      this.#convert = planesOf(size, pixelFormat === "yuva420p");
    }
    this.#ffmpeg = start("ffmpeg", argumentsFor(path, encoding, sound), { stdin: "piped", stdout: "null" });
    this.#input = this.#ffmpeg.stdin.getWriter();
    this.#log = tailOf(this.#ffmpeg.stderr);
    this.#ended = guarded(this.#ffmpeg, path);
  }

  /** Settles once the pipe has taken the last byte, so the bytes need no copy. */
  async write(picture: Picture): Promise<void> {
    const bytes = this.#convert && !picture.packed ? this.#convert(picture) : picture.data as Uint8Array;
    try {
      await this.#input.write(bytes);
    } catch {
      throw await this.#failure();
    }
  }

  /** Waits for the frames that ffmpeg still holds. */
  async finish(): Promise<void> {
    await this.#input.close();
    // Some versions exit with 0 after failing to write the end of a file.
    if (!(await this.#ended).success || ERROR_LEVEL.test(await this.#log)) throw await this.#failure();
  }

  /** Waits until ffmpeg is gone, so that it cannot make the draft again after its removal. */
  async abort(): Promise<void> {
    kill(this.#ffmpeg);
    await Promise.allSettled([this.#ended, this.#input.abort()]);
  }

  async #failure(): Promise<BacklotError> {
    const [{ code, signal }, log] = await Promise.all([this.#ended, this.#log]);
    if (MISSING_ENCODER.test(log)) {
      const codec = log.match(/Unknown encoder '(\w+)'/)?.[1] ?? this.#codec;
      const message = `this ffmpeg has no ${codec} encoder. Install a build that has: apt install ffmpeg`;
      return new BacklotError("MISSING_DEPENDENCY", message);
    }
    const lines = log.split("\n").map((line) => line.replace(LOG_PREFIX, "").trim()).filter(Boolean);
    const words = lines.length > 0 ? `: ${quote(lines.slice(-QUOTED_LINES).join("; "))}` : "";
    const ending = signal ? `was killed by ${signal}` : `failed with status ${code}`;
    return new BacklotError("OUTPUT_FAILED", `ffmpeg ${code === 0 ? "left the file unfinished" : ending}${words}`);
  }
}
