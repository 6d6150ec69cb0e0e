// Turns a user's options into the values of a volume's material.
import { BacklotError, linearToSrgb, type Material, type Node, parseColor, quote } from "../../../plugin.ts";
import { checkVolumeOptions, SLICE_PLANES, type VolumeOptions } from "./options.ts";
import { type Curve, PRESETS } from "./presets.ts";
import { MOST_POINTS, VOLUME_SHADER } from "./shader.ts";

/** What a style's defaults depend on. */
interface Subject {
  /** From the histogram: a low value, a high one, and a higher one for projections. */
  window: readonly number[];
  /** The low and high values for slices. */
  slices: readonly number[];
  /** In metres. */
  size: readonly number[];
}

interface Style {
  keywords: string[];
  values: Record<string, number | readonly number[]>;
}

const DEFAULT_STEP = 0.5;
const MILLIMETRE = 1e-3;
/** Makes a layer about a millimetre deep in a head, and keeps the look for a mouse or a mountain. */
const LAYERS = 200;
const NO_SLICE = -1;
/** Lower than any level that a ray can meet. */
const BOTTOMLESS = -1e30;

/** The shader works in levels: 0 at the window's low value, and 1 at its high one. */
function curveValues({ points }: Curve): Style["values"] {
  const [first, last] = [points[0].value, points.at(-1)!.value];
  const padded = Array.from({ length: MOST_POINTS }, (_, i) => points[Math.min(i, points.length - 1)]);
  const levels = padded.map(({ value }) => (value - first) / (last - first));
  const firstVisible = padded.findIndex(({ opacity }) => opacity > 0);
  return {
    _Levels: levels,
    _Colors: padded.flatMap(({ color }) => parseColor(color).slice(0, 3).map(linearToSrgb)),
    _Opacities: padded.map(({ opacity }) => opacity),
    _ClearUpTo: firstVisible === 0 ? BOTTOMLESS : levels.at(firstVisible - 1)!,
  };
}

function slicePositions(slice: VolumeOptions["slice"]): number[] {
  if (typeof slice === "object") return SLICE_PLANES.map((plane) => slice[plane] ?? NO_SLICE);
  return SLICE_PLANES.map((plane) => slice === undefined || slice === plane ? 0.5 : NO_SLICE);
}

export function resolveStyle(options: VolumeOptions, subject: Subject): Style {
  const { slice, mode = slice ? "slice" : "composite", shading = true } = options;
  const { transfer = mode === "composite" ? "default" : "gray" } = options;
  const curve = typeof transfer === "string" ? PRESETS[transfer] : { points: transfer };
  const { points, relative } = curve;
  const [low, high, peak] = subject.window;
  const windows = { composite: [low, high], mip: [low, peak], slice: subject.slices.slice(0, 2) };
  const ownWindow = relative ? windows[mode] : [points[0].value, points.at(-1)!.value];
  return {
    keywords: { composite: shading ? ["SHADED"] : [], mip: ["MIP"], slice: ["SLICE"] }[mode],
    values: {
      ...curveValues(curve),
      _Window: options.window ?? ownWindow,
      _Thickness: options.thickness ?? (relative ? Math.max(...subject.size) / LAYERS : MILLIMETRE),
      _Step: options.step ?? DEFAULT_STEP,
      _Slices: slicePositions(slice),
    },
  };
}

/** The materials of the volumes at or below a node. */
export function volumeMaterials(node: Node): Material[] {
  return [...node.walk()].flatMap(({ parts }) => parts.map(({ material }) => material))
    .filter(({ shader }) => shader.name === VOLUME_SHADER);
}

/**
 * Sets how a loaded volume is drawn, or every volume below a node. Options that are left out return to their defaults.
 * It is cheap enough to call for each frame.
 *
 * ```ts
 * import { createRenderer } from "@backlot/backlot";
 *
 * await using renderer = await createRenderer();
 * const head = await renderer.load("head.nii.gz");
 * styleVolume(head, { transfer: "ct-bone" });
 * styleVolume(head, { slice: { axial: 0.6 }, window: [-160, 240] });
 * ```
 */
export function styleVolume(model: Node, options: VolumeOptions = {}): void {
  checkVolumeOptions(options);
  const materials = volumeMaterials(model);
  if (materials.length === 0) throw new BacklotError("INVALID_ARGUMENT", `${quote(model.name)} holds no volume`);
  for (const material of materials) {
    const [window, slices, size] = ["_HistogramWindow", "_SliceWindow", "_Size"].map((name) =>
      material.getVector(name)
    );
    const { keywords, values } = resolveStyle(options, { window, slices, size });
    for (const keyword of material.shader.data.keywords) material.disableKeyword(keyword);
    for (const keyword of keywords) material.enableKeyword(keyword);
    for (const [name, value] of Object.entries(values)) material.set(name, value);
  }
}
