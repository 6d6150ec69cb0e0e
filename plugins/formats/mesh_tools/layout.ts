// Lays things out side by side on the ground: the parts of a kit, or the plates of a slicer's project.
import { type AssetData, type AssetNode, Box, compose, type UpAxis, type Vec3 } from "../../../plugin.ts";

/** The gap between neighbours, as a share of the side of an average footprint. */
const GAP = 0.2;
/** Row widths that are tried, as multiples of the side of a square with the footprints' area. */
const ROW_WIDTHS = [1, 1.1, 1.2, 1.35, 1.5, 1.75, 2];
/** A layout may be this much wider than deep before that counts against it, since rows hide one another. */
const BEST_ASPECT = 1.3;

interface Footprint {
  index: number;
  width: number;
  depth: number;
  height: number;
}

interface Row {
  members: Footprint[];
  width: number;
  depth: number;
}

/** The box around what a node and those below it draw, in its parent's space. */
export function boundsOfNode(asset: Pick<AssetData, "nodes" | "meshes">, index: number): Box {
  const meshBounds = new Map<number, Box>();
  const visit = (node: AssetNode): Box => {
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], parts = [], children = [] } = node;
    const inner = new Box();
    for (const { mesh } of parts) {
      inner.addBox(meshBounds.getOrInsertComputed(mesh, () => Box.around(asset.meshes[mesh].positions)));
    }
    for (const child of children) inner.addBox(visit(asset.nodes[child]));
    return new Box().addBox(inner, compose({ position, rotation, scale }));
  };
  return visit(asset.nodes[index]);
}

/** Shelf packing: each goes into the first row that has room for it. */
function fillRows(footprints: Footprint[], widest: number): Row[] {
  const rows: Row[] = [];
  for (const footprint of footprints) {
    let row = rows.find(({ width }) => width + footprint.width <= widest);
    if (!row) {
      row = { members: [], width: 0, depth: footprint.depth };
      rows.push(row);
    }
    row.members.push(footprint);
    row.width += footprint.width;
  }
  return rows;
}

/** The rows that fit in the smallest frame, with the tallest at the back and left, away from the usual camera. */
function bestRows(footprints: Footprint[]): Row[] {
  const deepestFirst = footprints.toSorted((a, b) => b.depth - a.depth);
  const side = Math.sqrt(footprints.reduce((sum, { width, depth }) => sum + width * depth, 0));
  const extentOf = (rows: Row[]): number => {
    const width = rows.reduce((most, row) => Math.max(most, row.width), 0);
    const depth = rows.reduce((sum, row) => sum + row.depth, 0);
    return Math.hypot(width, BEST_ASPECT * depth);
  };
  const heightOf = ({ members }: Row): number => members.reduce((most, { height }) => Math.max(most, height), 0);
  const layouts = ROW_WIDTHS.map((factor) => fillRows(deepestFirst, factor * side));
  const best = layouts.reduce((a, b) => extentOf(b) < extentOf(a) ? b : a);
  for (const { members } of best) members.sort((a, b) => b.height - a.height);
  return best.sort((a, b) => heightOf(b) - heightOf(a));
}

/** How far to move each box so that all stand on the ground in rows, close together. None is turned. */
export function layOut(boxes: Box[], up: UpAxis): Vec3[] {
  const upAxis = up === "z" ? 2 : 1;
  const depthAxis = up === "z" ? 1 : 2;
  const towardsFront = up === "z" ? -1 : 1;
  const solid = [...boxes.keys()].filter((index) => !boxes[index].isEmpty);
  const sides = solid.map((index) => (boxes[index].size[0] + boxes[index].size[depthAxis]) / 2);
  const gap = GAP * sides.reduce((sum, side) => sum + side, 0) / sides.length;
  const footprints = solid.map((index): Footprint => {
    const { size } = boxes[index];
    return { index, width: size[0] + gap, depth: size[depthAxis] + gap, height: size[upAxis] };
  });

  const offsets = boxes.map((): [number, number, number] => [0, 0, 0]);
  let back = 0;
  for (const row of bestRows(footprints)) {
    let left = -row.width / 2;
    for (const { index, width } of row.members) {
      const { center, min } = boxes[index];
      offsets[index][0] = left + width / 2 - center[0];
      offsets[index][upAxis] = -min[upAxis];
      offsets[index][depthAxis] = towardsFront * (back + row.depth / 2) - center[depthAxis];
      left += width;
    }
    back += row.depth;
  }
  return offsets;
}

/** Adds a still model's lists to another's, below a new node whose index it gives. */
function append(
  whole: Required<Pick<AssetData, "nodes" | "meshes" | "materials" | "images">>,
  part: AssetData,
): number {
  const first = {
    node: whole.nodes.length,
    mesh: whole.meshes.length,
    material: whole.materials.length,
    image: whole.images.length,
  };
  for (const mesh of part.meshes) whole.meshes.push(mesh);
  for (const image of part.images ?? []) whole.images.push(image);
  for (const material of part.materials) {
    const textures = Object.entries(material.textures ?? {})
      .map(([property, texture]) => [property, { ...texture, image: first.image + texture.image }]);
    whole.materials.push({ ...material, textures: Object.fromEntries(textures) });
  }
  for (const node of part.nodes) {
    whole.nodes.push({
      ...node,
      children: node.children?.map((child) => first.node + child),
      parts: node.parts?.map(({ mesh, material }) => ({
        mesh: first.mesh + mesh,
        material: first.material + material,
      })),
    });
  }
  const below = new Set(part.nodes.flatMap(({ children = [] }) => children));
  const roots = part.roots ?? [...part.nodes.keys()].filter((index) => !below.has(index));
  return whole.nodes.push({ children: roots.map((root) => first.node + root) }) - 1;
}

/** One model that shows several side by side, each below a node with its name. They must be still and of one format. */
export function sideBySide(models: { name: string; asset: AssetData }[], up: UpAxis): AssetData {
  const whole = { nodes: [] as AssetNode[], meshes: [], materials: [], images: [] };
  const roots = models.map(({ asset }) => append(whole, asset));
  const offsets = layOut(roots.map((root) => boundsOfNode(whole, root)), up);
  roots.forEach((root, index) => {
    whole.nodes[root].name = models[index].name;
    whole.nodes[root].position = offsets[index];
  });
  return { ...whole, roots, up: models[0].asset.up, hasNoUnit: models[0].asset.hasNoUnit };
}
