import {
  type AssetData,
  type AssetMaterial,
  type AssetPart,
  BacklotError,
  checkLimit,
  type LoadContext,
  parseColor,
  type Rgba,
} from "../../../plugin.ts";
import { filamentColors, gunzipped } from "../mesh_tools/mod.ts";
import { decodeBinary, isBinary } from "./binary.ts";
import { type Path, Printer } from "./printer.ts";
import { type Bead, beadsOf } from "./sections.ts";
import { boundsOfPaths, printedPaths } from "./select.ts";
import { ROUNDED, SQUARE, Tubes } from "./tubes.ts";

const USUAL_RESOLUTION = 1024;
/** How far a path may stray, in pixels. */
const GREATEST_ERROR = 0.25;
/** Layers are rounded where each is at least this many pixels high. */
const ROUNDED_FROM_PIXELS = 4;
/** A print with more points than this is drawn in square beads and without its sparse infill. */
const MANY_POINTS = 500_000;
/** For the tools of a file that gives no colours. The first is not clay, whose occlusion buried faces would blotch. */
const TOOL_COLORS = ["#9aa3b0", "#e07b28", "#2f7fc1", "#4a9e4f", "#c23b3b", "#e3c235", "#8659b5"];
const SMOOTHNESS = 0.4;
const METRES = 0.001;

function run(bytes: Uint8Array, context: LoadContext): Printer {
  const text = isBinary(bytes) ? decodeBinary(bytes, context.limits) : gunzipped(bytes, context.limits);
  const printer = new Printer(text, false, context);
  return printer.missedRelativeMode ? new Printer(text, true, context) : printer;
}

/** Gives each path the index of its filament's material, and adds those to a list. */
function materialFinder(paths: Path[], printer: Printer, materials: AssetMaterial[]): (path: Path) => number {
  const stated = filamentColors(printer.comments.settings);
  const tools = [...new Set(paths.map(({ tool }) => tool))];
  const standIn = (tool: number): Rgba => parseColor(TOOL_COLORS[tools.indexOf(tool) % TOOL_COLORS.length]);
  const indices = new Map<Rgba | number, number>();
  return ({ tool, color }) =>
    indices.getOrInsertComputed(color ?? tool, () => {
      const values = { _Color: color ?? stated[tool] ?? standIn(tool), _Smoothness: SMOOTHNESS };
      const name = color ? `color change ${materials.length}` : `filament ${tool + 1}`;
      return materials.push({ name, shader: "Standard", values }) - 1;
    });
}

export function parseGcode(bytes: Uint8Array, context: LoadContext): AssetData {
  const printer = run(bytes, context);
  if (printer.paths.length === 0) {
    throw new BacklotError("UNSUPPORTED", "none of its moves extrudes. Only a filament printer's G-code can be drawn.");
  }
  const { count, firstLine } = printer.garbled;
  if (count > 0) context.warn(`${count} of its moves cannot be read in full, the first on line ${firstLine}`);

  const points = printer.points.view();
  const paths = printedPaths(printer.paths, points);
  const isLarge = points.length / 3 > MANY_POINTS;
  const allBeads = beadsOf(paths, printer);
  const outerBeads = isLarge ? allBeads.filter(({ path }) => path.role !== "infill") : [];
  const beads = outerBeads.length > 0 ? outerBeads : allBeads;
  if (beads.length < allBeads.length) context.warn("it is large, and so is drawn without its sparse infill");
  const pixel = Math.hypot(...boundsOfPaths(paths, points).size) / (context.options.resolution ?? USUAL_RESOLUTION);
  const layerHeight = beads[beads.length >> 1].height;
  const profile = !isLarge && layerHeight >= ROUNDED_FROM_PIXELS * pixel ? ROUNDED : SQUARE;

  const asset: AssetData = { nodes: [], meshes: [], materials: [], space: { axes: "z", metres: METRES } };
  const materialOf = materialFinder(paths, printer, asset.materials);
  const nodeNameOf = ({ path }: Bead): string => path.role === "support" ? "supports" : "print";
  for (const [name, ofNode] of Map.groupBy(beads, nodeNameOf)) {
    const parts: AssetPart[] = [];
    for (const [material, own] of Map.groupBy(ofNode, ({ path }) => materialOf(path))) {
      for (const mesh of new Tubes(own, points, GREATEST_ERROR * pixel, context).sweep(profile)) {
        parts.push({ mesh: asset.meshes.push(mesh) - 1, material });
      }
      checkLimit(context.limits, "parts", asset.meshes.length);
    }
    asset.nodes.push({ name, parts });
  }
  return asset;
}
