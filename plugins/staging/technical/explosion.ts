// Moves a model's parts apart, on top of whatever poses them.
import {
  addScaled,
  Box,
  drawnParts,
  invert,
  type Matrix,
  type Model,
  multiply,
  type Node,
  posedParts,
  type Shot,
  transformPoint,
  type Vec3,
} from "../../../plugin.ts";
import { offsetsOf, type Outline } from "./lines.ts";

const turned = (way: Vec3, matrix: Matrix): Vec3 => transformPoint(way, [...matrix.slice(0, 12), 0, 0, 0, 1]);

/** The part of a length that counts as its end, and how much wider one end must be to be a head. */
const END = 0.1;
const FLARE = 1.15;

function outlineOf(node: Node): Outline {
  const arrays = Array.from(posedParts(node), ({ positions }) => positions);
  const box = arrays.reduce((all, positions) => all.addBox(Box.around(positions)), new Box());
  const heads = [0, 1, 2].map((axis) => {
    const [low, high] = [box.min[axis], box.max[axis]].map((end) => {
      const reach = END * box.size[axis];
      const near = new Box();
      for (const points of arrays) {
        for (let at = 0; at < points.length; at += 3) {
          if (Math.abs(points[at + axis] - end) <= reach) near.addPoint(points[at], points[at + 1], points[at + 2]);
        }
      }
      return Math.hypot(...near.size.toSpliced(axis, 1));
    });
    return Number(high > FLARE * low) - Number(low > FLARE * high);
  });
  return { box, heads };
}

export class Explosion implements Disposable {
  readonly #model: Model;
  /** Each part's offset at a factor of 1, in the model's space. Parents come first. */
  readonly #offsets = new Map<Node, Vec3>();
  /** How far above the floor each part stood, and how far it rises; both in the world as it was at first. */
  readonly #heights: [number, number][] = [];
  /** That world's up, in the model's space. */
  readonly #up: Vec3;
  /** Where each node was before it was moved, and where it was put. */
  readonly #moved = new Map<Node, Record<"from" | "to", Vec3>>();

  constructor({ model, warn }: Shot) {
    this.#model = model;
    const toModel = invert(model.worldMatrix);
    this.#up = turned([0, 1, 0], toModel);
    // A skinned mesh is where its joints are.
    const nodes = [...new Set(drawnParts(model).map(({ node }) => node))].filter(({ skin }) => !skin);
    const parts = nodes.map((node) => ({ node, ...outlineOf(node) })).filter(({ box }) => !box.isEmpty);
    if (parts.length < 2) warn("it is all one part, so `explode` has nothing to move");
    const offsets = offsetsOf(parts);
    const floor = parts.reduce((lowest, { box }) => Math.min(lowest, box.min[1]), Infinity);
    for (const [index, { node, box }] of parts.entries()) {
      this.#offsets.set(node, turned(offsets[index], toModel));
      this.#heights.push([box.min[1] - floor, offsets[index][1]]);
    }
  }

  /** A node that an animation has placed since is left where that put it. */
  undo(): void {
    for (const [node, { from, to }] of this.#moved) if (node.position === to) node.position = from;
    this.#moved.clear();
  }

  apply(factor: number): void {
    // All of it rises, so that nothing goes through the floor.
    const lowest = this.#heights.reduce((lowest, [height, rise]) => Math.min(lowest, height + factor * rise), 0);
    const wholeWay = (node: Node): Vec3 =>
      addScaled(addScaled([0, 0, 0], this.#up, -lowest), this.#offsets.get(node)!, factor);
    for (const node of this.#offsets.keys()) {
      let above = node.parent;
      while (above && !this.#offsets.has(above)) above = above.parent;
      this.#move(node, above ? addScaled(wholeWay(node), wholeWay(above), -1) : wholeWay(node));
    }
  }

  [Symbol.dispose](): void {
    this.undo();
  }

  /** `way` is in the model's space. */
  #move(node: Node, way: Vec3): void {
    const toParent = multiply(invert(node.parent!.worldMatrix), this.#model.worldMatrix);
    const from = node.position;
    const to = addScaled(from, turned(way, toParent), 1);
    if (!to.every(Number.isFinite)) return; // Its parent is scaled to nothing.
    node.position = to;
    this.#moved.set(node, { from, to: node.position });
  }
}
