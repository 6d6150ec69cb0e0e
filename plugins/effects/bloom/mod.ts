/** A glow around whatever is brighter than white. */
import {
  BacklotError,
  checkKeys,
  definePlugin,
  type GpuTexture,
  type Options,
  type PassContext,
  type Plugin,
  Shader,
  type Size,
  type View,
} from "../../../plugin.ts";
import combine from "./combine.glsl" with { type: "text" };
import resample from "./resample.glsl" with { type: "text" };

/** How bloom looks. */
export interface BloomOptions {
  /** How much of the light above the threshold is spread; 0.5 by default. */
  intensity?: number;
  /** The light, after exposure, from which things glow; 1 by default. */
  threshold?: number;
  /** How far the glow reaches, as a part of the picture's height; 0.1 by default. */
  radius?: number;
}

const RESAMPLE = new Shader({ name: "bloom resample", fragment: resample });
const COMBINE = new Shader({ name: "bloom combine", fragment: combine });

const levelsFor = ([, height]: Size, radius: number): number => Math.max(1, Math.round(Math.log2(radius * height)) - 1);

/** Halves the picture again and again, then adds the levels back up, which gives a peak with a long tail. */
function glow({ read, target, blit }: PassContext, { threshold, radius }: Required<BloomOptions>): GpuTexture {
  const levels = [read("light")], { size: whole } = levels[0].descriptor, count = levelsFor(whole, radius);
  for (let level = 1; level <= count; level++) {
    const size = whole.map((side) => Math.ceil(side / 2 ** level)) as unknown as Size;
    levels.push(target({ size }));
    blit(RESAMPLE, levels[level], { uSource: levels[level - 1], uThreshold: threshold }, {
      keywords: level === 1 ? ["THRESHOLD"] : [],
    });
  }
  for (let level = count; level > 1; level--) {
    blit(RESAMPLE, levels[level - 1], { uSource: levels[level] }, { blend: "add" });
  }
  return levels[1];
}

/** @internal */
export const BLOOM_OPTIONS = {
  bloom: {
    group: "Look",
    type: "either",
    of: [{ type: "boolean" }, { type: "number", min: 0 }],
    value: "intensity",
    help: "make bright things glow",
  },
} as const satisfies Options;

function withDefaults(options: BloomOptions): Required<BloomOptions> {
  checkKeys("bloom", options, ["intensity", "threshold", "radius"]);
  const { intensity = 0.5, threshold = 1, radius = 0.1 } = options;
  if (intensity >= 0 && threshold >= 0 && radius > 0 && radius <= 1) return { intensity, threshold, radius };
  throw new BacklotError(
    "INVALID_ARGUMENT",
    "bloom needs an intensity and a threshold from 0, and a radius above 0 and up to 1",
  );
}

/** The render Worker may have a user's copy of the plugin beside the default one. The later one alone draws. */
let newest: object | undefined;

/**
 * Adds bloom to every frame of a renderer: `createRenderer({ plugins: [bloom()] })`. One scene can have it by
 * `scene.settings.bloom = { intensity: 0.5 }`, which takes the place of these options.
 */
const bloom: (options?: BloomOptions) => Plugin = definePlugin(import.meta, (options: BloomOptions) => {
  const own = withDefaults(options);
  const lookOf = ({ settings: { bloom } }: View): Required<BloomOptions> =>
    bloom === undefined ? own : withDefaults(bloom || { intensity: 0 });
  return {
    name: "bloom",
    setup: (host) => host.setting("bloom"),
    job: (jobs) =>
      jobs.add({
        options: BLOOM_OPTIONS,
        dress({ scene }, { bloom }) {
          if (bloom) scene.settings.bloom = bloom === true ? {} : { intensity: bloom };
        },
      }),
    render(graph) {
      const self = newest = {};
      const when = (view: View): boolean => self === newest && lookOf(view).intensity > 0;
      let levels = 1;
      graph.add({
        name: "glow",
        reads: ["light"],
        writes: ["bloom/glow"],
        when,
        once: true,
        run(context) {
          levels = levelsFor(context.read("light").descriptor.size, lookOf(context.view).radius);
          context.write("bloom/glow", glow(context, lookOf(context.view)));
        },
      });
      graph.add({
        name: "bloom",
        reads: ["light", "bloom/glow"],
        writes: ["light"],
        when,
        reach: 0,
        run({ view, read, target, blit, write }) {
          const [uSource, uGlow, uIntensity] = [read("light"), read("bloom/glow"), lookOf(view).intensity / levels];
          const result = target({ format: uSource.descriptor.format });
          blit(COMBINE, result, {
            uSource,
            uGlow,
            uIntensity,
            uBackground: view.backgroundColor,
            uPictureSize: view.size,
          });
          write("light", result);
        },
      });
    },
  };
});

export default bloom;
