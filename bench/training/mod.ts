// A multi-view training set, against a Blender script that writes the same passes.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import sharp from "sharp";
import { check } from "../support/checks.ts";
import { median, medianRatio, printTable, seconds, times, turnAbout } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { backlotRender, inCheckout, type Program, run, wallTime } from "../support/processes.ts";

const SAMPLES = 16;
const FOLDERS = ["images", "depth", "normal", "albedo"];
/** In thousandths of a model's longest side. */
const DEPTH_TOLERANCE = 20;
/** Blender's importer poses or hides parts of a few test models in its own way. */
const LEAST_AGREEMENT = 0.9;

async function readDepth(path: string): Promise<Uint16Array> {
  const bytes = await sharp(path).toColourspace("grey16").raw({ depth: "ushort" }).toBuffer();
  return new Uint16Array(Uint8Array.from(bytes).buffer);
}

/** The share of the pixels that show the model at which Blender has the same depth. */
async function agreement(ours: string, theirs: string): Promise<number> {
  const [a, b] = await Promise.all([ours, theirs].map(readDepth));
  const agreeing = a.filter((depth, pixel) => depth > 0 && Math.abs(depth - b[pixel]) <= DEPTH_TOLERANCE);
  return agreeing.length / Math.max(1, a.filter(Boolean).length);
}

export async function training(inputs: Inputs): Promise<void> {
  const version = (await run({ command: "blender", args: ["--version"] })).match(/Blender \S+/)?.[0];
  check(version !== undefined, "blender does not say its version");
  const [side, views] = inputs.quick ? [96, 3] : [512, 24];
  const paths = inputs.thumbnailModels();
  const environment = inputs.environment();
  const names = paths.map((path) => basename(path, ".glb"));
  const ours = backlotRender(
    ...[...paths, "-o", inputs.path("ours/{name}/"), "--dataset=nerf", "--nerf-up=z", "--normalize"],
    ...[`--views=${views}`, `--size=${side}`, "--pass=color,depth,normal,albedo", `--env=${environment}`],
  );
  const models = names.map((name, index) => ({
    path: paths[index],
    transforms: inputs.path("ours", name, "transforms.json"),
    output: inputs.path("theirs", name),
  }));
  const job = inputs.write(
    "job.json",
    new TextEncoder().encode(JSON.stringify({ models, environment, side, samples: SAMPLES })),
  );
  const theirs: Program = {
    command: "blender",
    args: ["-b", "--python-exit-code", "1", "-P", inCheckout("bench/training/draw.py"), "--", job],
  };
  const timeInto = (folder: string, program: Program) => (): Promise<number> => {
    if (existsSync(inputs.path(folder))) Deno.removeSync(inputs.path(folder), { recursive: true });
    return wallTime(program);
  };
  await run(ours); // It fills the driver's cache of shaders.
  const [ourTimes, theirTimes] = await turnAbout(inputs.runs, timeInto("ours", ours), timeInto("theirs", theirs));

  const last = `${String(views - 1).padStart(4, "0")}.png`;
  const agreements = await Array.fromAsync(names, (name) => {
    const [our, their] = ["ours", "theirs"].map((who) => FOLDERS.map((pass) => inputs.path(who, name, pass, last)));
    for (const path of [...our, ...their]) check(existsSync(path), `${path} is missing`);
    return agreement(our[1], their[1]);
  });
  check(median(agreements) >= LEAST_AGREEMENT, `the two sides' depths differ: ${agreements}`);
  printTable(
    "Training views",
    [
      ["Models", "Views", "Backlot", version, "Ratio"],
      [
        ...[names.length, names.length * views].map(String),
        ...[ourTimes, theirTimes].map((each) => seconds(median(each))),
        times(medianRatio(theirTimes, ourTimes)),
      ],
    ],
    `Colour, depth, normal and albedo at ${side}², as PNG. Cycles has ${SAMPLES} samples, persistent data and no denoiser,
    in one process. For the median model, ${
      (100 * median(agreements)).toFixed(1)
    }% of depths agree. Medians of ${inputs.runs}.`,
  );
}
