/** Lets a job change materials and hide nodes, by their names. */
import { lstatSync } from "node:fs";
import { readdir } from "node:fs/promises";
import {
  BacklotError,
  definePlugin,
  invalid,
  type JobContext,
  type JobFeature,
  listAssignments,
  type Material,
  materialOfPreset,
  type Options,
  type Plugin,
  quote,
  type Texture,
} from "../../../../plugin.ts";
import { PICTURES, readKey, SIDES } from "./assignments.ts";

const FILES: readonly string[] = [...PICTURES, ".json", "/"];
const POINT = { type: "tuple", of: { type: "number" }, length: 3 } as const;
const OF_DECAL = { group: "Model", needs: { decal: true } } as const;
const NODES = { group: "Model", type: "list", of: { type: "text" }, value: "node" } as const;

/** @internal */
export const EDIT_OPTIONS = {
  set: {
    label: "Edits",
    group: "Model",
    type: "assignments",
    files: FILES,
    value: "material.property=value",
    help: "change a value or a texture, or with node: before it a node; * matches anything; may be repeated",
  },
  hide: { ...NODES, help: "leave out a node and all below it; * matches anything; may be repeated" },
  only: { ...NODES, help: "draw nothing but a node and all below it; * matches anything; may be repeated" },
  decal: { group: "Model", type: "path", inline: true, value: "picture", help: "lay a label or a logo on the model" },
  decalOn: { ...OF_DECAL, type: "text", value: "node", help: "the part that it lies on (default: any)" },
  decalFrom: {
    ...OF_DECAL,
    type: "either",
    of: [{ type: "choice", choices: SIDES }, POINT],
    value: "side|X,Y,Z",
    help: "the side that it is laid on from (default front)",
  },
  decalAt: { ...OF_DECAL, ...POINT, value: "X,Y,Z", help: "a point in line with its middle (default: the part's)" },
  decalSize: { ...OF_DECAL, type: "number", min: 1e-9, value: "length", help: "its longer side, in the model's units" },
} as const satisfies Options;

const decals: JobFeature<typeof EDIT_OPTIONS, Texture | undefined> = {
  phase: "model",
  prepare: ({ decal }, { texture }) => decal === undefined ? undefined : texture(decal),
  async dress({ model, use }, { decalOn: on, decalFrom: from, decalAt: at, decalSize: size }, picture) {
    if (picture) (await import("./decal.ts")).addDecal(model, { picture, on, from, at, size }, use);
  },
};

async function presetAt(path: string, context: JobContext): Promise<Material> {
  if (typeof path !== "string" || !path.endsWith("/")) return await context.preset(path);
  const [{ presetOfFolder }, { Standard }] = await Promise.all([
    import("./map_folder.ts"),
    import("../../../shading/standard/shaders.ts"),
  ]);
  const names = await readdir(path).catch(() => {
    throw new BacklotError("NOT_FOUND", `there is no folder ${quote(path)}`);
  });
  // A link could lead out of a folder that a stranger was allowed.
  const own = names.filter((name) => lstatSync(path + name).isFile());
  const sources = { shaders: [Standard], texture: (name: string) => context.texture(path + name) };
  return context.use(
    materialOfPreset(path, presetOfFolder(path, own), { ...sources, shader: () => Standard, warn: invalid }),
  );
}

const edits: () => Plugin = definePlugin(import.meta, () => ({
  name: "edits",
  job(jobs) {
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
            key.endsWith(".preset") ? await presetAt(value as string, context) : context.texture(value as string),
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
    });
    jobs.add(decals);
  },
}));

export default edits;
