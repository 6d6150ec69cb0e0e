// The order in which a film is filled: rounds of samples, each over the pixels that are still noisy.
import type { PassContext, Pose } from "../../../plugin.ts";
import type { Film } from "./film.ts";
import type { Sampler } from "./sampler.ts";
import type { PathSettings } from "./settings.ts";
import type { FrameWork } from "./work.ts";

/** Every pixel gets this many before its noise is judged. */
const FIRST_SAMPLES = 16;
const MOST_SAMPLES = 1024;
const GROUND_SAMPLES = 32;
/** A pixel that is quiet in one pose may not be in the next, so with a shutter all get this many in each. */
const SAMPLES_A_POSE = 8;
/** A pixel is done when its error over the root of its samples is below this. That spends them where they gain most. */
const TOLERANCE = 0.002;

export interface Plan {
  settings: PathSettings;
  pose?: Pose;
  /** Starts with small rounds, which change nothing in the end. */
  eager: boolean;
}

/** What is known after a dispatch. */
export interface Step {
  /** A guess at the part of the frame that is done. */
  done: number;
  /** Whether the film is fit to be developed. */
  whole: boolean;
}

function nextGoal(samples: number, eager: boolean): number {
  if (samples < FIRST_SAMPLES) return eager ? Math.max(1, 4 * samples) : FIRST_SAMPLES;
  return samples + Math.max(FIRST_SAMPLES, 2 ** Math.floor(Math.log2(samples) - 1));
}

export function* rounds(
  sampler: Sampler,
  dispatch: PassContext["dispatch"],
  film: Film,
  { paths, misses, catcher }: FrameWork,
  { settings: { samples, noise }, pose, eager }: Plan,
): Generator<Step> {
  const adaptive = !samples && !pose;
  const area = film.size[0] * film.size[1];
  const total = samples ?? Math.ceil((pose ? SAMPLES_A_POSE * pose.count : MOST_SAMPLES) / noise);
  const most = pose ? Math.floor(total * (pose.index + 1) / pose.count) : total;
  let spent = area * film.samples;
  let done = spent / (area * total);
  while (film.samples < most && film.pixels.count > 0) {
    const { pixels } = film;
    const uGoal = Math.min(most, nextGoal(film.samples, eager));
    const round = pixels.count * (uGoal - film.samples);
    // With no fixed count, the pixels that are left are guessed to need four times as many again.
    const expected = adaptive ? spent + round + pixels.count * Math.min(4 * uGoal, total - uGoal) : area * total;
    const uPixels = pixels.table;
    const values = { ...paths.values, ...film.sums, ...film.guides, uPixels, uGoal };
    if (misses && pixels.count === area) {
      const values = { ...misses.values, uCounts: film.sums.uCounts, uPixels, uGoal };
      for (const _ of sampler.run(dispatch, { ...misses, values }, area)) yield { done, whole: false };
    }
    for (const part of sampler.run(dispatch, { ...paths, values }, pixels.count)) {
      yield { done: done = Math.max(done, (spent + part * round) / expected), whole: false };
    }
    // The ground's noise is not measured, so it gets its full count as soon as there is no hurry.
    if (catcher && (!adaptive || uGoal <= FIRST_SAMPLES)) {
      const goal = adaptive && uGoal === FIRST_SAMPLES ? Math.ceil(GROUND_SAMPLES / noise) : uGoal;
      const values = { ...catcher.values, uCaught: film.caught!, uPixels: film.allPixels.table, uGoal: goal };
      for (const _ of sampler.run(dispatch, { ...catcher, values }, area)) yield { done, whole: false };
    }
    spent += round;
    film.samples = uGoal;
    if (adaptive && uGoal >= FIRST_SAMPLES) film.keepNoisy(dispatch, (TOLERANCE * noise) ** 2 * uGoal);
    yield { done, whole: true };
  }
}
