/** Reads scene files: JSON that places models, shapes, lights and cameras. */
import { decodeText, definePlugin, type Plugin } from "../../../../plugin.ts";

const LARGEST = 1 << 20;

/** By its text and not by parsing, so that one with a slip in it is still known, and the slip named. */
function isScene(bytes: Uint8Array): boolean {
  if (bytes.length > LARGEST) return false;
  const text = decodeText(bytes);
  return /^\s*[{/]/.test(text) && /"backlot"\s*:\s*"\s*scene\b/i.test(text);
}

const sceneFile: () => Plugin = definePlugin(import.meta, () => ({
  name: "scene-file",
  lazy: true,
  // A scene can name other files, which whoever accepts only STL, say, has not agreed to. So it takes no format's name.
  load: (assets) =>
    assets.claim(isScene, async (bytes, context) => (await import("./parse.ts")).parseScene(bytes, context), ".json"),
}));

export default sceneFile;
