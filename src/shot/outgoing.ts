// Draws the take before, for the frames in which it still shows under the next one.
import { Texture } from "../material/texture.ts";
import type { OutputNames } from "../job/task.ts";
import type { Shot } from "../plugin/shot.ts";
import { formOf } from "../renderer/formats.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { ShotContext } from "./input.ts";
import type { ReadyShot } from "./shot.ts";
import type { ReadyTake } from "./take.ts";

export class Outgoing implements Disposable {
  readonly #context: ShotContext & { renderer: Renderer };
  readonly #ready: ReadyShot;
  readonly #names: OutputNames;
  #texture: Texture | undefined;
  /** The frame that was asked for last, and the take that was given its picture. */
  #frame: number | undefined;
  #holder: Shot | undefined;

  constructor(context: ShotContext & { renderer: Renderer }, ready: ReadyShot, names: OutputNames) {
    this.#context = context;
    this.#ready = ready;
    this.#names = names;
  }

  /** Sets the `outgoing` of a frame's take. It gives a promise only where there is something to draw. */
  drawFor(frame: number): Promise<void> | undefined {
    if (frame === this.#frame) return undefined;
    this.#frame = frame;
    if (this.#holder) this.#holder.outgoing = undefined;
    const { current, outgoing } = this.#ready.takesOf(frame);
    if (!outgoing || !this.#context.job.pass.includes("color")) return undefined;
    return this.#draw(outgoing, frame).then(() => {
      this.#holder = Object.assign(current.shot, { outgoing: this.#texture });
    });
  }

  [Symbol.dispose](): void {
    this.#texture?.dispose();
  }

  async #draw({ shot: { scene, shutter }, plan, cameraFor }: ReadyTake, frame: number): Promise<void> {
    const { renderer, job: { fps, antialias, tile, limit: limits }, signal, onWarning } = this.#context;
    const { format } = formOf(renderer.formats, this.#names.picture(frame, "color"), "color");
    const frames = renderer.frames(scene, cameraFor(frame), {
      frame,
      count: 1,
      timeOf: (frame) => plan.timeOf(frame),
      update: ({ frame }) => cameraFor(frame),
      size: plan.sizeOf(frame),
      opaque: !format.alpha,
      fps,
      antialias,
      tile,
      shutter,
      limits,
      signal,
      onWarning,
    });
    for await (const { width, height, color: data } of frames) {
      if (this.#texture) this.#texture.update({ width, height, data });
      else this.#texture = Texture.fromPixels({ width, height, data }, "the take before");
    }
  }
}
