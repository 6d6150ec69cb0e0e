/** Light from all around: HDR files, the built-in studios, their filtering, and the sky behind a scene. */
import { definePlugin, type Pixels, type Plugin, Shader, STUDIOS } from "../../../plugin.ts";
import { environmentFeature, followingFeature, groundingFeature, SKY_NAMES } from "./job.ts";
import skyGlsl from "./sky.glsl" with { type: "text" };

/** "#?", and OpenEXR's magic number. */
const HDR_SIGNATURE = "233f";
const EXR_SIGNATURE = "762f3101";

async function generateStudio(name: (typeof STUDIOS)[number]): Promise<Pixels> {
  const [{ studioPanorama }, { LAYOUTS }] = await Promise.all([import("./studio.ts"), import("./studio_layouts.ts")]);
  return studioPanorama(LAYOUTS[name]);
}

const environment: () => Plugin = definePlugin(import.meta, () => ({
  name: "environment",
  lazy: true,
  setup(host) {
    const shader = new Shader({ name: "Sky", fragment: skyGlsl });
    host.shader(shader);
    host.setting("environmentGround");
    // It tells what bakes light that the rotation changes from frame to frame.
    host.setting("environmentTurns");
    for (const name of SKY_NAMES) host.background(name, { shader, showsEnvironment: true });
  },
  job(jobs) {
    jobs.add(environmentFeature);
    jobs.add(groundingFeature);
    jobs.add(followingFeature);
  },
  load(assets) {
    assets.image({
      matches: (bytes) => bytes.subarray(0, 2).toHex() === HDR_SIGNATURE,
      decode: async (bytes, context) => (await import("./decoders.ts")).decodeHdr(bytes, context),
    });
    assets.image({
      matches: (bytes) => bytes.subarray(0, 4).toHex() === EXR_SIGNATURE,
      decode: async (bytes, context) => (await import("./decoders.ts")).decodeExr(bytes, context),
    });
    for (const name of STUDIOS) assets.generator(name, { version: 2, generate: () => generateStudio(name) });
    assets.generator("environment", {
      version: 3,
      mipmaps: false,
      generate: async (panorama) => (await import("./filter.ts")).filterEnvironment(panorama!),
    });
  },
  render: async (graph) => (await import("./passes.ts")).addPasses(graph),
  warmUp: (stage) => stage === "render" ? import("./passes.ts") : undefined,
}));

export default environment;
