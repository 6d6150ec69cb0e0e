import type { Sharp } from "sharp";
import type { ByteWriter, Picture, Sink, SinkContext } from "../../../plugin.ts";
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

async function pictureSink(write: ByteWriter, toFile: (picture: Picture) => Promise<Uint8Array[]>): Promise<Sink> {
  await loadSharp(); // While the frame is still being drawn.
  return {
    async write(picture) {
      for (const piece of await toFile(picture)) await write(piece);
    },
  };
}

/** Colour in 8 bits, and data in 16. */
export function png(write: ByteWriter, context: SinkContext): Promise<Sink> {
  if (context.kind === "color") {
    return pictureSink(write, async (picture) => taggedPng(await encode(picture, (image) => image.png())));
  }
  const pack = packerFor(context);
  return pictureSink(write, async (picture) => {
    // sharp writes 8 bits unless it is given a 16-bit space.
    const space = picture.channels === "r" ? "grey16" : "rgb16";
    return [await encode({ ...picture, data: pack(picture) }, (image) => image.toColourspace(space).png())];
  });
}

/** Fitting a JPEG's code tables saves a few percent, and holds six bytes for each pixel. */
const MOST_OPTIMISED = 10_000_000;

/** Renders have sharp coloured edges, which halved chroma would smear. */
export function jpeg(write: ByteWriter, { quality = 90 }: SinkContext): Promise<Sink> {
  return pictureSink(write, async (picture) => {
    const optimiseCoding = picture.width * picture.height <= MOST_OPTIMISED;
    const options = { quality, chromaSubsampling: "4:4:4", optimiseCoding };
    return await taggedJpeg(await encode(picture, (image) => image.removeAlpha().jpeg(options)));
  });
}

/** A greater effort takes several times as long, for a file that is a few percent smaller. */
export function avif(write: ByteWriter, { quality = 70 }: SinkContext): Promise<Sink> {
  const options = { quality, lossless: quality === 100, effort: 2, chromaSubsampling: "4:4:4" };
  return pictureSink(write, async (picture) => {
    return [await encode(withColorBled(picture), (image) => image.withIccProfile("srgb").avif(options))];
  });
}

/** One picture is a still, and several are an animation. */
export async function webp(write: ByteWriter, context: SinkContext): Promise<Sink> {
  const { quality = 90 } = context;
  const options = quality === 100 ? { lossless: true } : { quality, exact: true };
  const file = new WebpFile(context, await srgbProfile());
  return {
    write: async (picture) => file.add(await encode(withColorBled(picture), (image) => image.webp(options))),
    async finish() {
      for (const piece of file.pieces()) await write(piece);
    },
  };
}
