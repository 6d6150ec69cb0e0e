/** Reads and writes ordinary image files, through sharp. */
import {
  type Dataset,
  definePlugin,
  type ImageDecoder,
  type OutputFormat,
  type Plugin,
  refuse,
} from "../../../plugin.ts";

/** PNG, JPEG, WebP, GIF, TIFF and AVIF. sharp also reads SVG, which can refer to other files and so is kept from it. */
const SIGNATURES = /^(89504e47|ffd8ff|52494646.{8}57454250|47494638|49492a00|4d4d002a|.{8}66747970617669)/;
const SHEET_NAME = /\.sprites\.(png|jpe?g|webp|avif)$/i;

const decoder: ImageDecoder = {
  matches: (bytes) => SIGNATURES.test(bytes.subarray(0, 12).toHex()),
  givesBuffers: true,
  decode: async (bytes, context) => (await import("./decoder.ts")).decodeImage(bytes, context),
  strips: async (bytes, context) => (await import("./decoder.ts")).decodeStrips(bytes, context),
};

function colorFormat(encoder: "png" | "jpeg" | "avif" | "webp", traits: Partial<OutputFormat>): OutputFormat {
  return {
    alpha: true,
    accepts: { color: { channels: "rgba", type: "uint8" } },
    stream: async (write, context) => (await import("./encoders.ts"))[encoder](write, context),
    ...traits,
  };
}

const png = colorFormat("png", {
  accepts: {
    color: { channels: "rgba", type: "uint8" },
    scalar: { channels: "r", type: "float32" },
    offset: { channels: "rgb", type: "float32" },
    vector: { channels: "rgb", type: "float32" },
    label: { channels: "r", type: "uint32" },
  },
});
const jpeg = colorFormat("jpeg", { alpha: false, longestSide: 65500 });
const avif = colorFormat("avif", { longestSide: 16384 });
const webp = colorFormat("webp", { video: "optional", longestSide: 16383 });

function spriteSheet(format: OutputFormat, gap = 0): OutputFormat {
  return {
    alpha: format.alpha,
    accepts: { color: format.accepts.color },
    video: "optional",
    stream: async (write, context) => (await import("./sprites.ts")).sheetSink(format, write, context, gap),
  };
}

/** It shows frames as an MP4 would. */
const contactSheet = (format: OutputFormat): OutputFormat => ({ ...spriteSheet(format, 6), alpha: false, video: true });

const frameMap: Dataset = {
  file: "map.json",
  when: ({ output, metadata }) =>
    metadata !== false && SHEET_NAME.test(`${output}`) && !`${output}`.includes("{frame}"),
  load: async () => (await import("./sprites.ts")).frameMap,
};

const images: () => Plugin = definePlugin(import.meta, () => ({
  name: "images",
  lazy: true,
  job: (jobs) =>
    jobs.add({
      datasets: [frameMap],
      check(job) {
        const view = Object.keys(job.frameLayout.views).find((name) => `${job.output}`.includes(`{${name}}`));
        if (view && frameMap.when!(job)) {
          refuse(`a frame map describes one sheet, so {${view}} needs \`metadata: false\``);
        }
      },
    }),
  load: (assets) => assets.image(decoder),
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
    sinks.format(".sheet.png", contactSheet(png));
    sinks.format([".sheet.jpg", ".sheet.jpeg"], contactSheet(jpeg));
    sinks.format(".sheet.webp", contactSheet(webp));
  },
  warmUp: (stage) => stage === "render" ? undefined : import("./sharp.ts").then(({ loadSharp }) => loadSharp()),
}));

export default images;
