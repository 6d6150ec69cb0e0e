import type { Gpu, GpuBuffer, Graph, Pass } from "../../../plugin.ts";
import { albedoTablePass } from "./albedo_table.ts";
import areaLight from "./area_light.glsl" with { type: "text" };
import gem from "./gem.glsl" with { type: "text" };
import projection from "./projection.glsl" with { type: "text" };
import { isDenseGlass } from "./solids.ts";
import brdf from "./brdf.glsl" with { type: "text" };
import glassLayers from "./glass_layers.glsl" with { type: "text" };
import glassPeel from "./glass_peel.glsl" with { type: "text" };
import glassSlice from "./glass_slice.glsl" with { type: "text" };
import iridescence from "./iridescence.glsl" with { type: "text" };
import lighting from "./lighting.glsl" with { type: "text" };
import lights from "./lights.glsl" with { type: "text" };
import { lightsPass } from "./lights.ts";
import material from "./material.glsl" with { type: "text" };
import pbr from "./pbr.glsl" with { type: "text" };
import { refractionPass } from "./refraction.ts";
import transmission from "./transmission.glsl" with { type: "text" };

function gemsPass(gpu: Gpu): Pass {
  let buffer: GpuBuffer | undefined;
  return {
    name: "gems",
    writes: ["GemFacets", "uGem"],
    once: true,
    when: ({ drawables }) => drawables.some((each) => each.keywords.has("TRANSMISSION") && isDenseGlass(each)),
    keywords: (_, own) => own.has("TRANSMISSION") ? ["GEMS"] : [],
    run: async (context) => (await import("./gems.ts")).writeGems(context, buffer ??= gpu.buffer()),
  };
}

export function addPasses(graph: Graph): void {
  graph.include("standard/area_light", areaLight);
  graph.include("standard/gem", gem);
  graph.include("standard/projection", projection);
  graph.add(gemsPass(graph.gpu));
  graph.include("lights", lights);
  graph.include("standard", material);
  graph.include("standard/lighting", lighting);
  graph.include("standard/pbr", pbr);
  graph.include("standard/brdf", brdf);
  graph.include("standard/glass_layers", glassLayers);
  graph.include("standard/glass_peel", glassPeel);
  graph.include("standard/glass_slice", glassSlice);
  graph.include("standard/iridescence", iridescence);
  graph.include("standard/transmission", transmission);
  graph.add(albedoTablePass(graph.gpu));
  graph.add(lightsPass(graph.gpu));
  graph.add(refractionPass(graph.gpu));
}
