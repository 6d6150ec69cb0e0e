// Sends frames to files: which file each pass of each frame goes to, and when it is opened and closed.
import { extname, resolve } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import type { Size } from "../base/math.ts";
import { quote, suggest } from "../base/names.ts";
import { Signal, SIGNAL_WORDS } from "../channel/signal.ts";
import type { OutputFormatInfo, PixelFormat } from "../data/output.ts";
import { matchExtension } from "../plugin/define.ts";
import type { Workers } from "./workers.ts";
import { DEFAULT_FPS, type DrawOptions, type Frame, passesOf, type PassName, type RunOptions } from "./frame.ts";

/** A path in which `{frame}` and `{pass}` are filled in, or a function that names each file. */
export type OutputPath = string | URL | ((frame: number, pass: PassName) => string);

/** How to draw frames into files. */
export interface SaveOptions<Kept extends PassName = never> extends DrawOptions, RunOptions {
  /** For lossy formats, from 1 to 100. */
  quality?: number;
  /** What depth is multiplied by in a 16-bit PNG; 1000 by default. */
  depthScale?: number;
  /** Passes to hand to `onFrame` as arrays, whether or not they are also written. */
  keep?: readonly Kept[];
  /** Called as each frame has been written, in order. The run waits for it. */
  onFrame?(frame: Frame<Kept>): void | Promise<void>;
}

/** One pass of a frame, and the open file that it goes to. */
export interface Destination extends PixelFormat {
  pass: PassName;
  output: number;
  opaque: boolean;
}

export const DEFAULT_DEPTH_SCALE = 1000;
const FRAME_DIGITS = 4;
let nextOutput = 1;

export function fillPath(
  template: string,
  values: { frame: number; pass: string; name?: string; ext?: string },
): string {
  const texts = { ...values, frame: String(values.frame).padStart(FRAME_DIGITS, "0") };
  return template.replace(/\{(frame|pass|name|ext)\}/g, (whole, key: keyof typeof texts) => texts[key] ?? whole);
}

/** A path's format, and the pass that it takes for the one that was asked for. */
export function formatFor(
  formats: Record<string, OutputFormatInfo>,
  path: string,
  asked: PassName,
): { extension: string; pass: PassName; format: OutputFormatInfo } {
  const extension = matchExtension(path, Object.keys(formats));
  checkArgument(
    extension,
    `cannot write ${quote(path)}: no format has the extension ${quote(extname(path))}. ${
      suggest("", Object.keys(formats))
    }`,
  );
  const format = formats[extension];
  // A format of linear light holds colour in that form.
  const pass = asked === "color" && !format.accepts.color ? "light" : asked;
  const able = Object.keys(formats).filter((other) => formats[other].accepts[asked]);
  checkArgument(format.accepts[pass], `${extension} cannot hold the ${asked} pass. ${suggest("", able)}`);
  return { extension, pass, format };
}

/** The files of one call to `save`. */
export class FileSet {
  readonly paths: string[] = [];
  readonly #workers: Workers;
  readonly #name: (frame: number, pass: PassName) => string;
  readonly #options: SaveOptions<PassName>;
  readonly #size: Size;
  /** Files that hold many frames stay open until the end. */
  readonly #videos = new Map<string, Destination>();
  readonly #halt = new SharedArrayBuffer(4 * SIGNAL_WORDS);
  #finishing: number[] = [];

  constructor(workers: Workers, path: OutputPath, size: Size, options: SaveOptions<PassName>) {
    this.#workers = workers;
    this.#options = options;
    this.#size = size;
    // Braces in the name of the working folder are not placeholders.
    const [folder, template] = [Deno.cwd(), path instanceof URL ? absolutePath(path) : path];
    this.#name = (frame, pass) =>
      resolve(folder, typeof template === "function" ? template(frame, pass) : fillPath(template, { frame, pass }));
    const { count = 1, frame = 0, quality = 1, depthScale = 1 } = options;
    checkArgument(count >= 1 && count < Infinity, `the number of frames to save cannot be ${count}`);
    checkArgument(quality >= 1 && quality <= 100, `quality runs from 1 to 100, not ${quality}`);
    checkArgument(depthScale > 0 && depthScale < Infinity, `the depth scale must be above 0, not ${depthScale}`);
    checkNames(workers.abilities.readback.formats, this.#name, passesOf(options), frame, count);
  }

  /** Opens what a frame needs. */
  destinations(frame: number): Destination[] {
    return passesOf(this.#options).map((asked) => {
      const path = this.#name(frame, asked);
      return this.#videos.get(path) ?? this.#open(path, asked);
    });
  }

  /** Closes the files that hold one frame. Commands run in order, so that need not wait for the frame. */
  async closePictures(keep: boolean | Promise<boolean>): Promise<void> {
    const outputs = this.#finishing.splice(0);
    await this.#close(outputs, typeof keep === "boolean" ? keep : await keep);
  }

  async closeVideos(keep: boolean): Promise<void> {
    const outputs = [...this.#videos.values()].map(({ output }) => output);
    this.#videos.clear();
    await this.#close(outputs, keep);
  }

  /** Stops the sinks of unfinished videos, even in the middle of a frame. */
  haltVideos(): void {
    new Signal(this.#halt).close();
  }

  #open(path: string, asked: PassName): Destination {
    const { extension, pass, format } = formatFor(this.#workers.abilities.readback.formats, path, asked);
    const { fps = DEFAULT_FPS, quality, depthScale = DEFAULT_DEPTH_SCALE } = this.#options;
    const output = nextOutput++;
    const settings = { size: this.#size, pass, fps, quality, depthScale };
    const halt = format.video ? this.#halt : undefined;
    // If opening fails, so does every write, with the same error.
    this.#workers.readback.request("openOutput", { output, path, format: extension, settings, halt }).catch(() => {});
    const destination = { ...format.accepts[pass], pass, output, opaque: !format.alpha };
    if (format.video) this.#videos.set(path, destination);
    else this.#finishing.push(output);
    this.paths.push(path);
    return destination;
  }

  async #close(outputs: number[], keep: boolean): Promise<void> {
    if (this.#workers.stoppedBy) throw this.#workers.stoppedBy;
    const closings = outputs.map((output) =>
      this.#workers.readback.request("closeOutput", { output, keep: Number(keep) })
    );
    for (const outcome of await Promise.allSettled(closings)) if (outcome.status === "rejected") throw outcome.reason;
  }
}

/** Refuses names under which one picture would replace another. */
export function checkNames(
  formats: Record<string, OutputFormatInfo>,
  name: (frame: number, pass: PassName) => string,
  passes: PassName[],
  first: number,
  count: number,
): void {
  const paths = passes.map((pass) => name(first, pass));
  checkArgument(
    new Set(paths).size === paths.length,
    `several passes would be written to ${quote(paths[0])}. Put {pass} in the name.`,
  );
  passes.forEach((pass, index) => {
    const { video } = formatFor(formats, paths[index], pass).format;
    const numbered = name(first + 1, pass) !== paths[index];
    checkArgument(!(video && numbered), `${quote(paths[index])} is a video, so its name takes no {frame}`);
    if (count === 1 || video || numbered) return;
    throw new BacklotError(
      "INVALID_ARGUMENT",
      `several frames would be written to ${quote(paths[index])}. Put {frame} in the name, or choose a video format.`,
    );
  });
}
