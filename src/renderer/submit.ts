// Sends one piece of work down the pipeline, and joins the replies of the Workers that it passes through.
import { checkChoice } from "../base/names.ts";
import { checkArgument } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import type { FrameCounters } from "../channel/protocol.ts";
import type { BufferRead, PixelFormat, ReadRequest, Region, Samples } from "../data/output.ts";
import type { FrameRequest } from "../data/view.ts";
import type { Camera } from "../scene/camera.ts";
import type { Scene } from "../scene/scene.ts";
import type { Workers } from "./workers.ts";
import {
  DEFAULT_FPS,
  type DrawOptions,
  type FrameInfo,
  type Moment,
  NORMAL_SPACES,
  type PassName,
  regionOf,
} from "./frame.ts";
import type { IdRange } from "./scene_mirror.ts";
import type { Views } from "./views.ts";

/** One copy out of a frame: into an open file, or else back to the caller. */
export type Read = PixelFormat & { pass: PassName; region?: Region; output?: number; opaque?: boolean };

/** Everything that decides a frame. */
export interface FrameSubject extends DrawOptions {
  scene: Scene;
  camera: Camera;
  size: Size;
  moment: Moment;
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
    const { fps = DEFAULT_FPS, antialias = true, normalSpace = "world" } = options;
    checkChoice("a space for normals", normalSpace, NORMAL_SPACES);
    checkArgument(Number.isInteger(moment.frame) && moment.frame >= 0, `a frame's number cannot be ${moment.frame}`);
    checkArgument(fps > 0 && Number.isFinite(moment.time + fps), "`time` must be finite, and `fps` above 0");
    const passes = [...new Set(reads.map(({ pass }) => pass))];
    const colors = reads.filter(({ pass }) => pass === "color" || pass === "light");
    const wishes = { opaque: colors.some(({ opaque }) => opaque), listIds: passes.includes("id"), time: moment.time };
    const { ids, ...views } = this.#views.snapshot(scene, camera, size, wishes);
    const deep = colors.some(({ type }) => type !== "uint8");
    this.totals.callerMs += performance.now() - began;
    return { frame: { ...views, ...moment, passes, deep, antialias, normalSpace, fps }, ids };
  }

  /** Gives the frame with an array for each read that has no output. It throws at once if nothing was sent. */
  draw(subject: FrameSubject, reads: Read[]): Promise<FrameInfo> {
    const { frame, ids } = this.describe(subject, reads);
    const began = performance.now();
    const requests = reads.map(({ pass, region, channels, type, output }) => (
      { attachment: frame.passes.indexOf(pass), region: regionOf(region, subject.size), channels, type, output }
    ));
    const finished = this.#readBack(
      () => this.#workers.render.request<"draw", FrameCounters>("draw", { frame }),
      requests,
    );
    this.totals.callerMs += performance.now() - began;
    return finished.then(([counters, arrays]) => {
      this.count(counters);
      const { width, height } = requests[0].region;
      const passes = reads.flatMap(({ pass }, index) => arrays[index] ? [[pass, arrays[index]]] : []);
      return { ...subject.moment, width, height, ids, ...Object.fromEntries(passes) };
    });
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
    await Promise.allSettled([publishing, reading]);
    // When both fail, it is the render Worker that knows why.
    return [await publishing, await reading];
  }
}
