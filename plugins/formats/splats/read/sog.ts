// PlayCanvas's SOG: a meta.json and lossless pictures with a pixel for each splat, side by side or in a zip.
import { posix } from "node:path";
import {
  type AssetData,
  BacklotError,
  checkLimit,
  invalid,
  type LoadContext,
  type Pixels,
  quote,
} from "../../../../plugin.ts";
import { readZip } from "../../mesh_tools/mod.ts";
import { checkPacking, Cloud, HARMONIC_0, harmonicsIn, sigmoid, Splat } from "./cloud.ts";

/** Version 1 gives ranges where version 2 gives codebooks. */
interface Property {
  files?: unknown[];
  shape?: number[];
  codebook?: number[];
  mins?: number | number[];
  maxs?: number | number[];
}

type PropertyName = "means" | "scales" | "quats" | "sh0" | "shN";
type Meta =
  & { version?: unknown; count?: number; model?: string; antialias?: boolean }
  & {
    [Name in PropertyName]?: Property;
  };

const PALETTE_ROW = 64;
/** What parsed JSON may take for each of its bytes. */
const JSON_GROWTH = 32;

function readMeta(bytes: Uint8Array, { limits }: LoadContext): Meta {
  checkLimit(limits, "structureBytes", JSON_GROWTH * bytes.length);
  try {
    return { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch {
    return invalid("its meta.json is not valid JSON");
  }
}

function rangeOf(meta: Meta, name: PropertyName, channel: number): [least: number, span: number] {
  const [least, most] = [meta[name]!.mins, meta[name]!.maxs].map((end) => Array.isArray(end) ? end[channel] : end);
  if (typeof least !== "number" || typeof most !== "number") invalid(`its ${quote(name)} has no range or codebook`);
  return [least, most - least];
}

/** What each byte of a channel stands for. */
function tableOf(meta: Meta, name: PropertyName, channel: number): Float64Array {
  const { codebook } = meta[name]!;
  // Writers leave null in the entries that no splat uses.
  if (Array.isArray(codebook)) {
    return new Float64Array(256).map((_, i) => typeof codebook[i] === "number" ? codebook[i] : 0);
  }
  const [least, span] = rangeOf(meta, name, channel);
  return new Float64Array(256).map((_, byte) => least + span * byte / 255);
}

function degreeOf({ width }: Pixels): number {
  const degree = Math.sqrt(width / PALETTE_ROW + 1) - 1;
  return Number.isInteger(degree) ? degree : invalid(`its palette of harmonics cannot be ${width} pixels wide`);
}

function fillHarmonics(cloud: Cloud, table: Float64Array, palette: Pixels, { data: labels }: Pixels): void {
  const stride = 4 * palette.width / PALETTE_ROW;
  const weights = new Float64Array(3 * harmonicsIn(cloud.degree));
  for (let index = 0; index < cloud.count; index++) {
    const start = stride * (labels[4 * index] | labels[4 * index + 1] << 8);
    if (start >= palette.data.length) invalid(`splat ${index} names harmonics that its palette lacks`);
    for (let i = 0; i < weights.length; i++) weights[i] = table[palette.data[start + i + (i / 3 | 0)]];
    cloud.setHarmonics(index, weights);
  }
}

function fill(cloud: Cloud, meta: Meta, pictures: Pixels[]): void {
  const [low, high, scales, rotations, colors] = pictures.map(({ data }) => data);
  const ranges = [0, 1, 2].map((i) => rangeOf(meta, "means", i));
  const scaleOf = [0, 1, 2].map((i) => tableOf(meta, "scales", i).map(Math.exp));
  const colorOf = [0, 1, 2].map((i) => tableOf(meta, "sh0", i).map((weight) => 0.5 + HARMONIC_0 * weight));
  const opacityOf = meta.sh0!.codebook ? undefined : tableOf(meta, "sh0", 3).map(sigmoid);
  const turn = (at: number): number => (rotations[at] / 255 - 0.5) * Math.SQRT2;
  const splat = new Splat();
  for (let index = 0, at = 0; index < cloud.count; index++, at += 4) {
    for (let i = 0; i < 3; i++) {
      const logarithm = ranges[i][0] + ranges[i][1] * (low[at + i] | high[at + i] << 8) / 65535;
      splat.position[i] = Math.sign(logarithm) * Math.expm1(Math.abs(logarithm));
      splat.scale[i] = scaleOf[i][scales[at + i]];
      splat.color[i] = colorOf[i][colors[at + i]];
    }
    splat.opacity = opacityOf ? opacityOf[colors[at + 3]] : colors[at + 3] / 255;
    splat.setRotation(rotations[at + 3] & 3, turn(at), turn(at + 1), turn(at + 2));
    cloud.set(index, splat);
  }
}

export async function parseMeta(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const meta = readMeta(bytes, context);
  const { version = 1 } = meta;
  if (version !== 1 && version !== 2) {
    throw new BacklotError(
      "UNSUPPORTED",
      `SOG version ${quote(version)} cannot be read. Save it as version 2, or as PLY.`,
    );
  }
  const count = meta.count ?? meta.means?.shape?.[0];
  if (typeof count !== "number") invalid("it does not say how many splats it has");
  const counts = { means: 2, scales: 1, quats: 1, sh0: 1, shN: meta.shN ? 2 : 0 };
  const names = Object.entries(counts).flatMap(([property, length]) =>
    Array.from({ length }, (_, i) => {
      const name = meta[property as PropertyName]?.files?.[i];
      return typeof name === "string" ? name : invalid(`it does not name the pictures of its ${quote(property)}`);
    })
  );
  const files = await Array.fromAsync(names, (name) => context.read(name));
  checkPacking(count, files.reduce((sum, { length }) => sum + length, 0));
  const pictures = await Array.fromAsync(files, (file, i) => context.decode(names[i], file));
  const [palette, labels] = pictures.slice(5);
  pictures.forEach((picture, i) => {
    if (!(picture.data instanceof Uint8Array)) invalid(`${quote(names[i])} does not hold bytes`);
    if (picture !== palette && picture.data.length < 4 * count) {
      invalid(`${quote(names[i])} is too small for ${count} splats`);
    }
  });
  const cloud = new Cloud(count, palette ? degreeOf(palette) : 0, context);
  fill(cloud, meta, pictures);
  if (palette) fillHarmonics(cloud, tableOf(meta, "shN", 0), palette, labels);
  if (meta.antialias === true || meta.model === "antialiased") cloud.manners.add("ANTIALIASED");
  return cloud.toAsset("-y");
}

export function parseBundle(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const entries = readZip(bytes, context.limits);
  const [meta, ...others] = [...entries.values()].filter(({ name }) => posix.basename(name) === "meta.json");
  if (!meta) invalid('it holds no "meta.json"');
  if (others.length > 0) context.warn(`showing ${quote(meta.name)}, the first of ${others.length + 1} sets of splats`);
  const read = (name: string): Promise<Uint8Array> =>
    Promise.try(() => entries.get(posix.join(meta.name, "..", name))?.read() ?? invalid(`it lacks ${quote(name)}`));
  return parseMeta(meta.read(), { ...context, read });
}
