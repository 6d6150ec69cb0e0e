/** Objects and their classes: which nodes they are, and the passes that show them. */
import { definePlugin, type Options, type Plugin } from "../../../plugin.ts";
import { checkClasses, labelsOf, marked, nameOfFile } from "./objects.ts";

/** @internal */
export const KEYPOINTS = {
  type: "either",
  of: [{ type: "path", extensions: [".json"], inline: true }, { type: "text" }, {
    type: "object",
    fields: {},
    open: true,
  }],
} as const;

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
  keypoints: {
    group: "Data",
    type: "either",
    of: [{ type: "list", of: KEYPOINTS, least: 1 }, ...KEYPOINTS.of],
    changes: "files",
    value: "joints|corners|node|name=X,Y,Z|file.json",
    help: "label these points of each object, with whether they show; may be repeated",
  },
} as const satisfies Options;

const PASSES = ["object", "class"] as const;

const objects: () => Plugin = definePlugin(import.meta, () => ({
  name: "objects",
  requires: ["surface"],
  triggers: { settings: ["objects/table"] },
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
      phase: "finish",
      check: ({ classes = [] }) => checkClasses(classes),
      prepare: async ({ keypoints }) =>
        keypoints ? (await import("./keypoints/wishes.ts")).readWishes(keypoints) : undefined,
      async dress(shot, job, wishes) {
        const { scene, model } = shot;
        if (job.class) (await import("./marks.ts")).markNodes(shot, job.class);
        if (marked(model).length === 0) model.extras = { ...model.extras, class: nameOfFile(model) };
        if (job.classes) {
          scene.settings.classes = job.classes;
          labelsOf(scene); // Refuses a class that is not listed, before anything is drawn.
        }
        if (wishes) (await import("./keypoints/choose.ts")).chooseKeypoints(shot, wishes);
      },
    }),
  async render(graph) {
    const { lookUp } = await import("./look_up.ts");
    for (const name of PASSES) {
      graph.add({ name, reads: ["id"], writes: [name], reach: 0, run: lookUp(graph.gpu, name) });
    }
  },
}));

export default objects;
