// Makes the materials that a scene describes.
import { checkChoice, invalid, Material, type Node, quote, suggest, Texture } from "../../../../plugin.ts";
import type { SceneDecal } from "../file/schema.ts";
import { addDecal } from "../edits/decal.ts";
import { setValues } from "../edits/editor.ts";
import { READY_MATERIALS, readyMaterial } from "../edits/ready_materials.ts";
import type { Values } from "../file/script.ts";
import type { Actor } from "./actor.ts";

const MOST_INHERITED = 8;

/** Some values, with those of the scene's material that their `preset` names before them. */
export function inherited(actor: Actor, values: Values, depth = 0): Values {
  const { preset, ...own } = values;
  if (typeof preset !== "string") return values;
  const { named } = actor.workshop;
  // One of the scene's may have the name of the ready one that it is made from.
  const isOwn = Object.hasOwn(named, preset) && values !== named[preset];
  if (!isOwn && READY_MATERIALS.includes(preset)) return values;
  if (!Object.hasOwn(named, preset)) {
    invalid(`there is no material ${quote(preset)}. ${suggest(preset, [...Object.keys(named), ...READY_MATERIALS])}`);
  }
  if (depth === MOST_INHERITED) invalid(`the material ${quote(preset)} is made from itself`);
  return { ...inherited(actor, named[preset], depth + 1), ...own };
}

/** A material as its `preset` or its `shader` has it, and the values that are still to be set. */
function baseOf(actor: Actor, given: Values, name: string): [Material, Values] {
  const values = actor.revive(inherited(actor, given));
  const { preset, shader = "Standard" } = values;
  if (preset instanceof Material) return [actor.use(preset.clone(name)), values];
  const ready = readyMaterial(preset);
  if (ready) return [actor.use(Object.assign(ready, { name })), values];
  if (preset !== undefined) invalid('a "preset" is a .json file, or the name of one of "materials"');
  const { shaders } = actor.workshop;
  const wanted = checkChoice("a shader", shader, shaders.map(({ name }) => name));
  return [actor.use(new Material(shaders.findLast(({ name }) => name === wanted)!, { name })), values];
}

export function makeMaterial(actor: Actor, given: Values, name: string): Material {
  const [material, values] = baseOf(actor, given, name);
  setValues([material], values, actor.motion);
  actor.materials.push(material);
  return material;
}

/** Lays an object's decals on it, before it is placed. One whose picture was skipped is left out. */
export function addDecals(actor: Actor, root: Node, decals: SceneDecal[] = []): void {
  for (const { file, material: values = {}, ...decal } of actor.revive(decals)) {
    if (!(file as unknown instanceof Texture)) continue;
    const material = addDecal(root, { ...decal, picture: file as unknown as Texture }, actor.use);
    setValues([material], values, actor.motion);
    actor.materials.push(material);
  }
}

/** Values for a model's material. Where they name one of the scene's, that takes its place whole. */
export function editOf(actor: Actor, given: Values): Values {
  if (given.preset === undefined && given.shader === undefined) return actor.revive(given);
  const [preset, values] = baseOf(actor, given, "");
  return { ...values, preset };
}
