// What the tests of batches share.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runJob } from "../../src/batch/run.ts";
import { checkShots, readJob } from "../../src/job/job.ts";
import { ROOT } from "../support/mod.ts";

export const TROUBLE = fileURLToPath(new URL("./trouble_plugin.ts", import.meta.url));

/** With no environment, there is little to compile. */
export const QUICK = { size: [16, 16], env: "none", antialias: false };
export const QUICK_FLAGS = ["--size", "16", "--env", "none", "--no-antialias"];
export const COMMAND = [Deno.execPath(), "run", "-A", "--quiet", join(ROOT, "cli.ts"), "render"];

/** An OBJ whose outline depends on `lean`. */
export const triangle = (lean = 0) => `v 0 0 0\nv 1 0 0\nv ${lean / 4} 1 0\nf 1 2 3\n`;

/** Writes NAME.obj and NAME.mtl, which names a texture. */
export function writeTextured(folder, name, texture) {
  folder.write(`${name}.mtl`, `newmtl skin\nmap_Kd ${texture}\n`);
  const library = `${name.split("/").at(-1)}.mtl`;
  const mapped = triangle().replace("f 1 2 3", "vt 0 0\nf 1/1 2/1 3/1");
  return folder.write(`${name}.obj`, `mtllib ${library}\nusemtl skin\n${mapped}`);
}

/** Gives each input's result, where `render` would reject with the first failure. */
export const batch = async (job, hooks = {}) => (await runJob(await shotsOf(job), hooks)).results;

export const checked = async (job) => (await shotsOf(job))[0];

async function shotsOf(job) {
  const { fields, catalog } = await readJob({ ...QUICK, ...job });
  return checkShots(fields, catalog);
}

/** The bytes of every file below a folder but the journals, by relative path. */
export function contents(path, prefix = "") {
  const entries = [...Deno.readDirSync(path)].filter(({ name }) => !name.startsWith(".backlot-journal"));
  return Object.fromEntries(
    entries.flatMap(({ name, isDirectory }) =>
      isDirectory
        ? Object.entries(contents(join(path, name), `${prefix}${name}/`))
        : [[prefix + name, Deno.readFileSync(join(path, name)).toBase64()]]
    ),
  );
}

/** Starts the command in a process group of its own. */
export const start = (args) =>
  new Deno.Command(COMMAND[0], {
    args: [...COMMAND.slice(1), ...args],
    stdout: "piped",
    stderr: "piped",
    detached: true,
  })
    .spawn();

export async function run([command, ...args], options = {}) {
  const signal = AbortSignal.timeout(180_000);
  const { code, stdout, stderr } = await new Deno.Command(command, { args, signal, ...options }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}
