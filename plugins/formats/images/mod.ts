/** Reads and writes ordinary image files, through sharp. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { imageDecoder } from "./decoder.ts";
import { jpeg, png, webp } from "./formats.ts";
import { loadSharp } from "./sharp.ts";

const images: () => Plugin = definePlugin(import.meta, () => ({
  name: "images",
  load: (assets) => assets.image(imageDecoder),
  warmUp: (stage) => stage === "render" ? undefined : loadSharp(),
  output(sinks) {
    sinks.format(".png", png);
    sinks.format([".jpg", ".jpeg"], jpeg);
    sinks.format(".webp", webp);
  },
}));

export default images;
