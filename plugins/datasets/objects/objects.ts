// Which nodes of a scene are objects, and of what classes.
import { BacklotError, idsOf, type Node, quote, refuse } from "../../../plugin.ts";

/** A node that has a class, with all below it. */
export interface SceneObject {
  /** Its value in the object pass. */
  id: number;
  /** The one that has the class. */
  node: Node;
  /** The node's, or else its mesh's. */
  name: string;
  /** Its value in the class pass. */
  classId: number;
  /** The same for all copies of one shape. */
  model: string;
  /** Its first and last value in the id pass. */
  ids: [number, number];
}

/** A scene's classes and objects. */
export interface Labels {
  /** Numbered from 1, in their order. BOP's models keep their own numbers, which may leave gaps. */
  classes: { id: number; name: string }[];
  /** In the order of the tree. */
  objects: SceneObject[];
}

/** A scene, whose `settings.classes` may fix the order of its classes. */
export type LabelledScene = Node & { settings: Record<string, unknown> };

/** Many exporters name only the mesh. */
export const nameOf = ({ name, mesh }: Node): string => name || (mesh?.data.name ?? "");

export const nameOfFile = ({ name }: Node): string => name.replace(/^.*\//s, "").replace(/(?<=.)\.[^.]*(\.gz)?$/, "");

/** The outermost nodes that have a class and something to draw, with the ids that `idsOf` gives those below them. */
export function marked(
  root: Node,
  classOf = (node: Node): unknown => node.extras?.class,
): { node: Node; label: string; ids: [number, number] }[] {
  const ranges = new Map(idsOf(root).map((range) => [range.node, range]));
  const found: ReturnType<typeof marked> = [];
  for (const stack = [root]; stack.length > 0;) {
    const node = stack.pop()!;
    const label = classOf(node);
    if (typeof label !== "string") {
      for (const child of node.children.toReversed()) stack.push(child);
      continue;
    }
    const below = [...node.walk()].flatMap((each) => ranges.get(each) ?? []);
    const last = below.at(-1);
    if (last) found.push({ node, label, ids: [below[0].id, last.id + last.count - 1] });
  }
  return found;
}

export function checkClasses(names: unknown): asserts names is string[] {
  if (Array.isArray(names) && new Set(names).size === names.length) return;
  refuse("`classes` takes a list of names, with none twice");
}

/** A class such as obj_000005 has its own number, and any others follow the greatest of those. */
function numbered(names: string[]): Labels["classes"] {
  const ownNumber = (name: string): number => Number(name.match(/^obj_(\d{6})$/)?.[1] ?? 0);
  let last = names.reduce((most, name) => Math.max(most, ownNumber(name)), 0);
  return names.map((name) => ({ id: ownNumber(name) || ++last, name })).sort((a, b) => a.id - b.id);
}

/** Hidden objects count too, so the numbers are the same in every frame. With no class anywhere, each model is one. */
export function labelsOf(scene: LabelledScene): Labels {
  let found = marked(scene);
  if (found.length === 0) found = marked(scene, (node) => "clips" in node && nameOfFile(node));
  const names = scene.settings.classes ?? [...new Set(found.map(({ label }) => label))].sort();
  checkClasses(names);
  const classes = scene.settings.classes ? names.map((name, index) => ({ id: index + 1, name })) : numbered(names);
  const numbers = new Map(classes.map(({ id, name }) => [name.normalize(), id]));
  const objects = found.map(({ node, label, ids }, index) => {
    const classId = numbers.get(label.normalize());
    if (!classId) throw new BacklotError("INVALID_INPUT", `\`classes\` does not list the class ${quote(label)}`);
    return { id: index + 1, node, name: nameOf(node), classId, model: `${node.extras?.model ?? label}`, ids };
  });
  return { classes, objects };
}
