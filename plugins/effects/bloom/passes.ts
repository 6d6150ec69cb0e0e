import { type GpuTexture, type Graph, type PassContext, Shader, type Size, type View } from "../../../plugin.ts";
import combine from "./combine.glsl" with { type: "text" };
import { type BloomOptions, withDefaults } from "./look.ts";
import resample from "./resample.glsl" with { type: "text" };

const RESAMPLE = new Shader({ name: "bloom resample", fragment: resample });
const COMBINE = new Shader({ name: "bloom combine", fragment: combine });

const levelsFor = ([, height]: Size, radius: number): number => Math.max(1, Math.round(Math.log2(radius * height)) - 1);

/** Halves the picture again and again, then adds the levels back up, which gives a peak with a long tail. */
function glow({ read, target, blit }: PassContext, { threshold, radius }: Required<BloomOptions>): GpuTexture {
  const levels = [read("light")];
  const { size: whole } = levels[0].descriptor;
  const count = levelsFor(whole, radius);
  for (let level = 1; level <= count; level++) {
    const size: Size = [Math.ceil(whole[0] / 2 ** level), Math.ceil(whole[1] / 2 ** level)];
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

/** `own` is the look of a scene that has no setting. */
export function addPasses(graph: Graph, own: Required<BloomOptions>): void {
  const lookOf = ({ settings: { bloom } }: View): Required<BloomOptions> =>
    bloom === undefined ? own : withDefaults(bloom || { intensity: 0 });
  const when = (view: View): boolean => lookOf(view).intensity > 0;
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
      const uSource = read("light");
      const uGlow = read("bloom/glow");
      const uIntensity = lookOf(view).intensity / levels;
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
}
