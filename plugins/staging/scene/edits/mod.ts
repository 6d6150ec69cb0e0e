/** Lets a job change materials and hide nodes, by their names. */
import { BacklotError, definePlugin, type Options, type Plugin, quote, Texture } from "../../../../plugin.ts";
import { PICTURES, readEdits } from "./assignments.ts";

const NODES = { group: "Model", type: "list", of: { type: "text" }, value: "node" } as const;

/** @internal */
export const EDIT_OPTIONS = {
  set: {
    group: "Model",
    type: "assignments",
    files: PICTURES,
    value: "material.property=value",
    help: "change a value or a texture; * in a name matches anything; may be repeated",
  },
  hide: { ...NODES, help: "leave out a node and all below it; * matches anything; may be repeated" },
  only: { ...NODES, help: "draw nothing but a node and all below it; * matches anything; may be repeated" },
} as const satisfies Options;

async function openTexture(path: string): Promise<Texture> {
  if (await Deno.stat(path).then(({ isFile }) => isFile, () => false)) return Texture.fromFile(path);
  throw new BacklotError("NOT_FOUND", `\`set\`: there is no file ${quote(path)}`);
}

const edits: () => Plugin = definePlugin(import.meta, () => ({
  name: "edits",
  job: (jobs) =>
    jobs.add({
      options: EDIT_OPTIONS,
      phase: "model",
      check({ set = [] }) {
        readEdits(set);
      },
      async prepare({ set = [] }, { use }) {
        const edits = readEdits(set);
        const textures = new Map<string, Texture>();
        for (const path of new Set(edits.flatMap(({ value, isPath }) => isPath ? value as string : []))) {
          textures.set(path, use(await openTexture(path)));
        }
        return { edits, textures };
      },
      async dress(shot, { hide, only }, { edits, textures }) {
        if (edits.length > 0) (await import("./shot.ts")).editMaterials(shot, edits, textures);
        if (hide || only) (await import("./shot.ts")).hideNodes(shot, { hide, only });
      },
    }),
}));

export default edits;
