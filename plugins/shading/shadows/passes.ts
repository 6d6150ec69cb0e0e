import { type Gpu, type GpuBuffer, type Graph, type LightState, type Pass, PerScene } from "../../../plugin.ts";
import penumbraGlsl from "./penumbra.glsl" with { type: "text" };
import shadowsGlsl from "./shadows.glsl" with { type: "text" };
import type { SoftMaps } from "./soft_maps.ts";
import { castsFor, isSoft, shadowViewpoints, toMapOf } from "./viewpoints.ts";

/** Point lights have maps of their own kind: six each, and smaller. */
function shadowPass(gpu: Gpu, kind: "Beam" | "Point"): Pass {
  const names = { maps: `u${kind}ShadowMaps`, lights: `${kind}ShadowLights`, matrices: `${kind}ShadowMatrices` };
  const casts = (light: LightState): boolean =>
    light.shadow !== undefined && !isSoft(light) && (light.type === "point") === (kind === "Point");
  const buffers = new Map<string, GpuBuffer>();
  return {
    name: `${kind.toLowerCase()} shadows`,
    reads: (view) => view.inputs({ output: "shadow" }),
    writes: Object.values(names),
    once: true,
    when: ({ lights }) => lights.some(casts),
    keywords: [`${kind.toUpperCase()}_SHADOWS`],
    run({ view, target, drawScene, write }) {
      const side = Math.max(...view.lights.filter(casts).map(({ shadow }) => shadow!.resolution));
      const viewpoints = view.lights.map((light) => casts(light) ? shadowViewpoints(light, view.drawables) : []);
      const all = viewpoints.flat();
      const depth = target({ format: "depth", size: [side, side], layers: all.length });
      viewpoints.forEach((own, index) => {
        if (own.length === 0) return;
        const filter = castsFor(view.lights[index], view.drawables);
        for (const viewpoint of own) {
          drawScene({ output: "shadow", depth, layer: all.indexOf(viewpoint), viewpoint, filter });
        }
      });

      const matrices = all.flatMap((viewpoint) => toMapOf(viewpoint, view.viewpoint.position));
      // Per light: its first layer or -1, its blur's radius in the map, and the world's size of the map per unit of w.
      const lights = viewpoints.flatMap(([first], index) => {
        const { softness = 0, resolution = 1 } = view.lights[index].shadow ?? {};
        return first ? [all.indexOf(first), softness / resolution, 2 / first.projection[5], 0] : [-1, 0, 0, 0];
      });
      for (const [name, values] of [[names.lights, lights], [names.matrices, matrices]] as const) {
        const buffer = buffers.getOrInsertComputed(name, () => gpu.buffer());
        buffer.write(Float32Array.from(values));
        write(name, buffer);
      }
      write(names.maps, depth);
    },
  };
}

function softShadowPass(gpu: Gpu): Pass {
  let maps: PerScene<SoftMaps> | undefined;
  return {
    name: "soft shadows",
    reads: (view) => view.inputs({ output: "shadow" }),
    writes: ["uSoftShadowMaps", "SoftShadowLights", "SoftShadowFaces"],
    once: true,
    when: ({ lights }) => lights.some(isSoft),
    keywords: ["SOFT_SHADOWS"],
    shadingCost: 1000,
    async run(context) {
      const { SoftMaps } = await import("./soft_maps.ts");
      maps ??= new PerScene(() => new SoftMaps(gpu));
      maps.of(context.view).run(context);
    },
  };
}

export function addPasses(graph: Graph): void {
  graph.include("shadows/penumbra", penumbraGlsl);
  graph.add(softShadowPass(graph.gpu));
  graph.include("shadows", shadowsGlsl);
  graph.add(shadowPass(graph.gpu, "Beam"));
  graph.add(shadowPass(graph.gpu, "Point"));
}
