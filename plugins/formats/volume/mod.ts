/** Reads NIfTI volumes, and draws them by marching rays through their voxels. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { volumeFeature } from "./job.ts";
import { VOLUME_SHADER } from "./name.ts";

const volume: () => Plugin = definePlugin(import.meta, () => ({
  name: "volume",
  lazy: true,
  triggers: { shaders: [VOLUME_SHADER] },
  setup: (host) => host.shader({ name: VOLUME_SHADER, load: async () => (await import("./shader.ts")).volumeShader() }),
  load(assets) {
    assets.format(
      [".nii", ".nii.gz", ".img", ".img.gz"],
      async (bytes, context) => (await import("./parse.ts")).parseNifti(bytes, context),
      (start) => start.startsWith("n+1\0", 344) || start.startsWith("n+2\0", 4),
    );
  },
  job: (jobs) => jobs.add(volumeFeature),
  async render(graph) {
    const [{ meshDepthPass }, { marksPass }] = await Promise.all([import("./mesh_depth.ts"), import("./marks.ts")]);
    graph.add(meshDepthPass);
    graph.add(marksPass());
  },
}));

export default volume;
