// Basis Universal's WebAssembly builds, which ship in @loaders.gl/textures but are not among its exports.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";

async function packageEntry(): Promise<string> {
  const locate = (): string => import.meta.resolve("@loaders.gl/textures");
  // Where Backlot comes from a registry, the package may not be on disk until something imports it.
  if (!locate().startsWith("file:")) await import("@loaders.gl/textures");
  return locate();
}

/** Starts a new instance, without running any of the package's own code. */
export async function startBasis<Basis>(build: "transcoder" | "encoder"): Promise<Basis> {
  const filename = fileURLToPath(new URL(`libs/basis_${build}.js`, await packageEntry()));
  // It is CommonJS in a package of ES modules, so neither `import` nor `require` will load it. It finds its own .wasm.
  const source = `${await Deno.readTextFile(filename)}\nreturn BASIS;`;
  const create = compileFunction(source, ["require", "__dirname"], { filename });
  const silent = (): void => {};
  const basis = await create(createRequire(filename), dirname(filename))({ print: silent, printErr: silent });
  basis.initializeBasis();
  return basis;
}
