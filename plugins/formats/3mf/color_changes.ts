// Changes of filament at a height, as signs and pictures in relief are printed, and the bands that they cut a mesh into.
import type { Rgba } from "../../../plugin.ts";
import { filamentColor, type SlicerSettings } from "../mesh_tools/mod.ts";
import type { Package } from "./package.ts";
import type { Point } from "./paint.ts";
import { textAt } from "./settings.ts";

export interface ColorChange {
  /** In millimetres above the bed. */
  height: number;
  color: Rgba;
  /** The filament that it replaces, counted from 1. Without one, the whole print goes on in the new colour. */
  replaces?: number;
}

const PARTS = ["Metadata/custom_gcode_per_layer.xml", "Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml"];
/** PrusaSlicer writes a root element for each bed, which no XML parser takes. */
const ELEMENT = /<(plate_info|custom_gcodes_per_print_z|layer|code|mode)\b([^<>]*)>/g;
const TYPE = { colorChange: "0", toolChange: "2" };
const USUAL_LAYER_HEIGHT = 0.2;
const MOST_CHANGES = 256;

/** By the index of the plate, from the lowest up. */
export function readColorChanges(
  parts: Package,
  settings: SlicerSettings,
  filaments: (Rgba | undefined)[],
): Map<number, ColorChange[]> {
  const layerHeight = Number(settings.get("layer_height")) || USUAL_LAYER_HEIGHT;
  const byPlate = new Map<number, ColorChange[]>();
  let plate = 0;
  for (const [, element, text] of PARTS.map((path) => textAt(parts, path)).join("").matchAll(ELEMENT)) {
    const attribute = (name: string): string | undefined => new RegExp(`\\s${name}="([^"]*)"`).exec(text)?.[1];
    if (element === "plate_info") plate = Number(attribute("id")) - 1;
    if (element === "custom_gcodes_per_print_z") plate = Number(attribute("bed_idx") ?? 0);
    if (element === "mode" && attribute("value") === "MultiExtruder") {
      // Slicers ignore changes of tool where the objects themselves use several.
      byPlate.set(plate, byPlate.get(plate)?.filter(({ replaces }) => replaces) ?? []);
    }
    const type = attribute("type");
    if (type !== TYPE.colorChange && type !== TYPE.toolChange) continue;

    // The file gives the top of the first new layer, and a layer shows what the model has at its middle.
    const height = Number(attribute("top_z") ?? attribute("print_z")) - layerHeight / 2;
    const filament = Number(attribute("extruder"));
    const color = type === TYPE.toolChange ? filaments[filament - 1] : filamentColor(attribute("color"));
    const changes = byPlate.getOrInsert(plate, []);
    if (!color || !Number.isFinite(height) || changes.length === MOST_CHANGES) continue;
    changes.push({ height, color, replaces: type === TYPE.colorChange && filament > 0 ? filament : undefined });
  }
  for (const changes of byPlate.values()) changes.sort((a, b) => a.height - b.height);
  return byPlate;
}

/** The parts of a convex polygon below and above a level. */
function split(polygon: Point[], heightOf: (point: Point) => number, level: number): [Point[], Point[]] {
  const below: Point[] = [];
  const above: Point[] = [];
  polygon.forEach((point, index) => {
    const next = polygon[(index + 1) % polygon.length];
    const from = heightOf(point) - level;
    const to = heightOf(next) - level;
    (from < 0 ? below : above).push(point);
    if (from < 0 === to < 0) return;
    const along = (i: number): number => point[i] + (next[i] - point[i]) * from / (from - to);
    const crossing: Point = [along(0), along(1), along(2)];
    below.push(crossing);
    above.push(crossing);
  });
  return [below, above];
}

/**
 * Gives each piece of a triangle with the change that colours it, if any does. `heights` are those of its corners, and
 * a triangle that lies within one band is given whole, with no corners.
 */
export function cutIntoBands(
  heights: number[],
  changes: ColorChange[],
  piece: (change: ColorChange | undefined, corners?: Point[]) => void,
): void {
  const bandAt = (height: number): number => changes.findLastIndex((change) => change.height <= height);
  const lowest = bandAt(Math.min(...heights));
  const highest = bandAt(Math.max(...heights));
  if (lowest === highest) return piece(changes[lowest]);
  const heightOf = ([a, b, c]: Point): number => a * heights[0] + b * heights[1] + c * heights[2];
  let rest: Point[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  for (let band = lowest; band <= highest; band++) {
    const [polygon, above] = band === highest ? [rest, []] : split(rest, heightOf, changes[band + 1].height);
    for (let i = 2; i < polygon.length; i++) piece(changes[band], [polygon[0], polygon[i - 1], polygon[i]]);
    rest = above;
  }
}
