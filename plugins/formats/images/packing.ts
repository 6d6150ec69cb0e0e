// Fits data into the whole numbers of a 16-bit PNG, or says why it cannot.
import { BacklotError, type Picture, type Samples, type SinkContext } from "../../../plugin.ts";

const MOST_16_BIT = 65535;
const USE_FLOATS = "Write .npy or .exr instead.";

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
  let near = Infinity;
  let far = -Infinity;
  for (const depth of depths) {
    if (depth !== 0) {
      near = Math.min(near, depth);
      far = Math.max(far, depth);
    }
  }
  const problem = near > 0 && fits(far * scale)
    ? `depth ${short(near)} times ${scale} would round to the background's 0`
    : `depth ${short(near > 0 ? far : near)} times ${scale} is outside the 1 to ${MOST_16_BIT} of a 16-bit PNG`;
  const working = workingScale(near, far);
  const fix = working
    ? `Use \`depthScale: ${working}\`, which fits this frame, or write .npy or .exr.`
    : `No \`depthScale\` fits depths from ${short(near)} to ${short(far)}. ${USE_FLOATS}`;
  return new BacklotError("INVALID_ARGUMENT", `${problem}. ${fix}`);
}

function packDepths(depths: Samples, { depthScale: scale, depthClip }: SinkContext): Uint16Array {
  const packed = new Uint16Array(depths.length);
  for (let i = 0; i < depths.length; i++) {
    if (fits(depths[i] * scale)) packed[i] = Math.round(depths[i] * scale);
    else if (depths[i] !== 0 && !depthClip) throw depthFailure(depths, scale);
  }
  return packed;
}

/** A pixel that is all 0 stays black, which no unit vector comes near, and so stands for the background. */
function packRange(
  { data, channels: { length } }: Picture,
  pass: string,
  [least, most]: readonly number[],
): Uint16Array {
  const packed = new Uint16Array(data.length);
  for (let pixel = 0; pixel < data.length; pixel += length) {
    if (data[pixel] === 0 && data[pixel + (length >> 1)] === 0 && data[pixel + length - 1] === 0) continue;
    for (let i = pixel; i < pixel + length; i++) {
      const value = Math.round((data[i] - least) / (most - least) * MOST_16_BIT);
      packed[i] = value;
      if (packed[i] === value) continue;
      throw new BacklotError(
        "INVALID_ARGUMENT",
        `the ${pass} pass has ${data[i]} in it, outside ${least} to ${most}. ${USE_FLOATS}`,
      );
    }
  }
  return packed;
}

/** As KITTI stores flow: 64ths of a pixel about 32768, and a third channel that says that the pixel is valid. */
function packOffsets(offsets: Samples, pass: string): Uint16Array {
  const packed = new Uint16Array(offsets.length);
  for (let i = 0; i < offsets.length; i++) {
    const value = i % 3 === 2 ? 1 : Math.round(64 * offsets[i]) + 32768;
    packed[i] = value;
    if (packed[i] === value) continue;
    throw new BacklotError(
      "INVALID_ARGUMENT",
      `the ${pass} pass has ${short(offsets[i])} in it, outside -512 to 512. ${USE_FLOATS}`,
    );
  }
  return packed;
}

function packLabels(labels: Samples, pass: string): Uint16Array {
  const large = labels.find((label) => label > MOST_16_BIT);
  if (large === undefined) return new Uint16Array(labels);
  throw new BacklotError(
    "INVALID_ARGUMENT",
    `${pass} ${large} is above the ${MOST_16_BIT} of a 16-bit PNG. ${USE_FLOATS}`,
  );
}

export function packerFor(context: SinkContext): (picture: Picture) => Uint16Array {
  const { kind, range, pass } = context;
  if (kind === "label") return ({ data }) => packLabels(data, pass);
  if (kind === "offset") return ({ data }) => packOffsets(data, pass);
  if (range) return (picture) => packRange(picture, pass, range);
  if (kind === "scalar") return ({ data }) => packDepths(data, context);
  throw new BacklotError("INVALID_ARGUMENT", `the ${pass} pass has no range that a PNG could span. ${USE_FLOATS}`);
}
