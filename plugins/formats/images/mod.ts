/** Reads and writes ordinary image files, through sharp. */
import { definePlugin, type Plugin } from "../../../plugin.ts";
import { imageDecoder } from "./decoder.ts";
import { avif, jpeg, png, webp } from "./formats.ts";
import { loadSharp } from "./sharp.ts";
import { frameMap, spriteSheet } from "./sprites.ts";

const images: () => Plugin = definePlugin(import.meta, () => ({
  name: "images",
  job: (jobs) => jobs.add({ datasets: [frameMap] }),
  load: (assets) => assets.image(imageDecoder),
  warmUp: (stage) => stage === "render" ? undefined : loadSharp(),
  output(sinks) {
    sinks.format(".png", png);
    sinks.format([".jpg", ".jpeg"], jpeg);
    sinks.format(".webp", webp);
    sinks.format(".avif", avif);
    sinks.format(".anim.webp", { ...webp, video: true });
    sinks.format(".sprites.png", spriteSheet(png));
    sinks.format([".sprites.jpg", ".sprites.jpeg"], spriteSheet(jpeg));
    sinks.format(".sprites.webp", spriteSheet(webp));
    sinks.format(".sprites.avif", spriteSheet(avif));
  },
}));

export default images;
