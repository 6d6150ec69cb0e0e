/** Reads scene files: JSON that places models, shapes, lights and cameras. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const LARGEST = 1 << 20;

/** By its text and not by parsing, so that one with a slip in it is still known, and the slip named. */
function isScene(bytes: Uint8Array, name: string): boolean {
  if (bytes.length > LARGEST || /\.gltf$/i.test(name)) return false;
  const text = (length?: number): string => new TextDecoder().decode(bytes.subarray(0, length));
  return /^\s*\{/.test(text(256)) && /"backlot"\s*:\s*"\s*scene\b/i.test(text());
}

const sceneFile: () => Plugin = definePlugin(import.meta, () => ({
  name: "scene file",
  load: (assets) =>
    assets.claim(isScene, async (bytes, context) => (await import("./parse.ts")).parseScene(bytes, context)),
}));

export default sceneFile;
