// What a user may ask of a volume, and the checks on it.
import { BacklotError, checkChoice, type Color, parseColor } from "../../../plugin.ts";
import { PRESETS } from "./presets.ts";
import { MOST_POINTS } from "./shader.ts";

/** Light absorbed along each ray; the greatest value along each ray; or flat cuts. */
export type VolumeMode = "composite" | "mip" | "slice";

/** A built-in transfer function. Those for CT expect Hounsfield units, and the others follow the histogram. */
export type TransferPreset = "default" | "gray" | "mri" | "heat" | "ct-bone" | "ct-soft";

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

/** How a volume is drawn. All of it is plain JSON data. */
export interface VolumeOptions {
  /** `"composite"` by default, or `"slice"` if `slice` is given. */
  mode?: VolumeMode;
  /** A preset, or 2 to 64 points in rising order. `"default"` when compositing, and otherwise `"gray"`. */
  transfer?: TransferPreset | readonly TransferPoint[];
  /** The low and high values that the transfer function is stretched between. By default its own, or the volume's. */
  window?: readonly [number, number];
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
}

export const VOLUME_MODES: readonly VolumeMode[] = ["composite", "mip", "slice"];
/** In the order of the scene's axes that they cut. */
export const SLICE_PLANES: readonly SlicePlane[] = ["sagittal", "axial", "coronal"];
const OPTION_NAMES = ["mode", "transfer", "window", "slice", "step", "thickness", "shading"];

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

function checkCurve(points: readonly TransferPoint[]): void {
  check(Array.isArray(points), "`transfer`", "a preset's name or a list of points", points);
  check(points.length >= 2 && points.length <= MOST_POINTS, "`transfer`", `2 to ${MOST_POINTS} points`, points.length);
  points.forEach((point, index) => {
    const what = `\`transfer[${index}]\``;
    checkKeys(what, point, "a field of a transfer point", ["value", "color", "opacity"]);
    const { value, color, opacity } = point;
    check(Number.isFinite(value), what, "a number as its value", value);
    check(index === 0 || value >= points[index - 1].value, what, "a value no lower than the one before", value);
    check(isPart(opacity), what, "an opacity from 0 to 1", opacity);
    check(typeof color === "string" || Array.isArray(color), what, "a CSS colour or three numbers as its color", color);
    parseColor(color);
  });
  const [first, last] = [points[0].value, points.at(-1)!.value];
  check(first < last, "`transfer`", "a last value above its first", last);
}

function checkSlice(slice: NonNullable<VolumeOptions["slice"]>): void {
  if (typeof slice === "string") return void checkChoice("a plane", slice, SLICE_PLANES);
  checkKeys("`slice`", slice, "a plane", SLICE_PLANES);
  check(Object.keys(slice).length > 0, "`slice`", "at least one plane", slice);
  for (const [plane, position] of Object.entries(slice)) {
    check(isPart(position), `\`slice.${plane}\``, "a position from 0 to 1", position);
  }
}

/** Throws one line that names the first wrong option. */
export function checkVolumeOptions(options: VolumeOptions): void {
  checkKeys("a volume's style", options, "an option of a volume", OPTION_NAMES);
  const { mode, transfer, window, slice, step, thickness, shading } = options;
  if (mode !== undefined) checkChoice("a mode of a volume", mode, VOLUME_MODES);
  if (typeof transfer === "string") checkChoice("a transfer preset", transfer, Object.keys(PRESETS));
  else if (transfer !== undefined) checkCurve(transfer);
  if (window !== undefined) {
    const rises = Array.isArray(window) && window.length === 2 && window.every(Number.isFinite) &&
      window[0] < window[1];
    check(rises, "`window`", "a low value and a higher one", window);
  }
  if (slice !== undefined) {
    checkSlice(slice);
    check(mode === undefined || mode === "slice", "`slice`", 'the mode "slice"', mode);
  }
  for (const [name, value] of Object.entries({ step, thickness })) {
    check(value === undefined || (Number.isFinite(value) && value > 0), `\`${name}\``, "a number above 0", value);
  }
  check(shading === undefined || typeof shading === "boolean", "`shading`", "true or false", shading);
}
