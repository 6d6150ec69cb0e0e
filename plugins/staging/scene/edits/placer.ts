// Keeps a node where a scene says that it is.
import {
  addScaled,
  compose,
  decompose,
  euler,
  invalid,
  lookRotation,
  mat4,
  middleOf,
  multiply,
  type Node,
  quat,
  refuse,
  toQuaternion,
  type Transform,
  type Vec3,
} from "../../../../plugin.ts";
import type { Placement } from "../file/schema.ts";
import { valueAt } from "../keys/keys.ts";
import type { Motion } from "../keys/motion.ts";

/** Allows for a rotation that was printed with four decimals. */
const TOLERANCE = 1e-3;

/** The fields that bear on each part of a transform. */
const SETTERS = {
  position: ["position", "move", "pose"],
  rotation: ["rotation", "target", "turn", "pose"],
  scale: ["scale", "pose"],
  visible: ["visible"],
} as const;

function posed(rows: NonNullable<Placement["pose"]>, own: Transform): Transform {
  const values = rows.flat();
  if (values.length !== 16 || !values.every(Number.isFinite)) refuse("a pose is 4 by 4 numbers");
  const matrix = multiply(mat4.transpose([], values) as number[], compose(own));
  const transform = decompose(matrix);
  const rebuilt = compose(transform);
  const slack = TOLERANCE * Math.max(...transform.scale.map(Math.abs));
  if (matrix.some((value, at) => Math.abs(value - rebuilt[at]) > (at % 4 === 3 ? TOLERANCE : slack))) {
    refuse("a pose must scale along the object's axes, rotate and translate, with 0, 0, 0, 1 as its last row");
  }
  return transform;
}

export class Placer {
  readonly #node: Node;
  readonly #scaled: Node;
  readonly #own: Transform & { visible: boolean };
  /** What it has ever set. The rest is left to the model's animations. */
  readonly #touched = new Set<string>();
  #placement: Placement;

  /** `scaled` takes the scale, where that must lie below the node. */
  constructor(node: Node, placement: Placement, motion: Motion, scaled: Node = node) {
    this.#node = node;
    this.#scaled = scaled;
    this.#own = { position: node.position, rotation: node.rotation, scale: scaled.scale, visible: node.visible };
    this.#placement = placement;
    const { position, rotation, target, scale, move, turn, visible } = placement;
    motion.follow(
      [position, rotation, target, scale, move, turn, visible],
      (time) => this.#apply(this.#placement, time),
    );
    if (typeof target === "string") motion.aimBy((time, isFinal) => this.#aim(target, time, isFinal));
  }

  /** Takes other values, which have keys and aim at a node just where the earlier ones did. */
  replace(placement: Placement): void {
    this.#apply(placement, 0);
    this.#placement = placement;
  }

  #apply(placement: Placement, time: number): void {
    const own = this.#own;
    const angles = valueAt(placement.rotation, time);
    const target = valueAt(placement.target, time);
    if (angles && target) invalid('it has both a "rotation" and a "target"');
    const position = addScaled(
      valueAt(placement.position, time) ?? own.position,
      valueAt(placement.move, time) ?? [0, 0, 0],
      1,
    );
    const factor = valueAt(placement.scale, time) ?? own.scale;
    let rotation = angles ? euler(...angles) : own.rotation;
    if (Array.isArray(target)) {
      if (String(target) === String(position)) invalid("it cannot look at its own position");
      rotation = lookRotation(addScaled(position, target, -1), [0, 1, 0]);
    }
    const scale: Vec3 = typeof factor === "number" ? [factor, factor, factor] : factor;
    const plain = { position, rotation: turned(rotation, placement, time), scale };
    const transform = placement.pose ? posed(placement.pose, plain) : plain;
    const values = { ...transform, visible: valueAt(placement.visible, time) ?? own.visible };
    for (const [part, fields] of Object.entries(SETTERS)) {
      if (fields.some((field) => placement[field] !== undefined)) this.#touched.add(part);
    }
    for (const part of this.#touched) {
      Object.assign(part === "scale" ? this.#scaled : this.#node, { [part]: values[part as keyof typeof values] });
    }
  }

  #aim(name: string, time: number, isFinal: boolean): void {
    const node = this.#node;
    let top = node;
    while (top.parent) top = top.parent;
    const target = isFinal ? top.get(name) : top.find(name);
    if (target) node.rotation = turned(node.lookAt(middleOf([target])).rotation, this.#placement, time);
  }
}

function turned(rotation: Transform["rotation"], { turn }: Placement, time: number): Transform["rotation"] {
  return turn ? toQuaternion(quat.multiply([0, 0, 0, 1], rotation, euler(...valueAt(turn, time)))) : rotation;
}
