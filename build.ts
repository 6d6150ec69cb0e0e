/**
 * Regenerates the committed files that derive from something else, and builds the packages.
 *
 *     deno run -A build.ts bindings [GL_XML]    ffi/gl_*.ts, from the Khronos registry (Debian's khronos-api)
 *     deno run -A build.ts schemas              schemas/*.json and the manual's flags, from the declarations
 *     deno run -A build.ts manifest             the versions in package.json, from deno.json
 *     deno run -A build.ts packages [FOLDER]    the npm tarball and the folder to publish to JSR, by default in dist/
 *     deno run -A build.ts prepare              dist/lib, which npm asks for when it installs from git
 *
 * @module
 */
import { resolve } from "node:path";
import { buildPackages, currentManifest, prepareCheckout } from "./build/packages.ts";
import { installWeights } from "./build/weights.ts";
import { generateBindings } from "./ffi/generate.ts";
import { messageOf } from "./src/base/errors.ts";

const json = (value: object): string => JSON.stringify(value, null, 2) + "\n";

async function write(files: Record<string, string>): Promise<string[]> {
  for (const [path, text] of Object.entries(files)) await Deno.writeTextFile(new URL(path, import.meta.url), text);
  return Object.keys(files);
}

/** Each gives the paths that it wrote. */
const tasks: Record<string, (argument?: string) => Promise<string[]>> = {
  async bindings(registry = "/usr/share/khronos-api/gl.xml") {
    const { functions, constants } = generateBindings(await Deno.readTextFile(registry));
    return write({ "ffi/gl_functions.ts": functions, "ffi/gl_constants.ts": constants });
  },
  async schemas() {
    const { presetJsonSchema } = await import("./src/material/preset_schema.ts");
    const { jobJsonSchema } = await import("./src/job/schema.ts");
    const { sceneFiles } = await import("./build/scene_types.ts");
    const { withFlagTables } = await import("./build/flag_tables.ts");
    const { options } = await (await import("./src/job/catalog.ts")).catalogOf();
    return write({
      "schemas/material.schema.json": json(presetJsonSchema()),
      "schemas/job.schema.json": json(jobJsonSchema(options)),
      ...sceneFiles(options),
      "docs/command.md": await withFlagTables(await Deno.readTextFile(new URL("docs/command.md", import.meta.url))),
    });
  },
  manifest: async () => write({ "package.json": json(await currentManifest()) }),
  packages: (folder = `${import.meta.dirname}/dist`) => buildPackages(resolve(folder)),
  prepare: prepareCheckout,
  weights: installWeights,
};

const [task, argument] = Deno.args;
if (!Object.hasOwn(tasks, task)) {
  console.error(`usage: deno run -A build.ts ${Object.keys(tasks).join("|")}`);
  Deno.exit(2);
}
try {
  for (const path of await tasks[task](argument)) console.error(`wrote ${path}`);
} catch (error) {
  console.error(`build.ts: ${messageOf(error)}`);
  Deno.exit(1);
}
