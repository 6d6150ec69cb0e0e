// Decides how the values of one volume, a scan or its overlay, become colours.
import { BacklotError, invert, linearToSrgb, parseColor, quote } from "../../../plugin.ts";
import type { Facts, Kind } from "./facts.ts";
import type { VolumeMode, VoxelOptions } from "./options.ts";
import type { Filling } from "./outline.ts";
import { type Curve, CURVES, PRESETS } from "./presets.ts";
import { MOST_POINTS } from "./shader.ts";

export interface LayerSettings {
  mode: VolumeMode;
  isOverlay: boolean;
  thickness?: number;
}

export interface Layer {
  /** As layer.glsl names it. `STEPS` are labels that take their colours from the curve. */
  reading: "INTENSITY" | "SIGNED" | "LABELS" | "STEPS" | "COLORS";
  /** The members of the shader's `Layer`. */
  values: Record<string, number | readonly number[]>;
  filling: Filling;
}

type Range = readonly [number, number];

/** What a kind of voxel decides. `faint` is the value below which it hides what the user has not asked to see. */
interface Look {
  curve: Curve;
  window: Range;
  faint?: number;
}

const MILLIMETRE = 1e-3;
/** Makes a layer about a millimetre deep in a head, and keeps the look for a mouse or a mountain. */
const LAYERS = 200;
/** Lower than any level that a ray can meet. */
const BOTTOMLESS = -1e30;
/** The part of a window that still looks black. */
const BACKGROUND = 0.04;
/** Lets a value that is just at a threshold pass it, whatever the rounding. */
const SLACK = 1e-5;

function kindOf({ voxels, labels, transfer, window }: VoxelOptions, facts: Facts, isOverlay: boolean): Kind {
  const found = isOverlay ? facts.kindAsOverlay : facts.kind;
  if (found === "colors" && (voxels || labels || transfer)) {
    const option = voxels ? "voxels" : labels ? "labels" : "transfer";
    throw new BacklotError("INVALID_ARGUMENT", `${quote(facts.name)} holds colours, so \`${option}\` does not apply`);
  }
  if (labels) return "labels";
  // Colours or a range that were chosen for the negative values are meant for them as they are.
  const chosen = transfer !== undefined || (!isOverlay && window !== undefined && window[0] < 0);
  return voxels ?? (found === "signed" && chosen ? "intensity" : found);
}

function curveOf(transfer: VoxelOptions["transfer"]): Curve | undefined {
  return typeof transfer === "string" ? PRESETS[transfer] : transfer && { points: transfer };
}

/** The shader searches lists of one length. */
const padded = <Item>(items: readonly Item[]): Item[] =>
  Array.from({ length: MOST_POINTS }, (_, i) => items[Math.min(i, items.length - 1)]);
const rangeOf = ({ points }: Curve): Range => [points[0].value, points.at(-1)!.value];
const magnitudesIn = ([low, high]: Range): Range => [Math.max(low, -high, 0), Math.max(high, -low)];

function scanLook({ transfer, window }: VoxelOptions, facts: Facts, mode: VolumeMode): Look {
  const curve = curveOf(transfer) ?? PRESETS[mode === "composite" ? "default" : "gray"];
  const [low, high, peak] = facts.window;
  const usual = { composite: [low, high], mip: [low, peak], slice: facts.sliceWindow }[mode] as unknown as Range;
  return { curve, window: window ?? (curve.relative ? usual : rangeOf(curve)) };
}

/** A signed map, or any map that is laid over a scan. Its colours begin at its threshold. */
function mapLook(options: VoxelOptions, facts: Facts, signed: boolean, { mode, isOverlay }: LayerSettings): Look {
  const { threshold, transfer } = options;
  const onBlack = mode !== "composite" && !isOverlay && threshold === undefined;
  const curve = curveOf(transfer) ?? (onBlack ? CURVES.mapOnBlack : CURVES.map);
  const { high, peak, faint } = facts.magnitudes;
  const given = options.window ?? (curve.relative ? undefined : rangeOf(curve));
  const start = threshold ?? 0;
  const top = mode === "mip" ? peak : high;
  const window = given ? signed ? magnitudesIn(given) : given : [start, Math.max(top, start + top / 4)] as const;
  if (threshold !== undefined || onBlack || !curve.relative || window[0] < 0) return { curve, window };
  return { curve, window, faint: window[0] > 0 ? undefined : Math.min(faint, window[1] / 2) };
}

function lookOf(reading: Layer["reading"], options: VoxelOptions, facts: Facts, settings: LayerSettings): Look {
  const { mode, isOverlay, thickness } = settings;
  if (reading === "LABELS") return { curve: thickness ? CURVES.clearLabels : CURVES.labels, window: [0, 1] };
  if (reading === "COLORS") {
    return { curve: CURVES.colors, window: options.window ?? [0, mode === "composite" ? facts.window[1] : 255] };
  }
  const signed = reading === "SIGNED";
  return signed || isOverlay ? mapLook(options, facts, signed, settings) : scanLook(options, facts, mode);
}

export function resolveLayer(options: VoxelOptions, facts: Facts, settings: LayerSettings): Layer {
  const { mode, isOverlay } = settings;
  const kind = kindOf(options, facts, isOverlay);
  const byValue = kind === "labels" && (options.transfer || options.window);
  const reading = byValue ? "STEPS" : kind.toUpperCase() as Layer["reading"];
  // A map's threshold holds for both signs, whichever it is given with.
  const threshold = options.threshold && reading === "SIGNED" ? Math.abs(options.threshold) : options.threshold;
  const { curve, window: [low, high], faint } = lookOf(reading, { ...options, threshold }, facts, settings);

  // The shader works in levels: 0 at the window's low value, and 1 at its high one.
  const levelOf = (value: number): number => (value - low) / (high - low);
  const [first, last] = rangeOf(curve);
  const points = padded(curve.points);
  const levels = points.map(({ value }) => (value - first) / (last - first));
  const firstVisible = points.findIndex(({ opacity }) => opacity > 0);
  const seeThrough = mode === "composite" || isOverlay;
  const isMap = reading === "SIGNED" || (isOverlay && !options.transfer);
  const clearUpTo = Math.max(
    seeThrough && firstVisible !== 0 ? levels.at(firstVisible - 1)! : BOTTOMLESS,
    threshold !== undefined ? levelOf(threshold) - SLACK : seeThrough && isMap ? low > 0 ? -SLACK : 0 : BOTTOMLESS,
    faint !== undefined && mode !== "slice" ? levelOf(faint) : BOTTOMLESS,
    reading === "LABELS" ? 0.25 : BOTTOMLESS,
  );

  const magnitude = reading === "SIGNED" || reading === "LABELS";
  const shown = low + clearUpTo * (high - low);
  const [bottom, top] = magnitude || reading === "COLORS" ? [0, facts.magnitudes.high] : facts.window;
  // Slices and projections are framed by all of the anatomy, whatever their window leaves black.
  const darkest = Math.min(bottom + BACKGROUND * (top - bottom), low + BACKGROUND * (high - low));
  const anatomy = kind === "labels" ? 0.25 : darkest;
  const inMillimetres = !curve.relative && reading !== "LABELS";
  return {
    reading,
    filling: { magnitude, above: seeThrough ? shown : anatomy },
    values: {
      toVoxels: invert(facts.toScene),
      window: [low, high],
      levels,
      colors: points.flatMap(({ color }) => parseColor(color).slice(0, 3).map(linearToSrgb)),
      opacities: points.map(({ opacity }) => opacity),
      clearUpTo,
      fadeUpTo: faint === undefined ? 0 : levelOf(faint),
      thickness: settings.thickness ?? (inMillimetres ? MILLIMETRE : Math.max(...facts.size) / LAYERS),
      ...options.labels && { picked: padded(options.labels.toSorted((a, b) => a - b)) },
      hasAlpha: Number(facts.hasAlpha),
    },
  };
}
