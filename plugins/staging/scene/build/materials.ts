// Makes the materials that a scene describes.
import { checkChoice, invalid, Material, quote, suggest } from "../../../../plugin.ts";
import { setValues } from "../edits/editor.ts";
import type { Values } from "../file/script.ts";
import type { Actor } from "./actor.ts";

const MOST_INHERITED = 8;

/** Some values, with those of the scene's material that their `preset` names before them. */
export function inherited(actor: Actor, values: Values, depth = 0): Values {
  const { preset, ...own } = values;
  if (typeof preset !== "string") return values;
  const { named } = actor.workshop;
  if (!Object.hasOwn(named, preset)) {
    invalid(`there is no material ${quote(preset)}. ${suggest(preset, Object.keys(named))}`);
  }
  if (depth === MOST_INHERITED) invalid(`the material ${quote(preset)} is made from itself`);
  return { ...inherited(actor, named[preset], depth + 1), ...own };
}

/** A material as its `preset` or its `shader` has it, and the values that are still to be set. */
function baseOf(actor: Actor, given: Values, name: string): [Material, Values] {
  const values = actor.revive(inherited(actor, given));
  const { preset, shader = "Standard" } = values;
  if (preset instanceof Material) return [actor.use(preset.clone(name)), values];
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

/** Values for a model's material. Where they name one of the scene's, that takes its place whole. */
export function editOf(actor: Actor, given: Values): Values {
  if (given.preset === undefined && given.shader === undefined) return actor.revive(given);
  const [preset, values] = baseOf(actor, given, "");
  return { ...values, preset };
}
