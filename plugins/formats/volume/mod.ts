/** Reads NIfTI volumes, and draws them by marching rays through their voxels. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { volumeShader } from "./shader.ts";

const volume: () => Plugin = definePlugin(import.meta, () => ({
  name: "volume",
  setup: (host) => host.shader(volumeShader()),
  load(assets) {
    assets.format(
      [".nii", ".nii.gz"],
      async (bytes, context) => (await import("./parse.ts")).parseNifti(bytes, context),
    );
  },
}));

export default volume;
