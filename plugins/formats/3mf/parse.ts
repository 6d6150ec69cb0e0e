import { type AssetData, BacklotError, checkLimit, invalid, type LoadContext, toVec3, vec3 } from "../../../plugin.ts";
import { boundsOfNode } from "../mesh_tools/mod.ts";
import { Assembly } from "./assembly.ts";
import type { Reference } from "./document.ts";
import { Package } from "./package.ts";
import { findPlates, gatherPlates, pickPlate } from "./plates.ts";
import { parseSliced, slicedPlates } from "./sliced.ts";

interface PlatedItem {
  item: Reference;
  plate: number;
}

/** The build items that will be printed, on the plate that the user picks or on any. */
function chooseItems(assembly: Assembly, context: LoadContext): PlatedItem[] {
  const { root: { build }, project } = assembly;
  const { scene } = context.options;
  const plates = findPlates(build, project, (item) => assembly.boundsOf(item));
  let items = build.flatMap((item) => plates.get(item) === undefined ? [] : { item, plate: plates.get(item)! });
  if (scene !== undefined) {
    const count = items.reduce((most, { plate }) => Math.max(most, plate + 1), 1);
    const wanted = pickPlate(project, count, scene);
    items = items.filter(({ plate }) => plate === wanted);
  } else if (items.length < build.length) {
    context.warn(`drawn without ${build.length - items.length} of its objects, which lie beside its plates`);
  }
  const printed = items.filter(({ item }) => item.isPrintable);
  if (printed.length === items.length) return items;
  if (printed.length === 0) {
    context.warn("its objects are all marked as not to be printed, and are drawn anyway");
    return items;
  }
  context.warn(`drawn without ${items.length - printed.length} of its objects, which are marked as not to be printed`);
  return printed;
}

export async function parse3mf(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const parts = new Package(bytes, context.limits);
  const assembly = new Assembly(parts, context);
  const { nodes, meshes, materials, root, project } = assembly;
  const sliced = slicedPlates(parts);
  if (root.build.length === 0 && sliced.size > 0) return await parseSliced(sliced, project, context);

  const items = chooseItems(assembly, context);
  checkLimit(context.limits, "nodes", items.reduce((sum, { item }) => sum + assembly.count(item), 0));
  await assembly.prepare();
  const children = items.map(({ item, plate }) => assembly.place(item, project.colorChanges.get(plate) ?? []));
  const omitted = assembly.omitted.join(", ");
  if (meshes.length === 0) {
    if (sliced.size > 0) return await parseSliced(sliced, project, context);
    if (omitted) throw new BacklotError("UNSUPPORTED", `it has no triangles, and these cannot be drawn: ${omitted}`);
    invalid("its build has no triangles");
  }
  if (omitted) context.warn(`drawn without ${omitted}`);

  const plates = items.map(({ plate }) => plate);
  const plateCount = new Set(plates).size;
  if (plateCount > 1) {
    context.warn(`all of its ${plateCount} plates are shown. \`scene\` picks one.`);
    const offsets = gatherPlates(children.map((child) => boundsOfNode(assembly, child)), plates);
    children.forEach((child, index) => {
      nodes[child].position = toVec3(vec3.add([], nodes[child].position!, offsets[index]));
    });
  }
  nodes.push({ name: "build", children });
  const space = { axes: "z", metres: root.metres } as const;
  return { nodes, meshes, materials: materials.list, images: materials.images, space };
}
