import type { Sharp } from "sharp";
import { BacklotError, type OutputFormat, type Picture, type Samples } from "../../../plugin.ts";
import { withColorBled } from "./bleed.ts";
import { loadSharp } from "./sharp.ts";

const MOST_16_BIT = 65535;
const USE_FLOATS = "Write .npy or .exr instead.";

/** sharp reads the mapped pixels in place, so they stay busy until it has finished. */
async function encode(
  path: string,
  { data, width, height, channels }: Picture,
  as: (image: Sharp) => Sharp,
): Promise<void> {
  const raw = { width, height, channels: channels.length as 1 | 3 | 4 };
  const image = (await loadSharp())(data, { raw, limitInputPixels: false });
  await Deno.writeFile(path, await as(image).toBuffer());
}

function colorFormat(alpha: boolean, as: (image: Sharp, quality?: number) => Sharp): OutputFormat {
  return {
    alpha,
    accepts: { color: { channels: "rgba", type: "uint8" } },
    async open(path, { quality }) {
      await loadSharp(); // While the frame is still being drawn.
      return { write: (picture) => encode(path, picture, (image) => as(alpha ? image : image.removeAlpha(), quality)) };
    },
  };
}

const fits = (value: number): boolean => value >= 0.5 && value < MOST_16_BIT + 0.5;
const short = (value: number): number => Number(value.toPrecision(7));

/** The largest scale, in as few digits as will do, at which every depth from `near` to `far` fits. */
function workingScale(near: number, far: number): number | undefined {
  const [digits, exponent] = (MOST_16_BIT / far).toExponential(6).split("e");
  return ["1", ...[1, 3, 4, 5, 6, 7].map((length) => digits.slice(0, length))]
    .map((start) => Number(`${start}e${exponent}`))
    .find((scale) => scale > 0 && fits(near * scale) && fits(far * scale));
}

function depthFailure(depths: Samples, scale: number): BacklotError {
  let [near, far] = [Infinity, -Infinity];
  for (const depth of depths) if (depth !== 0) [near, far] = [Math.min(near, depth), Math.max(far, depth)];
  const problem = near > 0 && fits(far * scale)
    ? `depth ${short(near)} times ${scale} would round to the background's 0`
    : `depth ${short(near > 0 ? far : near)} times ${scale} is outside the 1 to ${MOST_16_BIT} of a 16-bit PNG`;
  const working = workingScale(near, far);
  const fix = working
    ? `Use --depth-scale ${working}, which fits this frame, or write .npy or .exr.`
    : `No --depth-scale fits depths from ${short(near)} to ${short(far)}. ${USE_FLOATS}`;
  return new BacklotError("OUTPUT_FAILED", `${problem}. ${fix}`);
}

function packDepths(depths: Samples, scale: number): Uint16Array {
  const packed = new Uint16Array(depths.length);
  for (let i = 0; i < depths.length; i++) {
    if (depths[i] !== 0 && !fits(depths[i] * scale)) throw depthFailure(depths, scale);
    packed[i] = Math.round(depths[i] * scale);
  }
  return packed;
}

/** No unit vector comes near -1, -1, -1, which leaves black free for the background. */
function packNormals(normals: Samples): Uint16Array {
  const packed = new Uint16Array(normals.length);
  for (let pixel = 0; pixel < normals.length; pixel += 3) {
    if (normals[pixel] === 0 && normals[pixel + 1] === 0 && normals[pixel + 2] === 0) continue;
    for (let i = pixel; i < pixel + 3; i++) {
      const value = Math.round((normals[i] + 1) / 2 * MOST_16_BIT);
      packed[i] = value;
      if (packed[i] === value) continue;
      throw new BacklotError("OUTPUT_FAILED", `a normal has ${normals[i]} in it, outside -1 to 1. ${USE_FLOATS}`);
    }
  }
  return packed;
}

function packIds(ids: Samples): Uint16Array {
  const large = ids.find((id) => id > MOST_16_BIT);
  if (large === undefined) return new Uint16Array(ids);
  throw new BacklotError("OUTPUT_FAILED", `id ${large} is above the ${MOST_16_BIT} of a 16-bit PNG. ${USE_FLOATS}`);
}

const PACKERS: Record<string, (values: Samples, depthScale: number) => Uint16Array> = {
  depth: packDepths,
  normal: packNormals,
  id: packIds,
};

const colorPng = colorFormat(true, (image) => image.png());

/** Colour in 8 bits, and data in 16. */
export const png: OutputFormat = {
  alpha: true,
  accepts: {
    ...colorPng.accepts,
    depth: { channels: "r", type: "float32" },
    normal: { channels: "rgb", type: "float32" },
    id: { channels: "r", type: "uint32" },
  },
  async open(path, context) {
    if (context.pass === "color") return await colorPng.open(path, context);
    await loadSharp();
    return {
      write(picture) {
        const data = PACKERS[context.pass](picture.data, context.depthScale);
        // sharp writes 8 bits unless it is given a 16-bit space.
        const space = picture.channels === "r" ? "grey16" : "rgb16";
        return encode(path, { ...picture, data }, (image) => image.toColourspace(space).png());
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
  async open(path, { quality = 90 }) {
    await loadSharp();
    const options = quality === 100 ? { lossless: true } : { quality, exact: true };
    return { write: (picture) => encode(path, withColorBled(picture), (image) => image.webp(options)) };
  },
};
