// Builds all that a scatter may show. One copy of each model stands in a grid, until a job arranges them.
import { type Box, Camera, invalid, Light, Node, plane, quote, toVec3, uprightRotation } from "../../../../plugin.ts";
import { Actor } from "../build/actor.ts";
import { place } from "../build/labels.ts";
import { makeMaterial } from "../build/materials.ts";
import { buildModel } from "../build/models.ts";
import type { FetchedKind, Scattered } from "./fetch.ts";
import { type Copy, FLOOR_COLOR, type Plan } from "./plan.ts";
import { chooseSizes, medianOf } from "./sizes.ts";

const GRID_GAP = 1.25;

interface Built {
  /** The copies of each model. */
  copies: Node[][];
  sizes: number[];
}

/** Of what a file shows, when it stands upright. */
function boxOf({ workshop }: Actor, { file, model }: FetchedKind["models"][number], { up }: FetchedKind): Box {
  using copy = workshop.models[model].clone();
  copy.rotation = uprightRotation(up ?? copy.up);
  const box = copy.bounds();
  return Math.max(...box.size) > 0 ? box : invalid(`${quote(file)} has nothing of any size to scatter`);
}

/** With the `unit` of the objects, it builds the distractors. */
function buildKind(actor: Actor, kind: FetchedKind, unit?: number): Built {
  const { models, repeats, up } = kind;
  const boxes = models.map((model) => boxOf(actor, model, kind));
  const own = boxes.map(({ size }) => Math.max(...size));
  const sizes = chooseSizes(kind, models.map(({ file }) => file), own, actor.workshop.warn, unit);

  function buildCopy(index: number): Node {
    const { center, size } = boxes[index];
    const scale = sizes[index] / own[index];
    const inner = actor.use(new Actor(actor.workshop));
    buildModel(inner, {
      type: "model",
      ...models[index],
      up,
      scale,
      position: [...toVec3(center.map((value) => -scale * value))],
    });
    for (const node of [...inner.node.walk()]) if (node instanceof Light || node instanceof Camera) node.remove();
    actor.materials.push(...inner.materials);
    actor.open.push(...inner.open);
    const copy: Copy = { file: models[index].file, size: size.map((side) => scale * side) };
    const holder = Object.assign(new Node({ visible: false }), { extras: { copy } });
    holder.add(inner.node);
    return holder;
  }
  return { copies: models.map((_, index) => Array.from({ length: repeats }, () => buildCopy(index))), sizes };
}

function showInGrid(built: Built[]): void {
  const firsts = built.flatMap(({ copies }) => copies.map(([first]) => first));
  const step = GRID_GAP * Math.max(...built.flatMap(({ sizes }) => sizes));
  const side = Math.ceil(Math.sqrt(firsts.length));
  firsts.forEach((node, index) => {
    const [x, z] = [index % side, Math.floor(index / side)].map((place) => step * (place - (side - 1) / 2));
    Object.assign(node, { visible: true, position: [x, (node.extras!.copy as Copy).size[1] / 2, z] });
  });
}

export function buildScatter(actor: Actor, object: Scattered): void {
  const { name = "scatter", position, rotation, area, height, floor, floorMaterial, lights, camera, motion } = object;
  const objects = buildKind(actor, object.kinds[0]);
  const unit = medianOf(objects.sizes);
  const all = [objects, ...object.kinds.slice(1).map((kind) => buildKind(actor, kind, unit))];
  showInGrid(all);
  const node = new Node({ name });
  for (const [index, { copies }] of all.entries()) {
    const holder = node.add(new Node({ name: index === 0 ? "objects" : "distractors" }));
    for (const copy of copies.flat()) holder.add(copy);
  }
  const material = makeMaterial(actor, { _Color: FLOOR_COLOR, _Smoothness: 0.2 }, "floor");
  node.add(new Node({ name: "floor", visible: false, mesh: actor.use(plane()), material }));

  const kinds = object.kinds.map(({ count, orientation, material }) => ({ count, orientation, material }));
  const textures = actor.revive<unknown>(object.pictures) as Plan["textures"];
  const scatter: Plan = { kinds, unit, area, height, floor, floorMaterial, lights, camera, motion, textures };
  node.extras = { scatter };
  place(actor, node, { position, rotation });
}
