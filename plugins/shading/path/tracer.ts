// Draws the path tracer's frames: a finished one, one pose of a blurred one, or the next stage of a window's.
import {
  BacklotError,
  catchesShadows,
  type Gpu,
  type GpuTexture,
  type PassContext,
  PerScene,
  type View,
} from "../../../plugin.ts";
import type { Denoiser } from "./denoise/denoiser.ts";
import { develop } from "./develop.ts";
import { Film } from "./film.ts";
import { rounds, type Step } from "./rounds.ts";
import { Sampler } from "./sampler.ts";
import { SceneCache } from "./scene/cache.ts";
import { Sky } from "./scene/sky.ts";
import { settingsOf } from "./settings.ts";
import { workFor } from "./work.ts";

/** How long a window's frame works before it looks whether the camera has moved. */
const LIVE_MS = 200;

/** A window's picture of one unchanged view. */
interface Refinement {
  key: string;
  picture: GpuTexture;
  film?: Film;
  steps?: Generator<Step>;
}

const keyOf = (view: View): string => {
  const { revision, size, time, viewpoint, lights, environment, exposure, backgroundColor, settings } = view;
  return JSON.stringify([revision, size, time, viewpoint, lights, environment, exposure, backgroundColor, settings]);
};

class KeptScene implements Disposable {
  readonly cache: SceneCache;
  /** The film whose shutter is open, and which frame and pose it waits for. */
  open: { film: Film; awaits: string } | undefined;

  constructor(gpu: Gpu) {
    this.cache = new SceneCache(gpu);
  }

  [Symbol.dispose](): void {
    this.cache[Symbol.dispose]();
    this.open?.film[Symbol.dispose]();
  }
}

export class Tracer {
  readonly #scenes: PerScene<KeptScene>;
  /** That of the frame in hand. */
  #scene!: KeptScene;
  readonly #sky: Sky;
  readonly #sampler: Sampler;
  /** That of the frame in hand. A window's rounds go on through many. */
  #context!: PassContext;
  #denoiser: Denoiser | undefined;
  #refinement: Refinement | undefined;

  constructor(readonly gpu: Gpu) {
    this.#scenes = new PerScene(() => new KeptScene(gpu));
    this.#sky = new Sky(gpu);
    this.#sampler = new Sampler(gpu);
  }

  draw(context: PassContext): Promise<GpuTexture> {
    this.#context = context;
    this.#scene = this.#scenes.of(context.view);
    return context.view.live ? this.#refine(context) : this.#expose(context);
  }

  #newFilm(context: PassContext): Film {
    return new Film(this.gpu, context, context.view.tile.size, context.view.drawables.some(catchesShadows));
  }

  async #roundsFor(context: PassContext, film: Film): Promise<Generator<Step>> {
    const { view, view: { pose, live: eager } } = context;
    const settings = settingsOf(view);
    const work = workFor(view, await this.#scene.cache.read(context), await this.#sky.read(context), settings);
    return rounds(this.#sampler, (...call) => this.#context.dispatch(...call), film, work, { settings, pose, eager });
  }

  async #develop(context: PassContext, film: Film): Promise<GpuTexture> {
    if (!settingsOf(context.view).denoise) return await develop(context, film, undefined);
    this.#denoiser ??= new (await import("./denoise/denoiser.ts")).Denoiser(this.gpu);
    return await develop(context, film, this.#denoiser);
  }

  async #expose(context: PassContext): Promise<GpuTexture> {
    const { pose, size, frame } = context.view;
    this.#forget(); // The tables that its rounds read may be replaced.
    using stack = new DisposableStack();
    const open = pose && this.#scene.open;
    if (open) this.#scene.open = undefined;
    const goesOn = open?.awaits === `${size} ${frame} ${pose?.index}`;
    if (!goesOn) open?.film[Symbol.dispose]();
    if (pose && pose.index > 0 && !goesOn) {
      throw new BacklotError("INVALID_ARGUMENT", "a scene's motion is blurred in one run at a time");
    }
    const film = stack.use(goesOn ? open.film : this.#newFilm(context));
    for (const { done } of await this.#roundsFor(context, film)) await context.progress(done);
    if (!pose || pose.index === pose.count - 1) return await this.#develop(context, film);
    this.#scene.open = { film, awaits: `${size} ${frame} ${pose.index + 1}` };
    stack.move();
    return context.target();
  }

  async #refine(context: PassContext): Promise<GpuTexture> {
    const { view } = context;
    const key = keyOf(view);
    if (this.#refinement?.key !== key) {
      this.#forget();
      const picture = this.gpu.texture({ label: "live picture", size: view.size, format: "rgba32f" });
      this.#refinement = { key, picture };
      context.drawScene({ output: "light", color: picture });
      context.drawAgain();
      return picture;
    }
    const refinement = this.#refinement;
    const film = refinement.film ??= this.#newFilm(context);
    const steps = refinement.steps ??= await this.#roundsFor(context, film);
    for (const end = performance.now() + LIVE_MS; performance.now() < end;) {
      const step = steps.next();
      if (step.done) return refinement.picture;
      if (!step.value.whole) continue;
      refinement.picture.copy(await this.#develop(context, film));
      break;
    }
    context.drawAgain();
    return refinement.picture;
  }

  #forget(): void {
    this.#refinement?.picture.dispose();
    this.#refinement?.film?.[Symbol.dispose]();
    this.#refinement = undefined;
  }
}
