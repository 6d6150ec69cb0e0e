// Tells a kit of parts to print from one model that comes in several formats, versions or levels of detail.
import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { type AssetData, BacklotError, Box, type LoadContext } from "../../../plugin.ts";
import { boundsOfNode, sideBySide, type ZipEntry } from "../mesh_tools/mod.ts";

/** The formats that parts come in. */
const PART_FORMATS = new Map(Object.entries({ ".3mf": "3MF", ".step": "STEP", ".stp": "STEP", ".stl": "STL" }));
/** Those, and the others that a printing site offers beside them. */
const PRINT_FORMATS = /\.(3mf|obj|ste?p|stpz|ige?s|ply|stl)$/i;
/** More than this is a collection, and each would be a speck. */
const MOST_PARTS = 256;
/** How far the boxes of one shape may differ, as a share of its size. */
const SAME_BOUNDS = 0.02;
/** The least ratio between the triangles of two levels of detail. */
const OTHER_DETAIL = 2;

/** Words that tell the versions of one part apart. */
const VERSION = new RegExp(
  [
    "lod ?\\d*|(low?|mid|med|medium|hi|high)( ?(poly|res|resolution|quality|detail))?|[lh][qp]|\\d+ ?k",
    "decimated|simplified|reduced|coarse|fine|collision|visual",
    "(v|ver|version|rev) ?\\d+( \\d+)*|old|new|final|fixed|repaired|original|copy|backup|alt|alternative|alternate",
    "(pre ?|un)?supported|((no|with|without) ?)supports?|hollow(ed)?|solid",
    "ascii|bin|binary|gcode|stls?|step|3mf|files",
  ].map((words) => `(?<= )(${words})(?= )`).join("|"),
  "g",
);
/** Words for the model with all of its parts put together. */
const WHOLE = /(?<= )(assembly|assembled|complete|combined|whole|full|all( parts| in one)?|one ?piece)(?= )/g;

const formatOf = ({ name }: ZipEntry): string | undefined => PART_FORMATS.get(posix.extname(name).toLowerCase());
const stemOf = (path: string): string => posix.parse(path).name;
const without = (words: string, unwanted: RegExp): string =>
  ` ${words} `.replace(unwanted, "").replace(/ +/g, " ").trim();

/** The words of a name that say which part it is. */
function subjectOf(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/\(\d+\)$/, "");
  return without(spaced.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " "), VERSION);
}

const partNameOf = ({ name }: ZipEntry): string => subjectOf(stemOf(name));

/** The first version of each part. Folders count, as in `left/arm.stl`. */
function distinctParts(models: ZipEntry[]): ZipEntry[] {
  const versions = Map.groupBy(models, (model) => `${subjectOf(posix.dirname(model.name))}/${partNameOf(model)}`);
  return [...versions.values()].map(([first]) => first);
}

/** A file such as `robot_assembled.stl` beside `robot_arm.stl`, or a STEP assembly. */
function findWhole(parts: ZipEntry[], zipName: string): ZipEntry | undefined {
  const names = parts.map(partNameOf);
  const named = parts.find((_, index) => {
    const rest = without(names[index], WHOLE);
    const isOfAll = rest === subjectOf(stemOf(zipName)) || names.every((name) => name.startsWith(rest));
    return rest !== names[index] && isOfAll;
  });
  const isAssembly = (model: ZipEntry): boolean =>
    formatOf(model) === "STEP" && Buffer.from(model.read()).includes("NEXT_ASSEMBLY_USAGE_OCCURRENCE");
  return named ?? parts.find(isAssembly);
}

/** What to show of a zip's models, which come with the best first: the parts of a kit, or else one. */
export function chooseParts(models: ZipEntry[], zipName: string): ZipEntry[] {
  const [best] = models;
  if (!PRINT_FORMATS.test(best.name)) return [best];
  const byFormat = Map.groupBy(models.filter(formatOf), formatOf);
  const parts = [...byFormat.values()].map(distinctParts).reduce((a, b) => b.length > a.length ? b : a, []);
  if (parts.length < 2 || parts.length > MOST_PARTS) return [best];

  // A lone project or assembly that is named after no part holds them all.
  const peers = models.filter(({ name }) => posix.extname(name) === posix.extname(best.name));
  const isPart = parts.some((part) => partNameOf(part) === partNameOf(best));
  if (!isPart && distinctParts(peers).length === 1) return [best];
  const whole = findWhole(parts, zipName);
  return whole ? [whole] : parts;
}

interface Part {
  entry: ZipEntry;
  asset: AssetData;
  subject: string;
  bounds: Box;
  /** Of all its triangles. */
  corners: number;
}

function describePart(entry: ZipEntry, asset: AssetData): Part {
  const bounds = new Box();
  for (const root of asset.roots ?? asset.nodes.keys()) bounds.addBox(boundsOfNode(asset, root));
  const corners = asset.meshes.reduce(
    (sum, { indices, positions }) => sum + (indices?.length ?? positions.length / 3),
    0,
  );
  return { entry, asset, subject: partNameOf(entry), bounds, corners };
}

/** `bunny_draft` is `bunny` at another level of detail if it fills the same box with far more or fewer triangles. */
function isVersionOf(part: Part, other: Part): boolean {
  const ratio = Math.max(part.corners / other.corners, other.corners / part.corners);
  if (!part.subject.startsWith(`${other.subject} `) || ratio < OTHER_DETAIL) return false;
  const tolerance = SAME_BOUNDS * Math.max(...other.bounds.size);
  const isNear = (a: number[], b: number[]): boolean =>
    a.every((value, axis) => Math.abs(value - b[axis]) <= tolerance);
  return isNear(part.bounds.min, other.bounds.min) && isNear(part.bounds.max, other.bounds.max);
}

/** Lays the parts out. One that is damaged is left out with a warning, unless all are. */
export async function parseKit(
  entries: ZipEntry[],
  parse: (entry: ZipEntry) => Promise<AssetData>,
  context: LoadContext,
): Promise<{ asset: AssetData; shown: ZipEntry[] }> {
  const parts: Part[] = [];
  const failures: BacklotError[] = [];
  for (const entry of entries) {
    try {
      parts.push(describePart(entry, await parse(entry)));
    } catch (error) {
      if (!(error instanceof BacklotError) || error.code !== "INVALID_INPUT") throw error;
      failures.push(error);
    }
  }
  if (parts.length === 0) throw failures[0];
  for (const { message } of failures) context.warn(`drawn without ${message}`);

  const kept = parts.filter((part) => !parts.some((other) => isVersionOf(part, other)));
  const shown = kept.map(({ entry }) => entry);
  if (kept.length === 1) return { asset: kept[0].asset, shown };
  const up = kept[0].asset.up ?? (context.options.keepAxes ? "z" : "y");
  return { asset: sideBySide(kept.map(({ entry, asset }) => ({ name: stemOf(entry.name), asset })), up), shown };
}
