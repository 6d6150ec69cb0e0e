// Loads all that a scatter may show. One copy of each model stands in a grid, until a job arranges them.
import { about, type AssetNode, type Box, invalid, plane, quote, toVec3 } from "../../../../plugin.ts";
import { PICTURES } from "../edits/assignments.ts";
import type { Assembly } from "../file/assembly.ts";
import { placeModel, shownIn } from "../file/models.ts";
import { classesOf, findFiles } from "./files.ts";
import { type Copy, FLOOR_COLOR, type Kind, type Plan } from "./plan.ts";
import { colorIn, endsOf, type Range } from "./ranges.ts";
import type { KindSettings, MaterialRanges, ScatterSettings } from "./schema.ts";
import { chooseSizes, measure, medianOf } from "./sizes.ts";

const USUAL_COUNTS: Range[] = [[5, 10], [2, 5]];
const GRID_GAP = 1.25;

interface Placed {
  kind: Kind;
  /** The copies of each model. */
  copies: AssetNode[][];
  sizes: number[];
}

async function boxOf(assembly: Assembly, file: string, { up }: KindSettings): Promise<Box> {
  const loaded = await assembly.load(file, { keepAxes: up !== undefined }).catch((error) =>
    // The loader gives the file's name alone, which many of a folder's may share.
    Promise.reject(file.includes("/") ? about(`in ${quote(file.replace(/\/[^/]*$/, ""))}`, error, error.code) : error)
  );
  const box = measure(loaded.asset, shownIn(loaded.asset).tops, up);
  if (!(Math.max(...box.size) > 0)) invalid(`${quote(file)} has nothing of any size to scatter`);
  for (const image of loaded.asset.images ?? []) {
    if (!image.name.startsWith(`${file}: `)) image.name = `${file}: ${image.name}`;
  }
  return box;
}

/** With the `unit` of the objects, it places the distractors. */
async function placeKind(
  assembly: Assembly,
  settings: KindSettings & Pick<ScatterSettings, "classFrom">,
  unit?: number,
): Promise<Placed> {
  const { context, asset: { nodes } } = assembly;
  const { up, orientation, material } = settings;
  const found = await findFiles(context, settings.from, context.extensions, "model");
  const files = [...found.keys()];
  const classes = unit ? [] : classesOf(found, settings.classFrom);
  const { count = USUAL_COUNTS[unit ? 1 : 0] } = settings;
  const [least, most] = endsOf(count);
  // Twice as many as a frame needs, so that frames differ in what they hold.
  const repeats = Math.max(1, Math.min(most, settings.repeats ?? Math.ceil(2 * most / files.length)));
  if (settings.count !== undefined && least > repeats * files.length) {
    invalid(`a "count" of ${least} needs more than ${files.length} models with ${repeats} "repeats"`);
  }
  const boxes = await Array.fromAsync(files, (file) => boxOf(assembly, file, settings));
  const own = boxes.map(({ size }) => Math.max(...size));
  const sizes = chooseSizes(settings, files, own, context.warn, unit);

  async function placeCopy(model: number): Promise<AssetNode> {
    const { center, size } = boxes[model];
    const factor = sizes[model] / own[model];
    const first = nodes.length;
    const placed = { position: toVec3(center.map((value) => -factor * value)), scale: toVec3(Array(3).fill(factor)) };
    const object = { type: "model", file: files[model], up, class: classes[model] ?? null } as const;
    const child = assembly.add(await placeModel(assembly, object, placed));
    for (const node of nodes.slice(first)) node.light = node.camera = undefined;
    const copy: Copy = { file: files[model], size: size.map((side) => factor * side) };
    return { children: [child], visible: false, extras: { copy } };
  }
  const copies = await Array.fromAsync(
    files.keys(),
    (model) => Array.fromAsync({ length: repeats }, () => placeCopy(model)),
  );
  return { kind: { count, orientation, material }, copies, sizes };
}

function showInGrid(placed: Placed[]): void {
  const firsts = placed.flatMap(({ copies }) => copies.map(([first]) => first));
  const step = GRID_GAP * Math.max(...placed.flatMap(({ sizes }) => sizes));
  const side = Math.ceil(Math.sqrt(firsts.length));
  firsts.forEach((node, index) => {
    const [x, z] = [index % side, Math.floor(index / side)].map((place) => step * (place - (side - 1) / 2));
    Object.assign(node, { visible: true, position: [x, (node.extras!.copy as Copy).size[1] / 2, z] });
  });
}

/** A material for each picture to pick from, since a texture loads only if some part has it. */
async function placeTextures(assembly: Assembly, { textures: from }: MaterialRanges = {}): Promise<number[]> {
  if (from === undefined || from === "none") return [];
  return [...(await findFiles(assembly.context, from, PICTURES, "picture")).keys()].map((file) => {
    const index = assembly.asset.materials.push({ name: file, shader: "Standard" }) - 1;
    assembly.edit([index], [{ key: file, material: "*", property: "texture", value: file, isPath: true }]);
    return index;
  });
}

export async function placeScatter(
  assembly: Assembly,
  settings: ScatterSettings,
  placed: AssetNode,
): Promise<AssetNode> {
  const { distractors, area, height, floor, floorMaterial, lights, camera } = settings;
  const ranges = [settings.material, distractors?.material, floorMaterial];
  // A misspelt colour is refused before any model is read.
  for (const { color } of [...ranges, lights].map((each) => each ?? {})) if (color) colorIn(color, () => 0);
  const textures = await Array.fromAsync(ranges, (each) => placeTextures(assembly, each));

  const objects = await placeKind(assembly, settings);
  const unit = medianOf(objects.sizes);
  const all = distractors
    ? [objects, await placeKind(assembly, { size: settings.size, ...distractors }, unit)]
    : [objects];
  showInGrid(all);
  const children = all.map(({ copies }, index) =>
    assembly.add({
      name: index === 0 ? "objects" : "distractors",
      children: copies.flat().map((copy) => assembly.add(copy)),
    })
  );

  const mesh = assembly.mesh("floor of a scatter", () => plane().data);
  const values = { _Color: FLOOR_COLOR, _Smoothness: 0.2 };
  const material = assembly.asset.materials.push({ name: "floor", shader: "Standard", values }) - 1;
  children.push(assembly.add({ name: "floor", visible: false, parts: [{ mesh, material }] }));
  const holders = textures.map((some) => assembly.add({ parts: some.map((material) => ({ mesh, material })) }));
  children.push(assembly.add({ name: "textures", visible: false, children: holders }));

  const scatter: Plan = {
    kinds: all.map(({ kind }) => kind),
    unit,
    area,
    height,
    floor,
    floorMaterial,
    lights,
    camera,
  };
  return { ...placed, name: placed.name ?? "scatter", children, extras: { scatter } };
}
