import { type Graph, PerScene, refuse, type View } from "../../../plugin.ts";
import { Baker } from "./baker.ts";
import occlusionGlsl from "./occlusion.glsl" with { type: "text" };
import { isSurveyed, isTurning, SUN_CASTERS, SURVEY, UNIFORMS } from "./selections.ts";
import type { Sky } from "./sky.ts";
import surveyGlsl from "./survey.glsl" with { type: "text" };

function isWanted({ settings: { occlusion = false }, environment, drawables }: View): boolean {
  if (typeof occlusion !== "boolean") refuse("settings.occlusion is true or false");
  return occlusion && environment !== undefined && drawables.some(isSurveyed);
}

export async function addPasses(graph: Graph): Promise<void> {
  const { createOven } = graph.gpu.software ? await import("./host/oven.ts") : await import("./device/oven.ts");
  const skies = new Map<string, Sky>();
  const bakers = new PerScene(() => new Baker(graph.gpu, skies, createOven(graph.gpu)));
  graph.include("occlusion", occlusionGlsl);
  graph.include("occlusion/survey", surveyGlsl);
  graph.add({
    name: "occlusion",
    reads: (
      view,
    ) => ["uEnvironment", "uEnvironmentSettings", ...[SURVEY, SUN_CASTERS].flatMap((each) => view.inputs(each))],
    writes: UNIFORMS,
    once: true,
    when: isWanted,
    keywords: (view) => isTurning(view) ? ["OCCLUSION", "OCCLUSION_TURNS"] : ["OCCLUSION"],
    shadingCost: 200,
    run: (context) => bakers.of(context.view).run(context),
  });
}
