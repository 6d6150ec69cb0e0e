// What a user may ask of a volume, and the checks on it.
import { BacklotError, checkChoice, type Color, Node, parseColor } from "../../../plugin.ts";
import { PRESETS } from "./presets.ts";
import { MOST_POINTS } from "./shader.ts";

/** Light absorbed along each ray; the greatest value along each ray; or flat cuts. */
export type VolumeMode = "composite" | "mip" | "slice";

/** A built-in transfer function. Those for CT expect Hounsfield units, and the others follow the histogram. */
export type TransferPreset = "default" | "gray" | "mri" | "heat" | "ct-bone" | "ct-soft";

/** What a volume's numbers stand for: brightness, a statistic with both signs, or the names of regions. */
export type VoxelKind = "intensity" | "signed" | "labels";

/** An anatomical plane. */
export type SlicePlane = "axial" | "coronal" | "sagittal";

/** A point of a transfer function, which runs straight between its points and level beyond them. */
export interface TransferPoint {
  /** A voxel's value, after the file's scaling. */
  value: number;
  /** Its colour. */
  color: Color;
  /** The part of the light that a layer of it stops, from 0 to 1. The layer's depth is the style's `thickness`. */
  opacity: number;
}

/** How the values of a volume, or of an overlay, become colours. */
export interface VoxelOptions {
  /** What its numbers stand for. By default, what its header says or its values show. */
  voxels?: VoxelKind;
  /** Hides the values below it, or for a signed map those nearer to zero. */
  threshold?: number;
  /** Shows only these labels of a label map; up to 64. */
  labels?: readonly number[];
  /** A preset, or 2 to 64 points in rising order. `"default"` when compositing, and otherwise `"gray"`. */
  transfer?: TransferPreset | readonly TransferPoint[];
  /** The low and high values that the transfer function is stretched between. By default its own, or the volume's. */
  window?: readonly [number, number];
}

/** A label map or a statistical map that is laid over a scan. */
export interface OverlayOptions extends VoxelOptions {
  /** The map, as loaded. It need not be in the scene: the two files' own coordinates align them. */
  volume: Node;
  /** From 0 to 1. On slices it is 0.5 for labels and 0.85 for the rest by default, and otherwise 1. */
  opacity?: number;
}

/** How a volume is drawn. */
export interface VolumeOptions extends VoxelOptions {
  /** `"composite"` by default, or `"slice"` if `slice` is given. */
  mode?: VolumeMode;
  /**
   * A plane through the middle, or planes with their positions from 0 to 1: inferior to superior, posterior to anterior
   * and left to right. All three through the middle by default.
   */
  slice?: SlicePlane | Partial<Record<SlicePlane, number>>;
  /** The distance between a ray's samples, in voxels; 0.5 by default. */
  step?: number;
  /**
   * The depth in metres that the opacities are given for, so less is denser. 0.001 by default, or 1/200 of the volume's
   * longest side with a preset that follows the histogram.
   */
  thickness?: number;
  /** Whether compositing lights the boundaries between values, from beside the camera; true by default. */
  shading?: boolean;
  /** Whether to letter the subject's left and right in the picture, if the file gives them; false by default. */
  marks?: boolean;
  /** A second volume to draw over this one. */
  overlay?: OverlayOptions;
}

const VOLUME_MODES: readonly VolumeMode[] = ["composite", "mip", "slice"];
/** In the order of the scene's axes that they cut. */
export const SLICE_PLANES: readonly SlicePlane[] = ["sagittal", "axial", "coronal"];
const VOXEL_KINDS: readonly VoxelKind[] = ["intensity", "signed", "labels"];
const VOXEL_OPTIONS = ["voxels", "threshold", "labels", "transfer", "window"];
const OPTION_NAMES = ["mode", ...VOXEL_OPTIONS, "slice", "step", "thickness", "shading", "marks", "overlay"];

function check(condition: boolean, what: string, wanted: string, value: unknown): void {
  if (condition) return;
  const given = Deno.inspect(value, { breakLength: Infinity, compact: true, depth: 0, iterableLimit: 4 });
  throw new BacklotError("INVALID_ARGUMENT", `${what} takes ${wanted}, not ${given}`);
}

function checkKeys(what: string, value: unknown, keyIs: string, keys: readonly string[]): void {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  check(isObject, what, `{ ${keys.join(", ")} }`, value);
  for (const key of Object.keys(value as object)) checkChoice(keyIs, key, keys);
}

const isPart = (value: number): boolean => Number.isFinite(value) && value >= 0 && value <= 1;

function checkCurve(name: string, points: readonly TransferPoint[]): void {
  check(Array.isArray(points), `\`${name}\``, "a preset's name or a list of points", points);
  check(points.length >= 2 && points.length <= MOST_POINTS, `\`${name}\``, `2 to ${MOST_POINTS} points`, points.length);
  points.forEach((point, index) => {
    const what = `\`${name}[${index}]\``;
    checkKeys(what, point, "a field of a transfer point", ["value", "color", "opacity"]);
    const { value, color, opacity } = point;
    check(Number.isFinite(value), what, "a number as its value", value);
    check(index === 0 || value >= points[index - 1].value, what, "a value no lower than the one before", value);
    check(isPart(opacity), what, "an opacity from 0 to 1", opacity);
    check(typeof color === "string" || Array.isArray(color), what, "a CSS colour or three numbers as its color", color);
    parseColor(color);
  });
  const first = points[0].value;
  const last = points.at(-1)!.value;
  check(first < last, `\`${name}\``, "a last value above its first", last);
}

function checkSlice(slice: NonNullable<VolumeOptions["slice"]>): void {
  if (typeof slice === "string") {
    checkChoice("a plane", slice, SLICE_PLANES);
    return;
  }
  checkKeys("`slice`", slice, "a plane", SLICE_PLANES);
  check(Object.keys(slice).length > 0, "`slice`", "at least one plane", slice);
  for (const [plane, position] of Object.entries(slice)) {
    check(isPart(position), `\`slice.${plane}\``, "a position from 0 to 1", position);
  }
}

/** `prefix` begins the options' names in messages. */
export function checkVoxelOptions(options: VoxelOptions, prefix = ""): void {
  const { voxels, threshold, labels, transfer, window } = options;
  if (labels !== undefined) {
    const listed = Array.isArray(labels) && labels.length > 0 && labels.length <= MOST_POINTS;
    check(listed && labels.every(Number.isInteger), `\`${prefix}labels\``, `1 to ${MOST_POINTS} whole numbers`, labels);
    check((voxels ?? "labels") === "labels", `\`${prefix}labels\``, 'voxels that are "labels"', voxels);
  }
  if (voxels !== undefined) checkChoice("a kind of voxel", voxels, VOXEL_KINDS);
  check(threshold === undefined || Number.isFinite(threshold), `\`${prefix}threshold\``, "a number", threshold);
  if (typeof transfer === "string") checkChoice("a transfer preset", transfer, Object.keys(PRESETS));
  else if (transfer !== undefined) checkCurve(`${prefix}transfer`, transfer);
  if (window === undefined) return;
  const rises = Array.isArray(window) && window.length === 2 && window.every(Number.isFinite) && window[0] < window[1];
  check(rises, `\`${prefix}window\``, "a low value and a higher one", window);
}

function checkOverlay(overlay: OverlayOptions): void {
  const names = ["volume", ...VOXEL_OPTIONS, "opacity"];
  check(!(overlay instanceof Node), "`overlay`", `{ ${names.join(", ")} }`, overlay);
  checkKeys("`overlay`", overlay, "an option of an overlay", names);
  const { volume, opacity } = overlay;
  check(volume instanceof Node, "`overlay.volume`", "a loaded volume", volume);
  check(opacity === undefined || isPart(opacity), "`overlay.opacity`", "a number from 0 to 1", opacity);
  checkVoxelOptions(overlay, "overlay.");
}

/** Throws one line that names the first wrong option. */
export function checkVolumeOptions(options: VolumeOptions): void {
  checkKeys("a volume's style", options, "an option of a volume", OPTION_NAMES);
  const { mode, slice, step, thickness, shading, marks, overlay } = options;
  if (mode !== undefined) checkChoice("a mode of a volume", mode, VOLUME_MODES);
  checkVoxelOptions(options);
  if (overlay !== undefined) checkOverlay(overlay);
  if (slice !== undefined) {
    checkSlice(slice);
    check(mode === undefined || mode === "slice", "`slice`", 'the mode "slice"', mode);
  }
  for (const [name, value] of Object.entries({ step, thickness })) {
    check(value === undefined || (Number.isFinite(value) && value > 0), `\`${name}\``, "a number above 0", value);
  }
  for (const [name, value] of Object.entries({ shading, marks })) {
    check(value === undefined || typeof value === "boolean", `\`${name}\``, "true or false", value);
  }
}
