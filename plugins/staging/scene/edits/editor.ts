// Edits a model, for a scene's `model` and for a job's flags alike. Its nodes and its own materials change in place.
import {
  about,
  invalid,
  Light,
  matching,
  Material,
  type Model,
  type Node,
  pick,
  quote,
  refuse,
  suggest,
} from "../../../../plugin.ts";
import type { NodeEdit } from "../file/schema.ts";
import type { FetchedEdit, Values } from "../file/script.ts";
import { hasKeys, valueAt } from "../keys/keys.ts";
import type { Motion } from "../keys/motion.ts";
import { numbersIn, readKey } from "./assignments.ts";
import { select, type Selection } from "./names.ts";
import { Placer } from "./placer.ts";
import { projectWhereNeeded } from "./projection.ts";
import { isOn, setProperty } from "./properties.ts";
import { READY_MATERIALS, readyMaterial } from "./ready_materials.ts";

/** Pictures come as textures, and a `preset` as a material. */
export interface EditContext {
  motion: Motion;
  use<Held extends Disposable>(held: Held): Held;
}

const VECTORS = ["position", "rotation", "target", "scale", "move", "turn", "morphs"];

/** A mesh with an outline is only a canvas for a shader that its own plugin drives, as a volume's box is. */
const editableParts = (nodes: Iterable<Node>): Node["parts"] =>
  [...nodes].flatMap(({ parts }) => parts).filter(({ mesh }) => !mesh.data.outline);

function presetIn(value: unknown, { use }: EditContext): Material {
  if (value instanceof Material) return value;
  const kinds = 'a .json file, a folder of maps that ends in "/", or a name';
  return use(readyMaterial(value) ?? refuse(`a preset is ${kinds}. ${suggest(String(value), READY_MATERIALS)}`));
}

/** Gives materials some values, but for a `preset`, which is what they are made from. */
export function setValues(
  materials: readonly Material[],
  { preset: _, shader: __, ...values }: Values,
  motion: Motion,
): void {
  for (const [property, value] of Object.entries(values)) {
    naming(property, () => setProperty(materials, property, value, motion));
  }
}

function naming<Result>(key: string, edit: () => Result): Result {
  try {
    return edit();
  } catch (error) {
    throw about(`setting ${quote(key)}`, error, "INVALID_INPUT");
  }
}

export function setMorphs(nodes: Node[], morphs: NonNullable<NodeEdit["morphs"]>, motion: Motion): void {
  const morphed = nodes.filter(({ morphWeights }) => morphWeights.length > 0);
  if (morphed.length === 0) invalid("it has no morph targets");
  for (const node of morphed) {
    const indices = [...node.morphWeights.keys()];
    if (Array.isArray(morphs) || hasKeys(morphs)) {
      motion.follow(morphs, (time) => {
        const weights = valueAt(morphs, time) as number[];
        if (weights.length !== indices.length) {
          invalid(`it has ${indices.length} morph targets, and not ${weights.length}`);
        }
        node.morphWeights = weights;
      });
      continue;
    }
    const names = indices.map((index) => (node.extras?.morphs as string[] | undefined)?.[index] ?? "");
    for (const [name, weight] of Object.entries(morphs)) {
      const index = pick("morph target", indices, names, name);
      motion.follow(weight, (time) => node.morphWeights = node.morphWeights.with(index, valueAt(weight, time)));
    }
  }
}

/** Parts are taken off, since an animation could make a node visible again. */
function hideNodes(root: Node, selection: Selection): void {
  const { hidden, undrawn, visible } = select([...root.walk()].slice(1), (node) => node.children, selection);
  for (const node of visible) node.visible = true;
  for (const node of undrawn) node.parts = [];
  for (const node of hidden) leaveOut(node);
}

/** Has a node draw nothing and give no light. Those below it stay as they are. */
export function leaveOut(node: Node): void {
  node.parts = [];
  if (node instanceof Light) node.remove();
}

export class Editor {
  /** By the name that each edit of nodes gave. */
  readonly placers = new Map<string, Placer[]>();
  readonly #model: Model;
  readonly #context: EditContext;
  /** The materials that serve nothing else, and that have not been replaced. */
  readonly #own: Set<Material>;
  #isSetting = false;

  constructor(model: Model, context: EditContext) {
    this.#model = model;
    this.#context = context;
    this.#own = new Set(model.materials);
  }

  /** The model's, as they are after the edits. */
  get materials(): Material[] {
    return [...this.#own];
  }

  /** Takes values by `MATERIAL.PROPERTY` or `node:NODE.PROPERTY`. */
  set(values: Iterable<[string, unknown]>): void {
    const before = new Map(this.#own.values().map((material) => [material, material.snapshot()]));
    this.#isSetting = true;
    for (const [key, value] of values) {
      const { isNode, name, property } = readKey(key);
      naming(key, () => isNode ? this.#setOnNode(name, property, value) : this.#setOnMaterial(name, property, value));
    }
    this.#isSetting = false;
    // It comes last, so that `tiling` means the same before a texture and after it.
    projectWhereNeeded(this.#model, this.materials.filter((material) => material.snapshot() !== before.get(material)));
  }

  editNodes(name: string, { material, morphs, castShadow, ...placement }: FetchedEdit): void {
    const { motion } = this.#context;
    const found = matching("node", [...this.#model.walk()].slice(1), name);
    const below = [...new Set(found.flatMap((node) => [...node.walk()]))];
    // A file's camera or light has the name of the node that holds it.
    const tops = found.filter(({ parent, children, parts }) =>
      parts.length + children.length > 0 || !found.includes(parent!)
    );
    this.placers.set(name, tops.map((node) => new Placer(node, placement, motion)));
    if (morphs) setMorphs(below, morphs, motion);
    if (castShadow !== undefined) { for (const node of below) node.castShadow = castShadow; }
    if (!material) return;
    const worn = new Set(editableParts(below).map((part) => part.material));
    if (worn.size === 0) invalid("it draws nothing, and so has no material");
    const preset = material.preset === undefined ? undefined : presetIn(material.preset, this.#context);
    const replaced = [...worn].map((old) => this.#replace(below, old, preset ?? old));
    setValues(replaced, material, motion);
    if (!this.#isSetting) projectWhereNeeded(this.#model, replaced);
  }

  hide(selection: Selection): void {
    hideNodes(this.#model, selection);
  }

  #setOnMaterial(name: string, property: string, value: unknown): void {
    const nodes = [...this.#model.walk()];
    const driven = nodes.flatMap(({ parts }) => parts).filter(({ mesh }) => mesh.data.outline).map(({ material }) =>
      material
    );
    // Those of other variants count, so that one edit serves a set of all variants.
    const all = new Set([...this.#own, ...editableParts(nodes).map(({ material }) => material)]).difference(
      new Set(driven),
    );
    const found = matching("material", [...all], name)
      .map((material) => this.#own.has(material) ? material : this.#replace(nodes, material, material));
    if (property !== "preset") return setProperty(found, property, value, this.#context.motion);
    const preset = presetIn(value, this.#context);
    for (const material of found) {
      if (material.shader === preset.shader) material.restore(preset.snapshot());
      else if (this.#own.delete(material)) this.#replace(nodes, material, preset);
    }
  }

  #setOnNode(name: string, property: string, value: unknown): void {
    if (property === "visible" || property === "castShadow") {
      return this.editNodes(name, { [property]: hasKeys(value) && property === "visible" ? value : isOn(value) });
    }
    if (!VECTORS.includes(property)) return this.editNodes(name, { material: { [property]: value } });
    const numbers = numbersIn(value) ?? [];
    const fits = property === "morphs"
      ? numbers.length > 0
      : numbers.length === 3 || property === "scale" && numbers.length === 1;
    if (!fits) refuse(`it takes ${property === "morphs" ? "" : "3 "}numbers. Keys go in "nodes".`);
    this.editNodes(name, { [property]: property === "scale" && numbers.length === 1 ? numbers[0] : numbers });
  }

  /** Has some nodes wear a copy of `like` in place of a material, under its name. */
  #replace(nodes: Node[], old: Material, like: Material): Material {
    const material = this.#context.use(like.clone(old.name));
    this.#own.add(material);
    for (const node of nodes.filter(({ parts }) => parts.some((part) => part.material === old))) {
      node.parts = node.parts.map((part) => part.material === old ? { ...part, material } : part);
    }
    return material;
  }
}
