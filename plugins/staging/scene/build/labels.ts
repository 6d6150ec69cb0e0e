// Places an object, and marks what datasets count as one: a node with a `class`, and a `model` that all its copies share.
import { Node } from "../../../../plugin.ts";
import { Placer } from "../edits/placer.ts";
import { shapeName } from "../file/names.ts";
import type { Placement } from "../file/schema.ts";
import { hasKeys } from "../keys/keys.ts";
import type { Actor } from "./actor.ts";

export interface Label {
  class: string;
  model: string;
}

export function isEven({ scale = 1 }: Placement): boolean {
  const all = hasKeys(scale) ? scale.keys.map(([, value]) => value) : [scale];
  return all.every((each) => [each].flat().every((factor, _, [first]) => Number(factor) > 0 && factor === first));
}

/** Makes a node the actor's. A pose cannot stretch or mirror, so such a scale goes below a labelled object. */
export function place(actor: Actor, node: Node, placement: Placement, label?: Label): void {
  const isSplit = label !== undefined && !isEven(placement);
  const outer = actor.node = isSplit ? new Node({ name: node.name }) : node;
  if (isSplit) outer.add(node).name = node.hasParts ? node.name : "";
  if (label) {
    const { scale } = placement;
    const model = isSplit
      ? shapeName(label.model, { scale: typeof scale === "number" ? [scale, scale, scale] : scale })
      : label.model;
    outer.extras = { ...label, model };
  }
  actor.placer = new Placer(outer, placement, actor.motion, node);
}
