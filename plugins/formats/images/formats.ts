import type { Sharp } from "sharp";
import type { ByteWriter, OutputFormat, Picture } from "../../../plugin.ts";
import { withColorBled } from "./bleed.ts";
import { packerFor } from "./packing.ts";
import { loadSharp } from "./sharp.ts";

/** sharp reads the mapped pixels in place, so they stay busy until it has finished. */
async function encode(
  write: ByteWriter,
  { data, width, height, channels }: Picture,
  as: (image: Sharp) => Sharp,
): Promise<void> {
  const raw = { width, height, channels: channels.length as 1 | 3 | 4 };
  const image = (await loadSharp())(data, { raw, limitInputPixels: false });
  await write(await as(image).toBuffer());
}

function colorFormat(alpha: boolean, as: (image: Sharp, quality?: number) => Sharp): OutputFormat {
  return {
    alpha,
    accepts: { color: { channels: "rgba", type: "uint8" } },
    async stream(write, { quality }) {
      await loadSharp(); // While the frame is still being drawn.
      return {
        write: (picture) => encode(write, picture, (image) => as(alpha ? image : image.removeAlpha(), quality)),
      };
    },
  };
}

const colorPng = colorFormat(true, (image) => image.png());

/** Colour in 8 bits, and data in 16. */
export const png: OutputFormat = {
  alpha: true,
  accepts: {
    ...colorPng.accepts,
    scalar: { channels: "r", type: "float32" },
    vector: { channels: "rgb", type: "float32" },
    label: { channels: "r", type: "uint32" },
  },
  async stream(write, context) {
    if (context.kind === "color") return await colorPng.stream!(write, context);
    const pack = packerFor(context);
    await loadSharp();
    return {
      write(picture) {
        const data = pack(picture);
        // sharp writes 8 bits unless it is given a 16-bit space.
        const space = picture.channels === "r" ? "grey16" : "rgb16";
        return encode(write, { ...picture, data }, (image) => image.toColourspace(space).png());
      },
    };
  },
};

/** Renders have sharp coloured edges, which halved chroma would smear. */
export const jpeg: OutputFormat = colorFormat(
  false,
  (image, quality = 90) => image.jpeg({ quality, chromaSubsampling: "4:4:4" }),
);

export const webp: OutputFormat = {
  ...colorPng,
  async stream(write, { quality = 90 }) {
    await loadSharp();
    const options = quality === 100 ? { lossless: true } : { quality, exact: true };
    return { write: (picture) => encode(write, withColorBled(picture), (image) => image.webp(options)) };
  },
};
