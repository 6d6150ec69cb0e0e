import type { Sharp } from "sharp";
import type { OutputFormat, Picture } from "../../../plugin.ts";
import { withColorBled } from "./bleed.ts";
import { packerFor } from "./packing.ts";
import { loadSharp } from "./sharp.ts";
import { srgbProfile, taggedJpeg, taggedPng } from "./srgb.ts";
import { WebpFile } from "./webp.ts";

/** sharp reads the mapped pixels in place, so they stay busy until it has finished. */
async function encode({ data, width, height, channels }: Picture, as: (image: Sharp) => Sharp): Promise<Uint8Array> {
  const raw = { width, height, channels: channels.length as 1 | 3 | 4 };
  return await as((await loadSharp())(data, { raw, limitInputPixels: false })).toBuffer();
}

function colorFormat(
  traits: Pick<OutputFormat, "alpha" | "longestSide">,
  toFile: (picture: Picture, quality?: number) => Promise<Uint8Array[]>,
): OutputFormat {
  return {
    ...traits,
    accepts: { color: { channels: "rgba", type: "uint8" } },
    async stream(write, { quality }) {
      await loadSharp(); // While the frame is still being drawn.
      return {
        async write(picture) {
          for (const piece of await toFile(picture, quality)) await write(piece);
        },
      };
    },
  };
}

const colorPng = colorFormat(
  { alpha: true },
  async (picture) => taggedPng(await encode(picture, (image) => image.png())),
);

/** Colour in 8 bits, and data in 16. */
export const png: OutputFormat = {
  alpha: true,
  accepts: {
    ...colorPng.accepts,
    scalar: { channels: "r", type: "float32" },
    offset: { channels: "rgb", type: "float32" },
    vector: { channels: "rgb", type: "float32" },
    label: { channels: "r", type: "uint32" },
  },
  async stream(write, context) {
    if (context.kind === "color") return await colorPng.stream!(write, context);
    const pack = packerFor(context);
    await loadSharp();
    return {
      async write(picture) {
        const data = pack(picture);
        // sharp writes 8 bits unless it is given a 16-bit space.
        const space = picture.channels === "r" ? "grey16" : "rgb16";
        await write(await encode({ ...picture, data }, (image) => image.toColourspace(space).png()));
      },
    };
  },
};

/** Fitting a JPEG's code tables saves a few percent, and holds six bytes for each pixel. */
const MOST_OPTIMISED = 10_000_000;

/** Renders have sharp coloured edges, which halved chroma would smear. */
export const jpeg: OutputFormat = colorFormat({ alpha: false, longestSide: 65500 }, async (picture, quality = 90) => {
  const options = {
    quality,
    chromaSubsampling: "4:4:4",
    optimiseCoding: picture.width * picture.height <= MOST_OPTIMISED,
  };
  return await taggedJpeg(await encode(picture, (image) => image.removeAlpha().jpeg(options)));
});

/** A greater effort takes several times as long, for a file that is a few percent smaller. */
export const avif: OutputFormat = colorFormat({ alpha: true, longestSide: 16384 }, async (picture, quality = 70) => {
  const options = { quality, lossless: quality === 100, effort: 2, chromaSubsampling: "4:4:4" };
  return [await encode(withColorBled(picture), (image) => image.withIccProfile("srgb").avif(options))];
});

/** One picture is a still, and several are an animation. */
export const webp: OutputFormat = {
  ...colorPng,
  video: "optional",
  longestSide: 16383,
  async stream(write, context) {
    const { quality = 90 } = context;
    const options = quality === 100 ? { lossless: true } : { quality, exact: true };
    const file = new WebpFile(context, await srgbProfile());
    return {
      write: async (picture) => file.add(await encode(withColorBled(picture), (image) => image.webp(options))),
      async finish() {
        for (const piece of file.pieces()) await write(piece);
      },
    };
  },
};
