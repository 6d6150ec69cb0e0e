// Edits a shot's model. Its nodes are its own, but other shots share its materials.
import { BacklotError, Light, type Material, type Model, type Shot, type Texture } from "../../../../plugin.ts";
import type { Edit } from "./assignments.ts";
import { changesOf, type Editable } from "./changes.ts";
import { select, type Selection } from "./names.ts";

/** Parts are taken off, since an animation could make a node visible again. */
export function hideNodes({ model }: Shot, selection: Selection): void {
  const nodes = [...model.walk()];
  const { hidden, undrawn, visible } = select(nodes.slice(1), (node) => node.children, selection);
  for (const node of visible) node.visible = true;
  for (const node of [...hidden, ...undrawn]) node.parts = [];
  for (const node of hidden) if (node instanceof Light) node.remove();
  if (nodes.every(({ parts }) => parts.length === 0)) {
    throw new BacklotError("INVALID_INPUT", "`hide` and `only` leave nothing of it to draw");
  }
}

/** Each clone has these to itself, and its animations would not reach a copy. */
function animatedMaterials(model: Model): Set<Material> {
  if (model.clips.length === 0) return new Set();
  using other = model.clone();
  return new Set(model.materials).difference(new Set(other.materials));
}

function describe(material: Material): Editable {
  const { name, mode, shader: { properties } } = material;
  return { name, mode, properties, color: material.hasProperty("_Color") ? material.getColor("_Color") : undefined };
}

/** `textures` has one for each path of the edits. */
export function editMaterials({ model, use }: Shot, edits: Edit[], textures: Map<string, Texture>): void {
  const nodes = [...model.walk()];
  const parts = nodes.flatMap(({ parts }) => parts);
  // A mesh with an outline is only a canvas for a shader that its own plugin drives, as a volume's box is.
  const driven = new Set(parts.filter(({ mesh }) => mesh.data.outline).map(({ material }) => material));
  // Those of other variants count, so that one edit serves a set of all variants.
  const all = new Set([...model.materials, ...parts.map(({ material }) => material)]).difference(driven);
  const edited = new Map([...animatedMaterials(model)].map((material) => [material, material]));
  for (const edit of edits) {
    const choices = [...all].map((original) => ({ original, ...describe(edited.get(original) ?? original) }));
    for (const [{ original }, { values = {}, texture, state }] of changesOf(choices, edit)) {
      const material = Object.assign(edited.getOrInsertComputed(original, () => use(original.clone())), state);
      for (const [property, value] of Object.entries(values)) material.set(property, value);
      if (texture) material.setTexture(texture.property, texture.path ? textures.get(texture.path)! : null);
    }
  }
  for (const node of nodes) {
    node.parts = node.parts.map(({ mesh, material }) => ({ mesh, material: edited.get(material) ?? material }));
  }
}
