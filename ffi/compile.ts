// Gets the shim into the cache folder: from the bytes that a built package carries, or else from the C compiler.
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import packaged from "../native/prebuilt.json" with { type: "json" };
import compiledCode from "../native/compiled_code.c" with { type: "text" };
import glLog from "../native/gl_log.c" with { type: "text" };
import imports from "../native/imports.c" with { type: "text" };
import memoryMark from "../native/memory_mark.c" with { type: "text" };
import contexts from "../native/shim.c" with { type: "text" };
import vectorWidth from "../native/vector_width.c" with { type: "text" };
import { cachePath, readCached, writeCached } from "../src/base/cache.ts";
import { about, BacklotError } from "../src/base/errors.ts";
import { discard } from "../src/base/files.ts";
import { quote } from "../src/base/names.ts";
import { checkSystem } from "../src/base/system.ts";
import { openShim, type Shim } from "./shim.ts";

const source = [contexts, memoryMark, imports, compiledCode, vectorWidth, glLog].join("\n");
// Without `nodelete`, Deno unloads the shim at exit while Worker threads still run in it.
const FLAGS = ["-O2", "-shared", "-fPIC", "-Wl,-z,nodelete", "-x", "c", "-"];
const LIBRARIES = ["-ldl", "-lpthread"];

/** Names a build of this very source, so that a build of any other is never loaded. */
export function shimKey(architecture: string): string {
  return createHash("sha256").update([architecture, ...FLAGS, source].join("\0")).digest("hex").slice(0, 20);
}

/** In base64. A checkout has none: `build.ts` fills the file in a package's copy. */
const prebuilt = (): string | undefined => (packaged as Record<string, string>)[shimKey(Deno.build.arch)];

export const shimIsPrebuilt = (): boolean => prebuilt() !== undefined;

function startCompiler(compiler: string, linking: string[], output: string): Deno.ChildProcess {
  const [command, ...words] = compiler.trim().split(/\s+/);
  try {
    const args = [...words, ...FLAGS, ...linking, "-o", output];
    return new Deno.Command(command, { args, stdin: "piped", stdout: "null", stderr: "piped" }).spawn();
  } catch (cause) {
    if (!(cause instanceof Deno.errors.NotFound)) throw cause;
    const fix = "Install one (apt install gcc libc6-dev), or name yours in CC.";
    throw new BacklotError("MISSING_DEPENDENCY", `no C compiler: ${quote(command)} was not found. ${fix}`, { cause });
  }
}

export async function compileShim(
  output: string,
  compiler = Deno.env.get("CC") || "cc",
  linking = LIBRARIES,
): Promise<void> {
  const child = startCompiler(compiler, linking, output);
  // A compiler that quits early breaks the pipe; its status says why.
  const feeding = new Blob([source]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ success, stderr }] = await Promise.all([child.output(), feeding]);
  if (success) return;
  const [reason] = new TextDecoder().decode(stderr).split("\n");
  const fix = "It needs the C library's headers (apt install gcc libc6-dev).";
  throw new BacklotError("MISSING_DEPENDENCY", `the C compiler ${quote(compiler)} failed: ${reason} ${fix}`);
}

async function makeShim(): Promise<{ path: string; shim: Shim }> {
  checkSystem();
  const packed = prebuilt();
  const path = cachePath(`shim-${packed ? "prebuilt-" : ""}${shimKey(Deno.build.arch)}.so`);
  if (await readCached(path)) return { path: path!, shim: openShim(path!) };
  const nearCache = path && Deno.mkdir(dirname(path), { recursive: true }).then(() => makeScratch(dirname(path)));
  const scratch = await (nearCache || Promise.reject()).catch(() => makeScratch(undefined));
  try {
    const own = join(scratch, "shim.so");
    await (packed ? Deno.writeFile(own, Uint8Array.fromBase64(packed)) : compileShim(own));
    // With no cache, the file may go once it is open: the Workers find the library by its name.
    const usable = await writeCached(path, await Deno.readFile(own)) ? path! : own;
    return { path: usable, shim: openShim(usable) };
  } finally {
    await discard(scratch, { recursive: true });
  }
}

const makeScratch = (dir: string | undefined): Promise<string> => Deno.makeTempDir({ dir, prefix: "backlot-" });

let loading: ReturnType<typeof makeShim> | undefined;

/** Opens the shim, building it if the cache lacks a sound one. Processes that race each build their own. */
export function loadShim(): Promise<{ path: string; shim: Shim }> {
  return loading ??= makeShim().catch((error) => {
    loading = undefined;
    throw error instanceof BacklotError ? error : about("cannot build the shim", error, "OUTPUT_FAILED");
  });
}
