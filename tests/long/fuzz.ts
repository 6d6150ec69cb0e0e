// Loads and renders damaged files. Each must give a picture or one clear line.
//
//   ./dev deno run -A tests/long/fuzz.ts [--cases 20000] [--seed 1] [--only glb,json]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { asBacklotError, type BacklotError } from "../../src/base/errors.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { checkJob } from "../../src/job/job.ts";
import { LocalRunner } from "../../src/runner/local.ts";
import { CAD_MUTATORS } from "./cad_mutations.ts";
import { DESCRIPTION_MUTATORS } from "./description_mutations.ts";
import { FBX_COLLADA_MUTATORS } from "./fbx_collada_mutations.ts";
import { MACHINE_MUTATORS } from "./machine_mutations.ts";
import { COMPANIONS, MUTATORS as CORE_MUTATORS, PLAIN_GLB, PLAIN_MODEL, seeded } from "./mutations.ts";
import { PICTURE_MUTATORS } from "./picture_mutations.ts";
import { SPLAT_MUTATORS } from "./splat_mutations.ts";
import { USD_MUTATORS } from "./usd_mutations.ts";

const MUTATORS = {
  ...CORE_MUTATORS,
  ...FBX_COLLADA_MUTATORS,
  ...USD_MUTATORS,
  ...SPLAT_MUTATORS,
  ...CAD_MUTATORS,
  ...PICTURE_MUTATORS,
  ...DESCRIPTION_MUTATORS,
  ...MACHINE_MUTATORS,
};
/** The kinds that are no input, with the option that takes each. */
const OPTIONS = { json: "material", panorama: "env", "cameras.json": "cameras", colmap: "cameras" };
/** The extensions that name a format which another kind covers. */
const ALIASES = { ".stp": "step", ".iges": "igs", ".usd": "usda", ".img.gz": "img", ".gco": "gcode", ".xacro": "urdf" };

const MOST_EXTRA = 100;
const HANG_MS = 120_000;
const REFUSALS = ["INVALID_INPUT", "UNSUPPORTED", "NOT_FOUND", "OUTSIDE_ROOT", "LIMIT_EXCEEDED", "INVALID_ARGUMENT"];
/** What JavaScript throws when a reader trusts its input. */
const SLIPS = /^(TypeError|RangeError|ReferenceError)\b/;

function isClear({ code, message, cause }: BacklotError): boolean {
  // A shader's error shows its lines.
  if (code === "SHADER_FAILED") return true;
  return REFUSALS.includes(code) && !message.includes("\n") && !SLIPS.test((cause as Error)?.stack ?? "");
}

const { values: flags } = parseArgs({
  options: {
    cases: { type: "string", default: "20000" },
    seed: { type: "string", default: "1" },
    only: { type: "string", default: Object.keys(MUTATORS).join() },
  },
});
const kinds = flags.only.split(",");
const folder = Deno.makeTempDirSync({ prefix: "backlot-fuzz-" });
console.error(`A file that crashes, hangs or fails unclearly stays in ${folder}`);

function write(name: string, data: Uint8Array | string | Record<string, Uint8Array | string>): string {
  const path = join(folder, name);
  if (typeof data === "string") Deno.writeTextFileSync(path, data);
  else if (data instanceof Uint8Array) Deno.writeFileSync(path, data);
  else {
    Deno.mkdirSync(path);
    for (const [file, contents] of Object.entries(data)) write(join(name, file), contents);
  }
  return path;
}

for (const [name, data] of Object.entries(COMPANIONS)) write(name, data);
const model = write("plain.obj", PLAIN_MODEL);
write("plain.glb", PLAIN_GLB);
const shared = checkJob({ input: folder, output: "out.png", size: [16, 16] }, await catalogOf());
// In this process, since a supervisor's second try would hide a crash that does not repeat.
await using runner = new LocalRunner();
const { formats } = await runner.open(shared);
const uncovered = formats.inputs.filter((extension) => !((ALIASES[extension] ?? extension.slice(1)) in MUTATORS));
if (uncovered.length > 0) throw new Error(`nothing damages ${uncovered.join(" ")}`);

async function attempt(path: string, ext: string): Promise<BacklotError | undefined> {
  const watchdog = setTimeout(() => (console.log(`${path} hangs`), Deno.exit(1)), HANG_MS);
  const option = OPTIONS[ext];
  const job = option ? { ...shared, env: "none", [option]: path } : shared;
  const input = option ? model : ext === "img" ? join(path, "a.img") : path;
  return await runner.run(job, { input, name: "out", ext }, {})
    .then(({ error }) => error, (error) => asBacklotError(error))
    .finally(() => clearTimeout(watchdog));
}

let faults = 0;
for (const [turn, kind] of kinds.entries()) {
  const tally = { drawn: 0, refused: 0, faults: 0 };
  // A short run goes on a little, until some of a kind's files were drawn and some refused.
  const end = (): number => Number(flags.cases) + (tally.drawn && tally.refused ? 0 : MOST_EXTRA * kinds.length);
  for (let index = turn; index < end(); index += kinds.length) {
    const seed = Number(flags.seed) + index;
    const path = write(`seed-${seed}.${kind}`, MUTATORS[kind](seeded(seed)));
    const error = await attempt(path, kind);
    const outcome = !error ? "drawn" : isClear(error) ? "refused" : "faults";
    tally[outcome]++;
    if (outcome === "faults") console.log(`${path}: ${error!.code} ${JSON.stringify(error!.message)}`);
    else Deno.removeSync(path, { recursive: true });
  }
  console.log(`${kind}: ${tally.drawn} drawn, ${tally.refused} refused, ${tally.faults} faults`);
  faults += tally.faults;
}
if (faults === 0) Deno.removeSync(folder, { recursive: true });
else Deno.exitCode = 1;
