/** Lets a job change materials and hide nodes, by their names. */
import { definePlugin, invalid, listAssignments, type Options, type Plugin } from "../../../../plugin.ts";
import { PICTURES, readKey } from "./assignments.ts";

const FILES: readonly string[] = [...PICTURES, ".json"];
const NODES = { group: "Model", type: "list", of: { type: "text" }, value: "node" } as const;

/** @internal */
export const EDIT_OPTIONS = {
  set: {
    group: "Model",
    type: "assignments",
    files: FILES,
    value: "material.property=value",
    help: "change a value or a texture, or with node: before it a node; * matches anything; may be repeated",
  },
  hide: { ...NODES, help: "leave out a node and all below it; * matches anything; may be repeated" },
  only: { ...NODES, help: "draw nothing but a node and all below it; * matches anything; may be repeated" },
} as const satisfies Options;

const edits: () => Plugin = definePlugin(import.meta, () => ({
  name: "edits",
  job: (jobs) =>
    jobs.add({
      options: EDIT_OPTIONS,
      phase: "model",
      check({ set = [] }) {
        for (const { key } of listAssignments(set, FILES)) readKey(key);
      },
      prepare: ({ set = [] }, context) =>
        Array.fromAsync(listAssignments(set, FILES), async ({ key, value, isPath }): Promise<[string, unknown]> => {
          if (!isPath) return [key, value];
          return [
            key,
            key.endsWith(".preset") ? await context.preset(value as string) : context.texture(value as string),
          ];
        }),
      async dress({ model, use }, { hide, only }, values) {
        if (values.length === 0 && !hide && !only) return;
        const [{ Editor }, { Motion }] = await Promise.all([import("./editor.ts"), import("../keys/motion.ts")]);
        const editor = new Editor(model, { use, motion: new Motion() });
        editor.set(values);
        editor.hide({ hide, only });
        if (model.walk().every(({ parts }) => parts.length === 0)) {
          invalid("`hide` and `only` leave nothing of it to draw");
        }
      },
    }),
}));

export default edits;
