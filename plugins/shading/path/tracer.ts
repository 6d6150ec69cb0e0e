// One frame of the path tracer: rounds of samples, each over the pixels that are still noisy.
import type { Drawable, Gpu, GpuTexture, PassContext } from "../../../plugin.ts";
import { cameraValues } from "./camera.ts";
import { develop } from "./develop.ts";
import { Film } from "./film.ts";
import { lightChances } from "./lighting.ts";
import { Sampler, type Work } from "./sampler.ts";
import { isGround, SceneCache } from "./scene/cache.ts";
import { materialKeywords } from "./scene/materials.ts";
import { Sky } from "./scene/sky.ts";
import { type PathSettings, settingsOf } from "./settings.ts";
import { CATCHER, PATHS } from "./shaders.ts";

/** Every pixel gets this many before its noise is judged. */
const FIRST_SAMPLES = 16;
const MOST_SAMPLES = 1024;
const GROUND_SAMPLES = 64;
/** A pixel is done when its error over the root of its samples is below this. That spends them where they gain most. */
const TOLERANCE = 0.002;
/** In exposed light. The sun's caustics would otherwise be specks that no denoiser can tell from glints. */
const CAUSTIC_LIMIT = 32;

/** The number of samples after a round. */
const nextGoal = (samples: number): number =>
  samples + Math.max(FIRST_SAMPLES, 2 ** Math.floor(Math.log2(samples) - 1));

export class Tracer {
  readonly #scenes: SceneCache;
  readonly #sky: Sky;
  readonly #sampler: Sampler;

  constructor(readonly gpu: Gpu) {
    this.#scenes = new SceneCache(gpu);
    this.#sky = new Sky(gpu);
    this.#sampler = new Sampler(gpu);
  }

  async draw(context: PassContext): Promise<GpuTexture> {
    const { view } = context, settings = settingsOf(view), ground = view.drawables.find(isGround);
    const { paths, catcher } = await this.#describe(context, settings, ground);
    using film = new Film(this.gpu, context, view.size, ground !== undefined);
    const most = settings.samples ?? Math.ceil(MOST_SAMPLES / settings.noise);
    if (catcher) {
      await this.#catchShadow(context, film, catcher, settings.samples ?? Math.ceil(GROUND_SAMPLES / settings.noise));
    }
    while (film.samples < most && film.pixels.length > 0) {
      await this.#sample(context, film, paths, Math.min(most, nextGoal(film.samples)), most, settings);
      if (!settings.samples) film.keepNoisy(context, (TOLERANCE * settings.noise) ** 2 * film.samples);
    }
    return develop(context, film, settings.denoise, ground);
  }

  async #sample(
    context: PassContext,
    film: Film,
    paths: Work,
    uGoal: number,
    most: number,
    { samples }: PathSettings,
  ): Promise<void> {
    const { pixels, size } = film, values = { ...paths.values, ...film.sums, uPixels: film.list(pixels), uGoal };
    // With no fixed count, the pixels that are left are guessed to need as many again.
    const spent = film.spent, round = pixels.length * (uGoal - film.samples);
    const expected = samples ? size[0] * size[1] * most : spent + round + pixels.length * Math.min(uGoal, most - uGoal);
    await this.#sampler.run(context, { ...paths, values }, pixels.length, (part) => {
      film.done = Math.max(film.done, (spent + part * round) / expected);
      return context.progress(film.done);
    });
    film.spent += round;
    film.samples = uGoal;
  }

  async #catchShadow(context: PassContext, film: Film, catcher: Work, uGoal: number): Promise<void> {
    const values = { ...catcher.values, uCaught: film.caught!, uPixels: film.list(), uGoal };
    await this.#sampler.run(
      context,
      { ...catcher, values },
      film.size[0] * film.size[1],
      () => context.progress(film.done),
    );
  }

  /** What the shaders need to know of a view. */
  async #describe(
    context: PassContext,
    settings: PathSettings,
    ground: Drawable | undefined,
  ): Promise<{ paths: Work; catcher?: Work }> {
    const { view, view: { environment, backgroundColor: [red, green, blue, alpha] } } = context;
    const scene = await this.#scenes.read(context), sky = await this.#sky.read(context);
    const uLightChances = lightChances(view, scene, sky?.mean ?? 0), punctual = uLightChances[2] > 0;
    const values = { ...scene.values, ...sky?.values, ...cameraValues(view, scene.centre, settings), uLightChances };
    const keywordsFor = (straightThroughGlass: boolean): string[] =>
      [
        ...new Set(scene.materials.flatMap((drawable) => materialKeywords(drawable, straightThroughGlass))),
        ...scene.keywords,
        ...sky ? ["SKY"] : [],
        ...punctual ? ["LIGHTS"] : [],
        ...settings.fStop ? ["DEPTH_OF_FIELD"] : [],
      ].sort();
    const shown = environment?.panorama !== undefined;
    const look = {
      // The background is drawn as the rasteriser draws it, unless it too must be blurred.
      uSkyShown: [+(shown && environment.blur === 0 && settings.fStop !== undefined), +shown],
      uBackdrop: [red, green, blue].map((value) => 1 + alpha * (value - 1)),
      uBounces: settings.bounces,
      uCausticLimit: settings.denoise ? CAUSTIC_LIMIT : 1e30,
    };
    const paths = { shader: PATHS, keywords: keywordsFor(punctual), values: { ...values, ...look } };
    if (!ground) return { paths };
    const uGround = [...ground.bounds.center.map((value, axis) => value - scene.centre[axis]), ground.bounds.size[0]];
    return { paths, catcher: { shader: CATCHER, keywords: keywordsFor(true), values: { ...values, uGround } } };
  }
}
