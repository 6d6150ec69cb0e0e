// Spoils colour and depth as a sensor does. It runs on the render Worker.
import {
  type FinishedPicture,
  type GpuTexture,
  type Graph,
  type PassContext,
  type SceneSelection,
  Shader,
  type View,
} from "../../../plugin.ts";
import color from "./color.glsl" with { type: "text" };
import depth from "./depth.glsl" with { type: "text" };
import type { Faults } from "./faults.ts";
import random from "./random.glsl" with { type: "text" };

const COLOR = new Shader({ name: "sensor's colour", fragment: color });
const DEPTH = new Shader({ name: "sensor's depth", fragment: depth });
/** Those of a usual sensor, in pixels and metres. */
const SENSOR_FOCAL = 580;
const USUAL_BASELINE = 0.075;
/** What a sensor's pattern passes through. */
const GLASS: SceneSelection = {
  output: "data",
  passes: ["depth"],
  filter: ({ material, mode }) =>
    (material.value("_Transmission")?.[0] ?? 0) > 0.5 ||
    (mode !== "Opaque" && mode !== "Cutout" && (material.value("_Color")?.[3] ?? 1) < 0.5),
};

/** `focal` is the picture's focal length, in pixels. */
const faultsOf = ({ settings }: View): Faults & { focal: number } =>
  settings["sensor/faults"] as Faults & { focal: number };

function spoilColor({ view, target, blit }: PassContext, { texture, isBottomUp }: FinishedPicture): void {
  const { seed = view.frame, noise = 0, blur = 0, gains = [1, 1, 1], compression = 0 } = faultsOf(view) ?? {};
  if (!noise && !blur && !compression && gains.every((gain) => gain === 1)) return;
  const { x, y, height } = view.tile;
  const top = view.size[1] - y - height;
  const values = {
    uSeed: seed,
    uNoise: noise,
    uBlur: blur,
    uGains: gains,
    uCompression: compression,
    uCorner: [x, isBottomUp ? top + height - 1 : top],
    uDown: isBottomUp ? -1 : 1,
  };
  const steps = ["BLUR_ACROSS", "EXPOSE", ...compression ? ["TO_WAVES", "QUANTISE", "FROM_WAVES", "TO_COLOR"] : []];
  let source: GpuTexture = texture;
  for (const step of steps) {
    const result = step === steps.at(-1) ? texture : target({ format: "rgba32f" });
    blit(COLOR, result, { ...values, uSource: source }, { keywords: [step] });
    source = result;
  }
}

/** Through a curved lens, a view is finer than the picture. */
const finenessOf = (view: View): number =>
  Math.max(1, Math.round(view.viewpoint.projection[5] * view.size[1] / 2 / faultsOf(view).focal));

function findGlass({ target, drawScene, write }: PassContext): void {
  const depths = target({ format: "r32f" });
  drawScene({ ...GLASS, color: [depths] });
  write("sensor/glass", depths);
}

function spoilDepth({ view, read, target, blit, write }: PassContext): void {
  const { seed = view.frame, depthNoise = 1, depthSteps = 1, depthHoles = 1, baseline = USUAL_BASELINE, focal } =
    faultsOf(view);
  const result = target({ format: "r32f" });
  blit(DEPTH, result, {
    uDepth: read("depth"),
    uGlass: read("sensor/glass"),
    uSeed: seed,
    uAmounts: [depthNoise, depthSteps, depthHoles],
    uFocal: focal,
    uShift: SENSOR_FOCAL * baseline,
    uFineness: finenessOf(view),
    uCorner: [view.tile.x, view.tile.y],
  });
  write("sensor-depth", result);
}

export function addPasses(graph: Graph): void {
  graph.include("sensor/random", random);
  graph.finish(spoilColor);
  graph.add({
    name: "find glass",
    reads: (view) => view.inputs(GLASS),
    writes: ["sensor/glass"],
    reach: 0,
    run: findGlass,
  });
  graph.add({
    name: "sensor's depth",
    reads: ["depth", "sensor/glass"],
    writes: ["sensor-depth"],
    reach: (view) => 2 * finenessOf(view),
    run: spoilDepth,
  });
}
