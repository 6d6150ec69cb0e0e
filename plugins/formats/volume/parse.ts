import { type AssetData, BacklotError, Box, invert, type Limits, type LoadContext } from "../../../plugin.ts";
import { type Header, LONGEST_HEADER, readHeader } from "./header.ts";
import { GREATEST_RATIO, inflateStart, isGzip } from "./inflate.ts";
import { boxAround, voxelToScene } from "./placement.ts";
import { VOLUME_SHADER } from "./shader.ts";
import { resolveStyle } from "./style.ts";
import { brickPeaks, readValues, takeOutHoles } from "./voxels.ts";
import { histogramWindow, sliceWindow } from "./window.ts";

const CLAMPED = { wrapU: "clamp", wrapV: "clamp" } as const;

/** Gives the file's content up to the end of its first volume, once the header's claims are known to be bearable. */
async function readContent(
  bytes: Uint8Array,
  { size, type, offset }: Header,
  context: LoadContext,
): Promise<Uint8Array> {
  const count = size[0] * size[1] * size[2];
  const length = offset + count * type.bytes;
  const refuse = (code: "INVALID_INPUT" | "LIMIT_EXCEEDED", problem: string): never => {
    throw new BacklotError(code, `its ${size.join("x")} voxels ${problem}`);
  };
  const checkLength = (available: number): void => {
    if (available < length) refuse("INVALID_INPUT", `end at byte ${length}, and the file is cut short of that`);
  };
  const checkLimit = (limit: keyof Limits, amount: number): void => {
    const most = context.limits[limit];
    if (amount <= most) return;
    refuse("LIMIT_EXCEEDED", `need ${amount} bytes, past the limit of ${most}. --limit ${limit}=N raises it.`);
  };

  checkLength(bytes.length * (isGzip(bytes) ? GREATEST_RATIO : 1));
  checkLimit("textureBytes", count * Float32Array.BYTES_PER_ELEMENT);
  if (!isGzip(bytes)) return bytes;
  checkLimit("fileBytes", length);
  context.reserve(length);
  const content = await inflateStart(bytes, length);
  checkLength(content.length);
  return content;
}

export async function parseNifti(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const header = readHeader(isGzip(bytes) ? await inflateStart(bytes, LONGEST_HEADER) : bytes);
  const toScene = voxelToScene(header, context.warn);
  const values = readValues(await readContent(bytes, header, context), header);
  const window = histogramWindow(values.data);
  if (!window) throw new BacklotError("INVALID_INPUT", "none of its voxels holds a finite number");
  if (header.volumes > 1) context.warn(`showing the first of its ${header.volumes} volumes`);

  const peaks = brickPeaks(values);
  const known = takeOutHoles(values);
  const volumes = Object.entries({ _Volume: values, _Peaks: peaks, ...known && { _Known: known } });
  const mesh = boxAround(header.size, toScene);
  const bounds = Box.around(mesh.positions);
  const slices = sliceWindow(header.display, window);
  const style = resolveStyle({}, { window, slices, size: bounds.size });
  return {
    nodes: [{ name: context.name, parts: [{ mesh: 0, material: 0 }] }],
    meshes: [mesh],
    images: volumes.map(([, pixels]) => ({ name: context.name, srgb: false, pixels })),
    materials: [{
      name: context.name,
      shader: VOLUME_SHADER,
      mode: "Fade",
      keywords: style.keywords,
      values: {
        ...style.values,
        _HistogramWindow: window,
        _SliceWindow: slices,
        _ToVoxels: invert(toScene),
        _Center: bounds.center,
        _Size: bounds.size,
      },
      textures: Object.fromEntries(volumes.map(([name], image) => [name, { image, sampling: CLAMPED }])),
    }],
  };
}
