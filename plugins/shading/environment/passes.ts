import type { Graph, Pass } from "../../../plugin.ts";
import environmentGlsl from "./environment.glsl" with { type: "text" };

const lightingPass: Pass = {
  name: "environment",
  writes: ["uEnvironment", "uEnvironmentSettings"],
  once: true,
  when: ({ environment }) => environment !== undefined,
  keywords: ["ENVIRONMENT"],
  async run({ view, texture, write }) {
    const { lighting, rotation, intensity, blur } = view.environment!;
    const angle = rotation * Math.PI / 180;
    write("uEnvironment", await texture(lighting));
    write("uEnvironmentSettings", [Math.cos(angle), Math.sin(angle), intensity, blur]);
  },
};

const panoramaPass: Pass = {
  name: "panorama",
  writes: ["uPanorama"],
  once: true,
  when: ({ environment }) => environment?.panorama !== undefined,
  keywords: ({ environment }) => environment!.blur > 0 ? ["BLURRED_SKY"] : [],
  async run({ view, texture, write }) {
    write("uPanorama", { texture: await texture(view.environment!.panorama!), sampling: { wrapU: "repeat" } });
  },
};

export function addPasses(graph: Graph): void {
  graph.include("environment", environmentGlsl);
  graph.add(lightingPass);
  graph.add(panoramaPass);
}
