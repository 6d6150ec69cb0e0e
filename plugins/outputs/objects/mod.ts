/** Objects and their classes: which nodes they are, and the passes that show them. */
import {
  BacklotError,
  definePlugin,
  type Node,
  type Options,
  type PassContext,
  type Plugin,
  quote,
} from "../../../plugin.ts";

/** @internal */
export const OBJECT_OPTIONS = {
  class: {
    group: "Data",
    type: "assignments",
    files: [],
    value: "node=class",
    help: "make a node and all below it an object of a class; * matches anything; may be repeated",
  },
  classes: {
    group: "Data",
    type: "list",
    of: { type: "text" },
    least: 1,
    commas: true,
    value: "name,...",
    help: "number the classes from 1 in this order (default: sorted by name)",
  },
} as const satisfies Options;

/** A node that has a class, with all below it. */
export interface SceneObject {
  /** Its value in the object pass. */
  id: number;
  node: Node;
  name: string;
  /** Its value in the class pass. */
  classId: number;
  /** The same for all copies of one shape. */
  model: string;
  /** Its first and last value in the id pass. */
  ids: [number, number];
}

export interface Labels {
  classes: { id: number; name: string }[];
  objects: SceneObject[];
}

type LabelledScene = Node & { settings: Record<string, unknown> };

/** Many exporters name only the mesh. */
export const nameOf = ({ name, mesh }: Node): string => name || (mesh?.data.name ?? "");

const nameOfFile = ({ name }: Node): string => name.replace(/^.*\//s, "").replace(/(?<=.)\.[^.]*(\.gz)?$/, "");

/** The outermost nodes that have a class and something to draw, with the ids that `idsOf` gives those below them. */
export function marked(
  root: Node,
  classOf = (node: Node): unknown => node.extras?.class,
): { node: Node; label: string; ids: [number, number] }[] {
  const found: ReturnType<typeof marked> = [];
  for (let next = 1, stack = [root]; stack.length > 0;) {
    const node = stack.pop()!, label = classOf(node), first = next, isObject = typeof label === "string";
    for (const { parts, instances } of isObject ? node.walk() : [node]) next += parts[0] ? instances?.count ?? 1 : 0;
    if (!isObject) { for (const child of node.children.toReversed()) stack.push(child); }
    else if (next > first) found.push({ node, label, ids: [first, next - 1] });
  }
  return found;
}

function checkClasses(names: unknown): asserts names is string[] {
  if (Array.isArray(names) && new Set(names).size === names.length) return;
  throw new BacklotError("INVALID_ARGUMENT", "`classes` takes a list of names, with none twice");
}

/** Hidden objects count too, so the numbers are the same in every frame. With no class anywhere, each model is one. */
export function labelsOf(scene: LabelledScene): Labels {
  let found = marked(scene);
  if (found.length === 0) found = marked(scene, (node) => "clips" in node && nameOfFile(node));
  const names = scene.settings.classes ?? [...new Set(found.map(({ label }) => label))].sort();
  checkClasses(names);
  const numbers = new Map(names.map((name, index) => [name.normalize(), index + 1]));
  const objects = found.map(({ node, label, ids }, index) => {
    const classId = numbers.get(label.normalize());
    if (!classId) throw new BacklotError("INVALID_INPUT", `\`classes\` does not list the class ${quote(label)}`);
    return { id: index + 1, node, name: nameOf(node), classId, model: `${node.extras?.model ?? label}`, ids };
  });
  return { classes: names.map((name, index) => ({ id: index + 1, name })), objects };
}

const PASSES = ["object", "class"] as const;

const objects: () => Plugin = definePlugin(import.meta, () => ({
  name: "objects",
  setup(host) {
    for (const name of PASSES) host.output(name, { kind: "label" });
    host.setting("classes");
    host.setting(
      "objects/table",
      (scene, passes) =>
        PASSES.some((name) => passes.includes(name))
          ? labelsOf(scene).objects.flatMap(({ ids, id, classId }) => [...ids, id, classId])
          : undefined,
    );
  },
  job: (jobs) =>
    jobs.add({
      options: OBJECT_OPTIONS,
      check: ({ classes = [] }) => checkClasses(classes),
      async dress(shot, job) {
        const { scene, model } = shot;
        if (job.class) (await import("./marks.ts")).markNodes(shot, job.class);
        if (marked(model).length === 0) model.extras = { ...model.extras, class: nameOfFile(model) };
        if (!job.classes) return;
        scene.settings.classes = job.classes;
        labelsOf(scene); // Refuses a class that is not listed, before anything is drawn.
      },
    }),
  render(graph) {
    for (const name of PASSES) {
      let lookUp: ((context: PassContext) => void) | undefined;
      graph.add({
        name,
        reads: ["id"],
        writes: [name],
        reach: 0,
        async run(context) {
          (lookUp ??= (await import("./look_up.ts")).lookUp(graph.gpu, name))(context);
        },
      });
    }
  },
}));

export default objects;
