/** Reads a `.frag`, as for Shadertoy or glslViewer, as a model that covers the picture. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { shaderFeature } from "./job.ts";

const shadertoy: () => Plugin = definePlugin(import.meta, () => ({
  name: "shadertoy",
  lazy: true,
  runsCode: true,
  load: (assets) =>
    assets.format(
      ".frag",
      async (bytes, context) => (await import("./parse.ts")).parseShader(bytes, context),
      (start) => !start.includes("\0") && /\bvoid\s+mainImage\s*\(/.test(start),
    ),
  job: (jobs) => jobs.add(shaderFeature),
}));

export default shadertoy;
