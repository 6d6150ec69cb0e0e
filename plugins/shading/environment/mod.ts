/** Light from all around: HDR files, the built-in studios, their filtering, and the sky behind a scene. */
import { definePlugin, type Pass, type Pixels, type Plugin, Shader, STUDIOS } from "../../../plugin.ts";
import environmentGlsl from "./environment.glsl" with { type: "text" };
import { exrDecoder, hdrDecoder } from "./decoders.ts";
import { environmentFeature, SKY_NAMES } from "./job.ts";
import skyGlsl from "./sky.glsl" with { type: "text" };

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

async function generateStudio(name: (typeof STUDIOS)[number]): Promise<Pixels> {
  const [{ studioPanorama }, { LAYOUTS }] = await Promise.all([import("./studio.ts"), import("./studio_layouts.ts")]);
  return studioPanorama(LAYOUTS[name]);
}

const environment: () => Plugin = definePlugin(import.meta, () => ({
  name: "environment",
  setup(host) {
    const shader = new Shader({ name: "Sky", fragment: skyGlsl });
    host.shader(shader);
    for (const name of SKY_NAMES) host.background(name, { shader, showsEnvironment: true });
  },
  job: (jobs) => jobs.add(environmentFeature),
  load(assets) {
    assets.image(hdrDecoder);
    assets.image(exrDecoder);
    for (const name of STUDIOS) assets.generator(name, { version: 2, generate: () => generateStudio(name) });
    assets.generator("environment", {
      version: 3,
      mipmaps: false,
      generate: async (panorama) => (await import("./filter.ts")).filterEnvironment(panorama!),
    });
  },
  render(graph) {
    graph.include("environment", environmentGlsl);
    // Shaders name it whether or not the plugin that fills it in is there.
    graph.include("occlusion", "");
    graph.add(lightingPass);
    graph.add(panoramaPass);
  },
}));

export default environment;
