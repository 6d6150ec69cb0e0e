// `./dev bench`: runs the named parts and prints their figures as Markdown.
import { totalmem } from "node:os";
import { Argument, Command, InvalidArgumentError } from "commander";
import { openDevice } from "../src/gpu/devices.ts";
import { cycles } from "./cycles/mod.ts";
import { clients } from "./clients/mod.ts";
import { film } from "./film.ts";
import { host } from "./host.ts";
import { mechanisms } from "./mechanisms/mod.ts";
import { page } from "./page.ts";
import { print } from "./print.ts";
import { robot } from "./robot/mod.ts";
import { scaling } from "./scaling.ts";
import { scatter } from "./scatter.ts";
import { sets } from "./sets.ts";
import { splats } from "./splats.ts";
import { Inputs, type Settings } from "./support/inputs.ts";
import { run } from "./support/processes.ts";
import { training } from "./training/mod.ts";
import { versus } from "./versus.ts";
import { liveWindow } from "./window.ts";

const PARTS: Record<string, (inputs: Inputs) => Promise<void>> = {
  versus,
  host,
  mechanisms,
  scaling,
  clients,
  page,
  sets,
  film,
  print,
  splats,
  cycles,
  training,
  robot,
  scatter,
  window: liveWindow,
};

function parseRuns(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It takes a whole number above 0.");
  return Number(text);
}

const command = new Command("./dev bench")
  .addArgument(new Argument("[part...]", "what to measure (default: all)").choices(Object.keys(PARTS)))
  .option("--model <file.glb>", "for the picture and the turntable (default: examples/lamp.glb)")
  .option("--env <file.hdr>", "the light in the comparisons (default: a generated studio)")
  .option("--models <folder>", "whose .glb files become thumbnails (default: 24 copies of the model)")
  .option("--animated <file.glb>", "for the host's share of a moving model (default: the model, turning over)")
  .option("--against <folder>", "another checkout, for the host's share side by side")
  .option("--runs <count>", "of each measurement (default: 5)", parseRuns)
  .option("--quick", "do a small part of each job once, to see that it works")
  .parse();
const settings = command.opts<Settings>();

const { device, destroy } = await openDevice("auto", 1);
await destroy();
// node:os does not know the names of ARM processors.
const processor = (await run({ command: "lscpu", args: [], env: { LC_ALL: "C" } })).match(/Model name: +(.*)/)?.[1];
const machine = `${processor ?? "An unnamed processor"}, ${navigator.hardwareConcurrency} ${Deno.build.arch} cores`;
console.log(`${machine}, ${Math.round(totalmem() / 2 ** 30)} GiB; ${device.name}, OpenGL ${device.version};`);
console.log(`Deno ${Deno.version.deno}. \`${["./dev bench", ...Deno.args].join(" ")}\`\n`);
if (settings.quick) console.log("**A quick run: the jobs are cut down, so these figures are not for quoting.**\n");

try {
  using inputs = new Inputs(settings, device);
  for (const part of command.args.length > 0 ? command.args : Object.keys(PARTS)) await PARTS[part](inputs);
} catch (error) {
  console.error(`bench: ${error instanceof Error ? error.message : error}`);
  Deno.exitCode = 1;
}
