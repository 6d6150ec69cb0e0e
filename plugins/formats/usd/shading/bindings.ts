// Finds the material that a prim is drawn with.
import type { Context } from "../context.ts";
import { ancestry, type Lineage } from "../scene/primvars.ts";
import { splitPath } from "../stage/paths.ts";
import type { Prim } from "../stage/prim.ts";

/** A binding for previews is the one that leads to UsdPreviewSurface, so it comes first. */
const PURPOSES = [":preview", "", ":full"];

/** The nearest of a prim's ancestors that a collection includes or excludes decides. */
function isMember(lineage: Lineage, collection: string, context: Context): boolean {
  const [path, name] = splitPath(collection);
  const owner = lineage.prim.find(path);
  if (!owner) return false;
  const [includes, excludes] = ["includes", "excludes"].map((list) => owner.targets(`${name}:${list}`) ?? []);

  for (const { prim, path } of ancestry(lineage)) {
    context.spend(100 + includes.length + excludes.length);
    const isIn = (paths: readonly string[]): boolean => paths.includes(path) || paths.includes(prim.path);
    if (isIn(excludes)) return false;
    if (isIn(includes)) return true;
    if (owner.text(`${name}:expansionRule`) === "explicitOnly") return false;
  }
  return Boolean(owner.number(`${name}:includeRoot`));
}

/** The name of the binding by which an ancestor gives a prim a material, and that material. */
function bindingOn(ancestor: Prim, purpose: string, lineage: Lineage, context: Context): [string, Prim | undefined] {
  const prefix = `material:binding:collection${purpose}:`;
  for (const name of ancestor.propertyNames(prefix)) {
    context.spend(100);
    const [collection, material] = ancestor.targets(name) ?? [];
    const applies = material && !name.includes(":", prefix.length) && isMember(lineage, collection, context);
    if (applies) return [name, ancestor.find(material)];
  }
  return [`material:binding${purpose}`, ancestor.target(`material:binding${purpose}`)];
}

export function boundMaterial(lineage: Lineage, context: Context): Prim | undefined {
  for (const purpose of PURPOSES) {
    let bound: Prim | undefined;
    for (const { prim } of ancestry(lineage)) {
      const [name, material] = bindingOn(prim, purpose, lineage, context);
      if (material && (!bound || prim.about(name, "bindMaterialAs") === "strongerThanDescendants")) bound = material;
    }
    if (bound) return bound;
  }
}
