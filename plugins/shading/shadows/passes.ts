import { type Gpu, type GpuBuffer, type Graph, type LightState, multiply, type Pass } from "../../../plugin.ts";
import shadowsGlsl from "./shadows.glsl" with { type: "text" };
import { castsFor, shadowViewpoints } from "./viewpoints.ts";

/** From clip space to a map's coordinates. */
const TO_MAP = [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1];

/** Point lights have maps of their own kind: six each, and smaller. */
function shadowPass(gpu: Gpu, kind: "Beam" | "Point"): Pass {
  const names = { maps: `u${kind}ShadowMaps`, lights: `${kind}ShadowLights`, matrices: `${kind}ShadowMatrices` };
  const casts = ({ shadow, type }: LightState): boolean =>
    shadow !== undefined && (type === "point") === (kind === "Point");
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

      const fromCamera = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...view.viewpoint.position, 1];
      const matrices = all.flatMap(({ projection, view }) =>
        [TO_MAP, projection, multiply(view, fromCamera)].reduce(multiply)
      );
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

export function addPasses(graph: Graph): void {
  graph.include("shadows", shadowsGlsl);
  graph.add(shadowPass(graph.gpu, "Beam"));
  graph.add(shadowPass(graph.gpu, "Point"));
}
