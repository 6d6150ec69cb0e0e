// Makes the JSR and npm packages, from a copy of the sources, so that no binary ever lies among the committed files.
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import config from "../deno.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };
import { CARRIED, carryPackages } from "./carried.ts";
import { NODE_EXPORTS, nodeEntries } from "./node_entries.ts";
import { inScratch, run } from "./programs.ts";
import { prebuiltShims } from "./shims.ts";
import { PACKAGED_LICENCE, packWeights } from "./weights.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** Where package.json expects the JavaScript. */
const LIBRARY = "dist/lib";
/** Under the LGPL, so Backlot must work without it. */
const OPTIONAL = ["occt-import-js"];

async function replace(target: string, source: string): Promise<void> {
  await rm(target, { recursive: true, force: true });
  await cp(source, target, { recursive: true });
}

async function copyFromRoot(names: string[], folder: string): Promise<void> {
  for (const name of names) await cp(join(ROOT, name), join(folder, name), { recursive: true });
}

/** Gives a folder with what is published, the shims and the denoiser's weights. */
async function stageSources(scratch: string, shims: Record<string, string>): Promise<string> {
  const folder = join(scratch, "sources");
  await copyFromRoot([...config.publish.include, "deno.lock"], folder);
  for (const name of config.publish.exclude) await rm(join(folder, name));
  await Deno.writeTextFile(join(folder, "native/prebuilt.json"), JSON.stringify(shims));
  await packWeights(folder);
  return folder;
}

/** Gives a folder with the sources as JavaScript and declarations, and the npm packages that they depend on. */
async function transpile(scratch: string, sources: string): Promise<{ folder: string; imported: string[] }> {
  const tarball = join(scratch, "packed.tgz");
  // Only npm's package has the client for Node.
  const withClient = join(scratch, "with-client");
  await cp(sources, withClient, { recursive: true });
  await copyFromRoot(["clients/node"], withClient);
  const publish = { ...config.publish, include: [...config.publish.include, "clients"] };
  const exports = { ...config.exports, ...NODE_EXPORTS };
  await Deno.writeTextFile(join(withClient, "deno.json"), JSON.stringify({ ...config, exports, publish }));
  await run(Deno.execPath(), ["pack", "--allow-dirty", "--no-source-maps", "--output", tarball], withClient);
  await run("tar", ["-xzf", tarball], scratch);
  const folder = join(scratch, "package");
  const { dependencies } = JSON.parse(await Deno.readTextFile(join(folder, "package.json")));
  // The package has these at its top.
  for (const name of ["package.json", "README.md", "LICENSE", ...manifest.files]) {
    await rm(join(folder, name), { recursive: true, force: true });
  }
  await cp(join(sources, PACKAGED_LICENCE), join(folder, PACKAGED_LICENCE));
  for (const [path, text] of Object.entries(await nodeEntries())) await Deno.writeTextFile(join(folder, path), text);
  await carryPackages(folder);
  return { folder, imported: Object.keys(dependencies).filter((name) => !Object.hasOwn(CARRIED, name)) };
}

/** Writes the folder to publish to JSR and the npm tarball, and gives their paths. */
export function buildPackages(output: string): Promise<string[]> {
  return inScratch(async (scratch) => {
    const sources = await stageSources(scratch, await prebuiltShims(scratch, true));
    const npm = join(scratch, "npm");
    await replace(join(npm, LIBRARY), (await transpile(scratch, sources)).folder);
    await copyFromRoot(["README.md", "LICENSE", ...manifest.files.filter((name) => name !== LIBRARY)], npm);
    await Deno.writeTextFile(join(npm, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }, null, 2));

    await replace(join(output, "jsr"), sources);
    const tarball = await run("npm", ["pack", "--silent", "--pack-destination", output], npm);
    return [join(output, "jsr"), join(output, tarball)];
  });
}

/** Builds in place, as npm asks of a package that it installs from git. That machine may have no compiler. */
export function prepareCheckout(): Promise<string[]> {
  return inScratch(async (scratch) => {
    const sources = await stageSources(scratch, await prebuiltShims(scratch, false));
    await replace(join(ROOT, LIBRARY), (await transpile(scratch, sources)).folder);
    return [LIBRARY];
  });
}

/** package.json, with deno.json's version, its versions of what the published code imports, and the running Deno. */
export function currentManifest(): Promise<object> {
  return inScratch(async (scratch) => {
    const { imported } = await transpile(scratch, await stageSources(scratch, {}));
    const versions = new Map(
      Object.values(config.imports).map((specifier) =>
        specifier.match(/^npm:(.+)@(.+)$/)!.slice(1) as [string, string]
      ),
    );
    const pinned = (names: string[]): object => Object.fromEntries(names.map((name) => [name, versions.get(name)]));
    const dependencies = pinned(imported.filter((name) => !OPTIONAL.includes(name)));
    // npm installs optional dependencies and Deno passes over them, so a checkout does not fetch a second Deno.
    const optionalDependencies = { deno: Deno.version.deno, ...pinned(OPTIONAL) };
    return { ...manifest, version: config.version, dependencies, optionalDependencies };
  });
}
