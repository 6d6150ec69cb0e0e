// The path tracer: the CPU time in which it matches Blender's Cycles, and how its time grows with triangles.
import { check, checkAlike, firstFrame } from "../support/checks.ts";
import { count, median, printTable, seconds, times } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { modelOfTriangles } from "../support/models.ts";
import { backlotRender, cpuTime, inCheckout, type Program, run } from "../support/processes.ts";
import { type TestScene, testScenes, toGlb } from "./scenes.ts";

const FOV = 40;
/** Ever more work. The first that scores as Cycles does is the one that is timed. */
const EFFORTS = [
  ...[4, 8, 12].map((n) => `--samples=${n}`),
  ...[8, 4, 2.8, 2, 1.4, 1, 0.7, 0.5].map((n) => `--noise=${n}`),
];

/** The median of the first time and some more. */
async function steadyTime(program: Program, first: number, runs: number): Promise<number> {
  const all = [first];
  while (all.length < runs) all.push(await cpuTime(program));
  return median(all);
}

/** Gives the scene's row, and Backlot's times over Cycles's with and without the denoiser. */
async function race(inputs: Inputs, scene: TestScene): Promise<{ row: string[]; ratios: number[] }> {
  const [side, samples, converged] = inputs.quick ? [32, 16, 256] : [192, 64, 512];
  const environment = scene.outdoors ? inputs.environment() : undefined;
  const json = inputs.write(
    "scene.json",
    new TextEncoder().encode(JSON.stringify({ ...scene, environment, side, fov: FOV })),
  );
  const model = inputs.write("scene.glb", await toGlb(scene.parts));
  const picture = inputs.path("traced.png");
  const cycles = (samples: number, seed: number): Program => ({
    command: "blender",
    args: [
      "-b",
      "--python-exit-code",
      "1",
      "-P",
      inCheckout("bench/cycles/draw.py"),
      "--",
      json,
      picture,
      `${samples}`,
      `${seed}`,
    ],
  });
  const light = environment ? [`--env=${environment}`, "--background=env"] : ["--env=none", "--background=black"];
  const view = [`--size=${side}`, `--eye=${scene.eye}`, `--target=${scene.target}`, `--fov=${FOV}`, "--tonemap=none"];
  const ours = (...flags: string[]): Program =>
    backlotRender(model, "-o", picture, "--engine=path", ...light, ...view, ...flags);

  await run(cycles(converged, 1));
  const reference = await firstFrame(picture);
  const score = async (): Promise<number> => checkAlike(scene.name, await firstFrame(picture), reference, 10);
  const theirTime = await steadyTime(cycles(samples, 2), await cpuTime(cycles(samples, 2)), inputs.runs);
  const goal = await score();
  await run(ours("--samples=1")); // It fills the driver's cache of shaders.

  const row = [scene.name, `${goal.toFixed(1)} dB`, seconds(theirTime)];
  const ratios: number[] = [];
  let effort = 0;
  // The denoiser never needs more, so the second search goes on from the first.
  for (const denoiser of ["--denoise", "--no-denoise"]) {
    let time = Infinity;
    for (; effort < EFFORTS.length; effort++) {
      const program = ours(denoiser, EFFORTS[effort]);
      const first = await cpuTime(program);
      if (await score() < goal) continue;
      time = await steadyTime(program, first, inputs.runs);
      break;
    }
    ratios.push(time / theirTime);
    row.push(time < Infinity ? `${seconds(time)}, ${times(time / theirTime)}` : "not reached");
  }
  return { row, ratios };
}

async function growth(inputs: Inputs): Promise<string[][]> {
  const rows = [["Triangles", "Loading and building", "32 samples"]];
  for (const triangles of inputs.quick ? [1000, 10_000] : [100_000, 300_000, 1_000_000]) {
    const model = inputs.write("sheet.glb", await modelOfTriangles(triangles));
    const flags = [
      "-o",
      inputs.path("sheet.png"),
      "--engine=path",
      `--size=${inputs.quick ? 32 : 256}`,
      "--no-denoise",
    ];
    const [one, more] = [1, 33].map((samples) => backlotRender(model, ...flags, `--samples=${samples}`));
    if (rows.length === 1) await run(one);
    const start = await steadyTime(one, await cpuTime(one), inputs.runs);
    rows.push([
      count(triangles),
      seconds(start),
      seconds(await steadyTime(more, await cpuTime(more), inputs.runs) - start),
    ]);
  }
  return rows;
}

export async function cycles(inputs: Inputs): Promise<void> {
  const version = (await run({ command: "blender", args: ["--version"] })).match(/Blender \S+/)?.[0];
  check(version !== undefined, "blender does not say its version");
  const results: Awaited<ReturnType<typeof race>>[] = [];
  for (const scene of testScenes().slice(0, inputs.quick ? 1 : undefined)) results.push(await race(inputs, scene));
  const medians = [0, 1].map((column) => times(median(results.map(({ ratios }) => ratios[column]))));
  printTable(
    "The path tracer against Cycles",
    [["Scene", "Cycles's score", "Its time", "Backlot", "With no denoiser"], ...results.map(({ row }) => row), [
      "Median",
      "",
      "",
      ...medians,
    ]],
    `CPU time of the whole process to reach the PSNR that the Cycles of ${version} has at 64 samples, with no denoiser.
    Both are scored against Cycles at 512 samples, at 192 pixels. Medians of ${inputs.runs}.`,
  );
  printTable(
    "The path tracer's growth",
    await growth(inputs),
    `CPU time for a rippled sheet at 256 pixels. Medians of ${inputs.runs}.`,
  );
}
