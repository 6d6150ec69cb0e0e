// A sliced 3MF has the G-code of its plates in place of a model.
import { type AssetData, invalid, type LoadContext, quote } from "../../../plugin.ts";
import { sideBySide, type ZipEntry } from "../mesh_tools/mod.ts";
import type { Package } from "./package.ts";
import { pickPlate } from "./plates.ts";
import type { Project } from "./slicer.ts";

/** The G-code of each plate that has any, by the plate's index. */
export function slicedPlates(parts: Package): Map<number, ZipEntry> {
  const found = Object.values(parts.archive).flatMap((entry): [number, ZipEntry][] => {
    if (!/\.gcode$/i.test(entry.name)) return [];
    return [[Number(/plate_([1-9]\d?)\.gcode$/i.exec(entry.name)?.[1] ?? 1) - 1, entry]];
  });
  return new Map(found.sort(([a], [b]) => a - b));
}

export async function parseSliced(
  sliced: Map<number, ZipEntry>,
  project: Project,
  context: LoadContext,
): Promise<AssetData> {
  const { scene, keepAxes } = context.options;
  const parse = (entry: ZipEntry): Promise<AssetData> => context.parse({ name: entry.name, bytes: entry.read() });
  if (scene !== undefined) {
    const plate = pickPlate(project, Math.max(...sliced.keys()) + 1, scene);
    return await parse(sliced.get(plate) ?? invalid(`its plate ${quote(scene)} is not sliced`));
  }
  const models = [];
  for (const [plate, entry] of sliced) {
    models.push({ name: project.plates[plate]?.name ?? `Plate ${plate + 1}`, asset: await parse(entry) });
  }
  if (models.length === 1) return models[0].asset;
  context.warn(`all of its ${models.length} plates are shown. \`scene\` picks one.`);
  return sideBySide(models, keepAxes ? "z" : "y");
}
