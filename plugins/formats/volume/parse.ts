import { type AssetData, BacklotError, Box, type Limits, type LoadContext } from "../../../plugin.ts";
import { readColors } from "./colors.ts";
import type { Facts } from "./facts.ts";
import { type Header, LONGEST_HEADER, readHeader } from "./header.ts";
import { GREATEST_RATIO, inflateStart, isGzip } from "./inflate.ts";
import { guessKinds } from "./kind.ts";
import { VOLUME_SHADER } from "./name.ts";
import { outlineOf, summarise } from "./outline.ts";
import { paletteFor } from "./palette.ts";
import { boxAround, place } from "./placement.ts";
import { BRICK, CLAMPED } from "./shader.ts";
import { resolveStyle } from "./style.ts";
import { surveyValues } from "./survey.ts";
import { peaksOf, readValues, takeOutHoles } from "./voxels.ts";
import { histogramWindow, sliceWindow } from "./window.ts";

/** The voxels of a pair, whose header is the .hdr file of the same name. */
const PAIRED = /\.img(\.gz)?$/i;

/** Gives the file's content up to the end of its first volume, once the header's claims are known to be bearable. */
async function readContent(
  bytes: Uint8Array,
  zipped: boolean,
  { size, type, channels, offset }: Header,
  context: LoadContext,
): Promise<Uint8Array> {
  const count = size[0] * size[1] * size[2];
  const length = offset + count * channels * type.bytes;
  const refuse = (code: "INVALID_INPUT" | "LIMIT_EXCEEDED", problem: string): never => {
    throw new BacklotError(code, `its ${size.join("x")} voxels ${problem}`);
  };
  const checkLength = (available: number): void => {
    if (available < length) refuse("INVALID_INPUT", `end at byte ${length}, and the file is cut short of that`);
  };
  const checkLimit = (limit: keyof Limits, amount: number): void => {
    const most = context.limits[limit];
    if (amount <= most) return;
    refuse("LIMIT_EXCEEDED", `need ${amount} bytes, past the limit of ${most}. \`limit.${limit}\` raises it.`);
  };

  checkLength(bytes.length * (zipped ? GREATEST_RATIO : 1));
  checkLimit("textureBytes", count * Float32Array.BYTES_PER_ELEMENT);
  if (!zipped) return bytes;
  checkLimit("fileBytes", length);
  context.reserve(length);
  const content = await inflateStart(bytes, length);
  checkLength(content.length);
  return content;
}

export async function parseNifti(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const { name, warn } = context;
  const paired = PAIRED.test(name);
  const start = paired ? await context.read(encodeURIComponent(name.replace(PAIRED, ".hdr$1"))) : bytes;
  const header = readHeader(isGzip(start) ? await inflateStart(start, LONGEST_HEADER) : start, paired);
  // Bare voxels may begin with any two bytes.
  const zipped = isGzip(bytes) && (!paired || /\.gz$/i.test(name));
  const placement = place(header, warn);
  const content = await readContent(bytes, zipped, header, context);
  const { values, colors, hasAlpha = false } = header.channels > 1
    ? readColors(content, header)
    : { values: readValues(content, header) };
  const window = histogramWindow(values.data);
  if (!window) throw new BacklotError("INVALID_INPUT", "none of its voxels holds a finite number");
  if (header.volumes > 1) warn(`showing the first of its ${header.volumes} volumes`);

  const mesh = boxAround(header.size, placement.toScene);
  const { center, size } = Box.around(mesh.positions);
  const peaks = peaksOf(values, BRICK, 1);
  const cells = summarise(values);
  const known = takeOutHoles(values);
  const survey = surveyValues(values.data);
  const facts: Facts = {
    name,
    ...placement,
    ...colors ? { kind: "colors", kindAsOverlay: "colors" } : guessKinds(values, survey, header.intent, name),
    hasAlpha,
    grid: header.size,
    center,
    size,
    window,
    sliceWindow: sliceWindow(header.display, window),
    magnitudes: survey.magnitudes,
    cells,
  };
  const textures = Object.entries({
    _Volume: colors ?? values,
    _Peaks: peaks,
    ...!colors && { _Palette: paletteFor(values.data) },
    ...known && { _Known: known },
  });
  const style = resolveStyle({}, facts);
  return {
    nodes: [{ name, parts: [{ mesh: 0, material: 0 }] }],
    meshes: [{ ...mesh, outline: outlineOf(facts, style.subject) }],
    images: textures.map(([, pixels]) => ({ name, srgb: false, pixels })),
    materials: [{
      name,
      shader: VOLUME_SHADER,
      mode: "Fade",
      keywords: style.keywords,
      values: style.values,
      textures: Object.fromEntries(textures.map(([property], image) => [property, { image, sampling: CLAMPED }])),
      extras: facts,
    }],
  };
}
