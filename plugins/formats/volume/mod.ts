/** Reads NIfTI volumes, and draws them by marching rays through their voxels. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { volumeFeature } from "./job.ts";
import { marksPass } from "./marks.ts";
import { meshDepthPass } from "./mesh_depth.ts";
import { volumeShader } from "./shader.ts";

const volume: () => Plugin = definePlugin(import.meta, () => ({
  name: "volume",
  setup: (host) => host.shader(volumeShader()),
  load(assets) {
    assets.format(
      [".nii", ".nii.gz", ".img", ".img.gz"],
      async (bytes, context) => (await import("./parse.ts")).parseNifti(bytes, context),
      (start) => start.startsWith("n+1\0", 344) || start.startsWith("n+2\0", 4),
    );
  },
  job: (jobs) => jobs.add(volumeFeature),
  render(graph) {
    graph.add(meshDepthPass);
    graph.add(marksPass());
  },
}));

export default volume;
