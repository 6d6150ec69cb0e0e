/** Reads scenes: JSON that places models, meshes, lights and cameras, and moves them. */
import { decodeText, definePlugin, type Plugin } from "../../../../plugin.ts";

/** Its mark must lie within this many bytes. */
const START = 1 << 20;

/** By its text and not by parsing, so that one with a slip in it is still known, and the slip named. */
function isScene(bytes: Uint8Array): boolean {
  const text = decodeText(bytes.subarray(0, START));
  return /^\s*[{/]/.test(text) && /"backlot"\s*:\s*"\s*scene\b/i.test(text);
}

const sceneFile: () => Plugin = definePlugin(import.meta, () => ({
  name: "scene-file",
  lazy: true,
  setup: (host) =>
    host.composer("scene", async (data, context) => (await import("../build/compose.ts")).compose(data, context)),
  // A scene can name other files, which whoever accepts only STL, say, has not agreed to. So it takes no format's name.
  load: (assets) =>
    assets.claim(isScene, async (bytes, context) => (await import("./parse.ts")).parseScene(bytes, context), ".json"),
}));

export default sceneFile;
