// Sends one piece of work down the pipeline, and joins the replies of the Workers that it passes through.
import { checkChoice } from "../base/names.ts";
import { checkArgument } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import type { FrameCounters } from "../channel/protocol.ts";
import { MAX_ATTACHMENTS } from "../channel/swap_chain.ts";
import { changeLimits } from "../data/limits.ts";
import type { BufferRead, PixelFormat, ReadRequest, Region, Samples } from "../data/output.ts";
import type { FrameRequest, Neighbour, PictureRequest } from "../data/view.ts";
import type { Camera } from "../scene/camera.ts";
import { type IdRange, idsOf } from "../scene/ids.ts";
import { Node } from "../scene/node.ts";
import type { Scene } from "../scene/scene.ts";
import type { Workers } from "./workers.ts";
import { DEFAULT_FPS, type DrawOptions, type FrameInfo, type Moment, NORMAL_SPACES, regionOf } from "./frame.ts";
import type { Views } from "./views.ts";

/** One copy out of a frame: into an open file, or else back to the caller. */
export type Read = PixelFormat & PictureRequest & { region?: Region; file?: number; opaque?: boolean };

/** Everything that decides a frame. */
export interface FrameSubject extends DrawOptions {
  scene: Scene;
  camera: Camera;
  size: Size;
  moment: Moment;
}

function placeOf({ output, display }: PictureRequest, pictures: PictureRequest[]): number {
  return pictures.findIndex((other) => other.output === output && !other.display === !display);
}

function idsBelow(node: Node, ids: IdRange[]): [number, number] {
  checkArgument(node instanceof Node, "`only` takes a Node");
  const below = new Set(node.walk());
  const own = ids.filter(({ node }) => below.has(node));
  return own.length > 0 ? [own[0].id, own.at(-1)!.id + own.at(-1)!.count - 1] : [0, 0];
}

const LEAST_TILE = 16;

const abortFlags = new WeakMap<AbortSignal, Int32Array>();

/** The render Worker reads no commands while it draws, so an abort reaches it through shared memory. */
function flagFor(signal: AbortSignal): Int32Array {
  return abortFlags.getOrInsertComputed(signal, () => {
    const flag = new Int32Array(new SharedArrayBuffer(4)).fill(+signal.aborted);
    signal.addEventListener("abort", () => Atomics.store(flag, 0, 1), { once: true });
    return flag;
  });
}

export class Submitter {
  readonly totals: { frames: number; callerMs: number; lastFrame?: FrameCounters } = { frames: 0, callerMs: 0 };
  readonly #workers: Workers;
  readonly #views: Views;

  constructor(workers: Workers, views: Views) {
    this.#workers = workers;
    this.#views = views;
  }

  /** Brings the render Worker's scene up to date, and gives the rest of what it needs for these reads. */
  describe(
    { scene, camera, size, moment, ...options }: FrameSubject,
    reads: Read[],
  ): { frame: FrameRequest; ids: IdRange[] } {
    if (this.#workers.stoppedBy) throw this.#workers.stoppedBy;
    const began = performance.now();
    const { fps = DEFAULT_FPS, antialias = true, normalSpace = "world", tile } = options;
    checkArgument(
      tile === undefined || (Number.isInteger(tile) && tile >= LEAST_TILE),
      `\`tile\` is a whole number from ${LEAST_TILE}, not ${tile}`,
    );
    checkChoice("a space for normals", normalSpace, NORMAL_SPACES);
    checkArgument(Number.isInteger(moment.frame) && moment.frame >= 0, `a frame's number cannot be ${moment.frame}`);
    checkArgument(fps > 0 && Number.isFinite(moment.time + fps), "`time` must be finite, and `fps` above 0");
    const pictures = reads.filter((read, index) => placeOf(read, reads) === index)
      .map(({ output, display }) => ({ output, display }));
    checkArgument(pictures.length <= MAX_ATTACHMENTS, `a frame gives at most ${MAX_ATTACHMENTS} pictures`);
    const colors = reads.filter(({ output }) => output === "color" || output === "light");
    const wishes = {
      opaque: options.opaque || colors.some(({ opaque }) => opaque),
      time: moment.time,
      passes: pictures.map(({ output }) => output),
      limits: changeLimits(this.#workers.limits, options.limits),
    };
    const views = this.#views.snapshot(scene, camera, size, wishes);
    const ids = options.only || reads.some(({ type }) => type === "uint32") ? idsOf(scene) : [];
    if (options.only) views.view.ids = idsBelow(options.only, ids);
    const deep = colors.some(({ type }) => type !== "uint8");
    this.totals.callerMs += performance.now() - began;
    return { frame: { ...views, ...moment, pictures, deep, antialias, tile, normalSpace, fps }, ids };
  }

  /** Gives the frame with an array for each read that has no file. It throws at once if nothing was sent. */
  draw(subject: FrameSubject, reads: Read[]): Promise<FrameInfo> {
    const { frame, ids } = this.describe(subject, reads);
    const began = performance.now();
    const requests = reads.map(({ region, channels, type, file, ...picture }) => (
      { attachment: placeOf(picture, frame.pictures), region: regionOf(region, subject.size), channels, type, file }
    ));
    if (subject.signal) frame.aborted = flagFor(subject.signal);
    const finished = this.#readBack(
      () =>
        this.#workers.render.request<"draw", FrameCounters>("draw", { frame }, {
          onWarning: subject.onWarning,
          onProgress: subject.onProgress,
        }),
      requests,
    );
    this.totals.callerMs += performance.now() - began;
    return finished.then(([counters, arrays]) => {
      this.count(counters);
      const { width, height } = requests[0].region;
      const passes = reads.flatMap(({ output }, index) => arrays[index] ? [[output, arrays[index]]] : []);
      return { frame: frame.frame, time: frame.time, width, height, ids, ...Object.fromEntries(passes) };
    });
  }

  /** Has the render Worker keep the scene as it now is, for the flow of the frame that is drawn next. */
  keepNeighbour(subject: FrameSubject, neighbour: Neighbour, visibility: boolean): Promise<void> {
    const { frame } = this.describe({
      ...subject,
      moment: { ...subject.moment, frame: Math.max(0, subject.moment.frame) },
    }, []);
    if (subject.signal) frame.aborted = flagFor(subject.signal);
    const command = { frame, neighbour, visibility: Number(visibility) };
    return this.#workers.timed(
      this.#workers.render.request("keepNeighbour", command, { onWarning: subject.onWarning }),
    );
  }

  count(counters: FrameCounters): void {
    this.totals.lastFrame = counters;
    this.totals.frames++;
  }

  async readBuffer(buffer: number, offset: number, bytes: number): Promise<ArrayBuffer> {
    const [, [copy]] = await this.#readBack(
      () => this.#workers.render.request("publishBuffer", { buffer, offset, bytes }),
      [{ bytes }],
    );
    return copy!.buffer as ArrayBuffer;
  }

  async #readBack<Reply>(
    publish: () => Promise<Reply>,
    reads: (ReadRequest | BufferRead)[],
  ): Promise<[Reply, (Samples | undefined)[]]> {
    const frame = this.#workers.render.nextRequest;
    const publishing = publish();
    const reading = this.#workers.readback.request<"read", (Samples | undefined)[]>("read", { frame, reads });
    this.#workers.holdBack();
    await this.#workers.timed(Promise.allSettled([publishing, reading]));
    // When both fail, it is the render Worker that knows why.
    return [await publishing, await reading];
  }
}
