// Basis Universal's transcoder, in the WebAssembly build that three.js publishes. Nothing else of three.js is loaded.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";

async function scriptPath(): Promise<string> {
  const locate = (): string => import.meta.resolve("three/addons/libs/basis/basis_transcoder.js");
  // Where Backlot comes from a registry, the package may not be on disk until something imports it.
  if (!locate().startsWith("file:")) await import("three/addons/libs/basis/basis_transcoder.js");
  return fileURLToPath(locate());
}

/** Starts a new instance. */
export async function startTranscoder<Transcoder>(): Promise<Transcoder> {
  const filename = await scriptPath();
  // It is CommonJS in a package of ES modules, so neither `import` nor `require` will give it. It finds its own .wasm.
  const source = `${await Deno.readTextFile(filename)}\nreturn BASIS;`;
  const create = compileFunction(source, ["require", "__dirname"], { filename });
  const silent = (): void => {};
  const basis = await create(createRequire(filename), dirname(filename))({ print: silent, printErr: silent });
  basis.initializeBasis();
  return basis;
}
