// Marks what datasets count as one object: a node with a `class`, and a `model` that all copies of one shape share.
import { posix } from "node:path";
import type { AssetNode } from "../../../../plugin.ts";
import type { Assembly } from "./assembly.ts";

export interface Label {
  class: string;
  model: string;
}

export const plainPath = (file: string): string => posix.normalize(file.replaceAll("\\", "/"));
export const stemOf = (file: string): string => posix.basename(plainPath(file)).replace(/(?<=.)\.[^.]*$/, "");

/** A name for a shape, with whatever else tells it from others of that name. */
export function shapeName(name: string, choices: object): string {
  const stated = JSON.stringify(choices);
  return stated === "{}" ? name : `${name} ${stated}`;
}

export const isEven = (scale: AssetNode["scale"] = [1, 1, 1]): boolean =>
  scale.every((factor) => factor > 0 && factor === scale[0]);

/** A pose cannot stretch or mirror, so such a scale goes below the object, and makes it another shape. */
export function labelled(assembly: Assembly, node: AssetNode, label: Label): AssetNode {
  const { scale, children, parts, ...placed } = node;
  if (isEven(scale)) return { ...node, extras: { ...label } };
  const extras = { ...label, model: shapeName(label.model, { scale }) };
  return { ...placed, extras, children: [assembly.add({ name: parts && node.name, scale, children, parts })] };
}
