// Draws each frame's faults from the seed. It runs on the caller's thread.
import { type FramePlace, type Shot, vec3 } from "../../../plugin.ts";
import type { SensorJob } from "./mod.ts";

/** What `scene.settings.sensor` holds. Each may be left out. */
export interface Faults {
  /** A whole number that decides the noise. */
  seed?: number;
  /** The deviation of white, in linear light. Darker colours have less. */
  noise?: number;
  /** A Gaussian's deviation, in pixels. */
  blur?: number;
  /** What red, green and blue light are multiplied by. */
  gains?: readonly number[];
  /** What JPEG's steps are multiplied by: 1 is about a quality of 50. */
  compression?: number;
  /** Factors on the usual. */
  depthNoise?: number;
  depthSteps?: number;
  depthHoles?: number;
  /** Of the depth sensor, in the scene's units. */
  baseline?: number;
}

const RANGES = { noise: [0.004, 0.035], blur: [0.2, 0.9], compression: [0.1, 0.9] } as const;
const BASELINE_OVER_RANGE = 0.075;
/** In stops: from cool to warm, and from green to magenta. */
const WARMTH = 0.25;
const TINT = 0.08;

/** Tells apart the frames between which a camera is set anew: episodes, or else moments in which nothing plays. */
export function surroundingsOf({ episode, plan, run }: Shot, { moment }: FramePlace): number[] {
  return [episode?.(Math.round(moment)) ?? (plan.span || run === "video" ? 0 : Math.round(moment))];
}

/** A sensor is made for its range. By default it is a usual one, scaled by the power of ten nearest to its distance. */
function baselineFor(shot: Shot, { sensorBaseline }: SensorJob): number {
  if (sensorBaseline) return sensorBaseline;
  const { center } = shot.model.bounds();
  const distance = vec3.distance(shot.plan.at(0).camera.worldPosition, center) || 1;
  return BASELINE_OVER_RANGE * 10 ** Math.round(Math.log10(distance));
}

export function drawFaults(shot: Shot, job: SensorJob): void {
  const { sensor, sensorAmount = {}, frameLayout, pass } = job;
  const baseline = pass.includes("sensor-depth") ? baselineFor(shot, job) : undefined;
  const { noise = 1, blur = 1, whiteBalance = 1, compression = 1, ...ofDepth } = sensorAmount;
  shot.eachFrame((frame, place) => {
    const views = Object.entries(place.views).filter(([name]) => typeof frameLayout.views[name] === "number");
    const random = shot.random("sensor", ...surroundingsOf(shot, place), ...views.flat());
    const within = ([least, most]: readonly [number, number]): number => least + (most - least) * random();
    const [warmth, tint] = [WARMTH, TINT].map((stops) => whiteBalance * within([-stops, stops]));
    const ofColor = {
      noise: noise * within(RANGES.noise),
      blur: blur * within(RANGES.blur),
      gains: [warmth + tint, -tint, tint - warmth].map((stops) => 2 ** stops),
      compression: compression * within(RANGES.compression),
    };
    const seed = Math.floor(2 ** 24 * shot.random("sensor noise", frame)());
    shot.scene.settings.sensor = { seed, baseline, ...ofDepth, ...sensor && ofColor } satisfies Faults;
  });
}
