// How wide and how high each path's bead is, from the plastic that goes into it.
import type { Path, Printer } from "./printer.ts";

/** A path with the cross-section of its bead, in millimetres. */
export interface Bead {
  path: Path;
  width: number;
  height: number;
}

/** Of filament, in millimetres. */
const DIAMETERS = { usual: 1.75, thick: 2.85 };
/** Beads narrower than this on average mean that the filament is the thick kind. */
const NARROWEST_MEAN = 0.24;
/** A rise outside these is not one layer. */
const LAYER_HEIGHTS = { least: 0.02, usual: 0.2, most: 2 };
/** Width over height. `rising` is assumed for a spiral, which has no layers to measure. */
const ASPECTS = { least: 1, rising: 1.6, most: 12 };
/** What a bead's round sides add to its width, as a share of its height. */
const BULGE = 1 - Math.PI / 4;

const areaOf = (diameter: number): number => Math.PI * diameter ** 2 / 4;

/** The height of each path's layer: as stated, or else the rise from the layer before. A spiral has none. */
function layerHeights(paths: Path[], points: Float32Array): (number | undefined)[] {
  let level = 0;
  let height = LAYER_HEIGHTS.usual;
  return paths.map((path) => {
    const start = points[3 * path.first + 2];
    const end = points[3 * path.end - 1];
    const rise = start - level;
    if (rise >= LAYER_HEIGHTS.least && rise <= LAYER_HEIGHTS.most) height = rise;
    level = end;
    if (path.height) return Math.min(path.height, LAYER_HEIGHTS.most * ASPECTS.most);
    return start === end ? height : undefined;
  });
}

/** The volume that goes with one unit of E. */
function volumePerUnit(paths: Path[], heights: (number | undefined)[], printer: Printer): number {
  const { settings } = printer.comments;
  if (printer.isVolumetric || settings.get("use_volumetric_e") === "1") return 1;
  const stated = parseFloat(settings.get("filament_diameter") ?? "");
  if (stated > 0 && stated < Infinity) return areaOf(stated);
  const extruded = paths.reduce((sum, path) => sum + path.extruded, 0);
  const side = paths.reduce((sum, path, index) => sum + path.length * (heights[index] ?? LAYER_HEIGHTS.usual), 0);
  const meanWidth = areaOf(DIAMETERS.usual) * extruded / side;
  return areaOf(meanWidth < NARROWEST_MEAN ? DIAMETERS.thick : DIAMETERS.usual);
}

export function beadsOf(paths: Path[], printer: Printer): Bead[] {
  const heights = layerHeights(paths, printer.points.view());
  const volume = volumePerUnit(paths, heights, printer);
  return paths.map((path, index) => {
    const area = volume * path.extruded / path.length || 0;
    const height = heights[index] ?? Math.min(Math.sqrt(area / ASPECTS.rising), LAYER_HEIGHTS.most);
    const width = (area / height || 0) + BULGE * height;
    return { path, height, width: Math.min(Math.max(width, ASPECTS.least * height), ASPECTS.most * height) };
  });
}
