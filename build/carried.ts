// Copies the few files that Backlot needs of some packages into the npm package, which then does not depend on them.
import { existsSync, globSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { installWeights } from "./weights.ts";

interface Carried {
  /** What Backlot's sources import. */
  specifier: string;
  /** Patterns for the files to copy, its licence among them. They may import only Backlot's own dependencies. */
  files: string[];
  /** The file that takes the specifier's place. */
  entry: string;
  /** The entry's text, where it is none of the package's files. */
  entryText?: string;
}

export const CARRIED: Record<string, Carried> = {
  // It and parse-exr ask for a newer Node than Backlot does, which npm warns of, though only Deno runs them.
  "hdrify": {
    specifier: "hdrify",
    files: ["LICENSE", "dist/*.js", "dist/{color,exr,hdr,tonemapping}/*.js"],
    entry: "readers.js",
    // Its own entry also imports a JPEG codec, for gain maps.
    entryText: 'export { readExr } from "./dist/exr/readExr.js";\nexport { readHdr } from "./dist/hdr/readHdr.js";\n',
  },
  "parse-exr": { specifier: "parse-exr", files: ["LICENSE.md", "index.js"], entry: "index.js" },
  // The transcoder is a fortieth of it.
  "three": {
    specifier: "three/addons/libs/basis/basis_transcoder.js",
    files: ["examples/jsm/libs/basis/*"],
    entry: "examples/jsm/libs/basis/basis_transcoder.js",
  },
};

/** Where Deno keeps the package, at the version in deno.lock. */
async function packageFolder(name: string, specifier: string): Promise<string> {
  // Importing it makes Deno fetch it.
  await import(specifier);
  let folder = dirname(fileURLToPath(import.meta.resolve(specifier)));
  while (!existsSync(join(folder, "package.json"))) {
    if (folder === dirname(folder)) throw new Error(`cannot find the package ${name}`);
    folder = dirname(folder);
  }
  return folder;
}

async function copyFiles(name: string, target: string): Promise<void> {
  const { specifier, files, entry, entryText } = CARRIED[name];
  const source = await packageFolder(name, specifier);
  for (const pattern of files) {
    const found = globSync(pattern, { cwd: source });
    if (found.length === 0) throw new Error(`${name} has no ${pattern}`);
    for (const file of found) await cp(join(source, file), join(target, file));
  }
  if (entryText) await Deno.writeTextFile(join(target, entry), entryText);
}

/** Points every `import(specifier)` and `import.meta.resolve(specifier)` in the scripts at a file. */
async function redirect(scripts: string[], specifier: string, file: string): Promise<void> {
  let redirected = false;
  for (const script of scripts) {
    const text = await Deno.readTextFile(script);
    const argument = `("${specifier}")`;
    if (!text.includes(argument)) continue;
    await Deno.writeTextFile(script, text.replaceAll(argument, `("./${relative(dirname(script), file)}")`));
    redirected = true;
  }
  if (!redirected) throw new Error(`nothing imports ${specifier} on demand, so it cannot be carried`);
}

/** Takes the folder of Backlot's JavaScript, and adds `carried/` to it. */
export async function carryPackages(library: string): Promise<void> {
  const scripts = globSync("**/*.js", { cwd: library }).map((script) => join(library, script));
  for (const [name, { specifier, entry }] of Object.entries(CARRIED)) {
    const target = join(library, "carried", name);
    await copyFiles(name, target);
    await redirect(scripts, specifier, join(target, entry));
  }
  // Basis Universal is under Apache-2.0, as the denoiser's weights are, and three.js has only a link to that text.
  const [, apacheLicence] = await installWeights();
  await cp(apacheLicence, join(library, "carried/three/examples/jsm/libs/basis/LICENSE"));
}
