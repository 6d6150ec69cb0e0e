// The files of one call to `save`: which each pass of each frame goes to, and when it is opened and closed.
import { checkArgument } from "../base/errors.ts";
import { discard } from "../base/files.ts";
import { sameNumbers, type Size } from "../base/math.ts";
import { checkChoice } from "../base/names.ts";
import type { ClosedFile } from "../channel/protocol.ts";
import { Signal, SIGNAL_WORDS } from "../channel/signal.ts";
import { changeLimits } from "../data/limits.ts";
import { VIDEO_ENCODERS } from "../data/output.ts";
import type { Destination, FinishedFile } from "./destination.ts";
import { checkHolds, checkNames, checkSound, definitionOf, type Formats, formOf, isVideo } from "./formats.ts";
import { DEFAULT_DEPTH_SCALE, DEFAULT_FPS, passesOf, type PassName, type SaveOptions } from "./frame.ts";
import type { Read } from "./submit.ts";
import type { Workers } from "./workers.ts";

export interface OpenFile extends FinishedFile {
  read: Read & { file: number };
  /** Of a video's frames. */
  size?: Size;
}

type FileOptions = SaveOptions<PassName> & { sizeOf(frame: number): Size; onWarning(message: string): void };

let nextFile = 1;

export class FileSet {
  /** Of the files that the destination has taken. */
  readonly names: string[] = [];
  readonly #workers: Workers;
  readonly #formats: Formats;
  readonly #destination: Destination;
  readonly #options: FileOptions;
  /** Files that hold many frames stay open until the end. */
  readonly #videos = new Map<string, OpenFile>();
  /** The drafts that the destination has not taken. */
  readonly #drafts = new Set<string>();
  readonly #halt = new SharedArrayBuffer(4 * SIGNAL_WORDS);

  constructor(
    workers: Workers,
    formats: Formats,
    destination: Destination,
    options: FileOptions,
  ) {
    this.#workers = workers;
    this.#formats = formats;
    this.#destination = destination;
    this.#options = options;
    const { count = 1, frame = 0, quality = 1, depthScale = 1 } = options;
    checkArgument(count >= 1 && count < Infinity, `the number of frames to save cannot be ${count}`);
    checkArgument(quality >= 1 && quality <= 100, `quality runs from 1 to 100, not ${quality}`);
    checkArgument(depthScale > 0 && depthScale < Infinity, `the depth scale must be above 0, not ${depthScale}`);
    if (options.encoder !== undefined) checkChoice("an encoder", options.encoder, VIDEO_ENCODERS);
    const name = (frame: number, pass: string): string => destination.name(frame, pass);
    const [pass] = passesOf(options);
    const own = destination.takesTurns ? this.#framesOf(name(frame, pass), pass) : undefined;
    checkNames(formats, name, passesOf(options), own?.slice(0, 2) ?? [frame, frame + 1], own?.length ?? count);
    if (options.sound) checkSound(formats, passesOf(options).map((each) => formOf(formats, name(frame, each), each)));
  }

  /** Those of the run that go to one file. */
  #framesOf(name: string, pass: string): number[] {
    const { count = 1, frame: first = 0 } = this.#options;
    const frames = Array.from({ length: count }, (_, index) => first + index);
    return frames.filter((frame) => this.#destination.name(frame, pass) === name);
  }

  get videos(): OpenFile[] {
    return [...this.#videos.values()];
  }

  /** Opens what one pass of a frame goes to, unless that is a video which is open already. */
  open(frame: number, pass: string): OpenFile {
    const name = this.#destination.name(frame, pass);
    const size = this.#options.sizeOf(frame);
    if (this.#videos.has(name)) {
      const first = this.#videos.get(name)!.size!;
      checkArgument(
        sameNumbers(size, first),
        `a video has one size, and frame ${frame} is ${size.join("x")} after ${first.join("x")}`,
      );
      return this.#videos.get(name)!;
    }
    const form = formOf(this.#formats, name, pass);
    const { extension, format, picture, layout } = form;
    const { count = 1, frame: first = 0, fps = DEFAULT_FPS, quality, depthScale = DEFAULT_DEPTH_SCALE } = this.#options;
    const { kind, range } = definitionOf(this.#formats, pass);
    const other = frame === first ? first + 1 : first;
    const shares = this.#destination.takesTurns ? this.#framesOf(name, pass).length : undefined;
    const video = isVideo(format, shares ? shares > 1 : count > 1 && this.#destination.name(other, pass) === name);
    checkHolds(form, size, video ? fps : undefined);
    const file = nextFile++;
    const draft = this.#destination.draft?.(name);
    if (draft) this.#drafts.add(draft);
    const { depthClip, encoder } = this.#options;
    const limits = changeLimits(this.#workers.limits, this.#options.limits);
    const sound = format.sound ? this.#options.sound : undefined;
    const frames = video ? shares ?? count : 1;
    const settings = {
      size,
      pass: picture.output,
      kind,
      range,
      frames,
      fps,
      quality,
      encoder,
      depthScale,
      depthClip,
      limits,
      sound,
    };
    const halt = video ? this.#halt : undefined;
    // If opening fails, so does every write, with the same error.
    this.#workers.readback.request("openFile", { file, name, draft, format: extension, settings, halt }).catch(
      () => {},
    );
    const read = { ...layout, ...picture, file, opaque: !format.alpha };
    return video ? this.#videos.getOrInsert(name, { name, draft, read, size }) : { name, draft, read, frame };
  }

  /** Commands run in order, so closing a frame's files need not wait for the frame. */
  async close(files: OpenFile[], keep: boolean): Promise<FinishedFile[]> {
    if (this.#workers.stoppedBy) throw this.#workers.stoppedBy;
    const closings = files.map(async ({ read: { file }, size: _, ...described }) => {
      this.#videos.delete(described.name);
      const closed = await this.#workers.timed(
        this.#workers.readback.request<"closeFile", ClosedFile | undefined>("closeFile", { file, keep: Number(keep) }),
      );
      for (const warning of closed?.warnings ?? []) this.#options.onWarning(warning);
      return { ...described, bytes: closed?.bytes };
    });
    await Promise.allSettled(closings);
    return await Promise.all(closings);
  }

  async deliver(files: FinishedFile[]): Promise<void> {
    this.#options.signal?.throwIfAborted();
    if (files.length > 0) await this.#destination.take(files);
    for (const { name, draft } of files) {
      this.#drafts.delete(draft!);
      this.names.push(name);
    }
  }

  /** Stops the sinks of unfinished videos, even in the middle of a frame. */
  haltVideos(): void {
    new Signal(this.#halt).close();
  }

  /** Done here, since the readback Worker may be stuck. */
  async discardDrafts(): Promise<void> {
    await Promise.all([...this.#drafts].map((draft) => discard(draft)));
  }
}
