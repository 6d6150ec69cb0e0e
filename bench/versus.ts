// The command against three.js in headless Chromium, and against F3D, each as a whole process.
import { basename, parse } from "node:path";
import { check, checkAlike, checkFrameCount, checkNotBlank, firstFrame } from "./support/checks.ts";
import { mebibytes, median, medianRatio, printTable, seconds, times, turnAbout } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import {
  backlotRender,
  inCheckout,
  peakMemory,
  type Program,
  reportOf,
  run,
  startXvfb,
  wallTime,
} from "./support/processes.ts";

/** What three/bench.mjs prints. */
export interface PeerReport {
  ms: number;
  driver: string;
  browser: string;
  revision: string;
  view: { eye: number[]; target: number[]; fov: number };
}

interface Job {
  label: string;
  theirs: Program;
  /** Takes the flags for the camera that three.js derived from the model's bounding box. */
  ours(camera: string[]): Program;
  /** Throws unless both sides did the work. Says how alike their pictures are. */
  verify(): Promise<string>;
}

const LEAST_DECIBELS = 26;
const NO_SHADER_CACHE = { MESA_SHADER_CACHE_DISABLE: "true", __GL_SHADER_DISK_CACHE: "0" };

export const three = (...args: string[]): Program => ({
  command: "node",
  args: [inCheckout("bench/three/bench.mjs"), ...args],
});
export const peerTime = async (program: Program): Promise<number> => (await reportOf<PeerReport>(program)).ms;
export const cameraFlags = ({ eye, target }: PeerReport["view"]): string[] => [`--eye=${eye}`, `--target=${target}`];

function listJobs(inputs: Inputs, environment: string): Job[] {
  const { model } = inputs;
  const models = inputs.thumbnailModels();
  const frames = inputs.quick ? 6 : 120;
  const render = (output: string, ...args: string[]): Program =>
    backlotRender(...args, "-o", inputs.path(output), `--env=${environment}`, "--background=#808080", "--fov=30");

  async function compare(extension: string, count: number): Promise<string> {
    const files = ["ours", "three"].map((side) => inputs.path(side + extension));
    for (const file of files) await checkFrameCount(file, count);
    const [ours, theirs] = await Promise.all(files.map(firstFrame));
    checkNotBlank(files[0], ours);
    return `${checkAlike(`Backlot's and three.js's ${extension}`, ours, theirs, LEAST_DECIBELS).toFixed(1)} dB`;
  }

  return [{
    label: "One 1024² picture",
    theirs: three("still", environment, inputs.path("three.png"), model),
    ours: (camera) => render("ours.png", model, "--size=1024x1024", ...camera),
    verify: () => compare(".png", 1),
  }, {
    label: `${models.length} thumbnails of 512²`,
    theirs: three("thumbnails", environment, inputs.path("three"), ...models),
    ours: () => render("ours/{name}.png", ...models, "--size=512x512"),
    async verify(): Promise<string> {
      for (const side of ["ours", "three"]) {
        const files = models.map((model) => inputs.path(side, `${parse(model).name}.png`));
        for (const file of files) checkNotBlank(file, await firstFrame(file));
      }
      return "each frames for itself";
    },
  }, {
    label: `${frames}-frame 720p turntable to MP4`,
    theirs: three("turntable", environment, inputs.path("three.mp4"), model, String(frames)),
    ours: (camera) => render("ours.mp4", model, "--size=1280x720", "--turntable", `--frames=${frames}`, ...camera),
    verify: () => compare(".mp4", frames),
  }];
}

async function compareF3d(inputs: Inputs, ours: Program, environment: string, view: PeerReport["view"]): Promise<void> {
  await using screen = await startXvfb();
  const help = await run({ command: "f3d", args: ["--help"], env: screen.env });
  const output = inputs.path("f3d.png");
  const common = [
    inputs.model,
    help.includes("--no-config") ? "--no-config" : "--dry-run",
    `--output=${output}`,
    "--resolution=1024,1024",
    `--camera-position=${view.eye}`,
    `--camera-focal-point=${view.target}`,
    `--camera-view-angle=${view.fov}`,
    "--camera-view-up=0,1,0",
  ];
  const light = help.includes("--hdri-file")
    ? [`--hdri-file=${environment}`, "--hdri-ambient"]
    : [`--hdri=${environment}`];
  const rows = [["F3D's light", "Backlot", "F3D", "Ratio"]];
  for (const [label, flags] of [["No environment", []], ["The environment", light]] as const) {
    const f3d = { command: "f3d", args: [...common, ...flags], env: screen.env };
    if (!inputs.quick) await run(f3d);
    const [our, their] = await turnAbout(inputs.runs, () => wallTime(ours), () => wallTime(f3d));
    checkNotBlank("F3D's picture", await firstFrame(output));
    Deno.removeSync(output);
    rows.push([label, seconds(median(our)), seconds(median(their)), times(medianRatio(their, our))]);
  }
  printTable(
    "One 1024² picture against F3D",
    rows,
    `F3D runs without its configuration file, on an Xvfb that is already started. Backlot has environment light and
    antialiasing in both rows.`,
  );
}

export async function versus(inputs: Inputs): Promise<void> {
  const environment = inputs.environment();
  const { denoDir } = await reportOf<{ denoDir: string }>({ command: Deno.execPath(), args: ["info", "--json"] });
  const withoutCaches = (program: Program): Program => ({
    ...program,
    env: { ...NO_SHADER_CACHE, DENO_DIR: denoDir, XDG_CACHE_HOME: Deno.makeTempDirSync({ dir: inputs.path() }) },
  });
  const head = ["Job", "Backlot", "three.js", "Ratio"];
  const warm = [[...head, "First frames alike"]];
  const cold = [head];
  const memory = [head];
  const timeRow = (
    label: string,
    [our, their]: number[][],
  ): string[] => [label, seconds(median(our)), seconds(median(their)), times(medianRatio(their, our))];
  let still: { ours: Program; peer: PeerReport } | undefined;

  for (const { label, theirs, verify, ...job } of listJobs(inputs, environment)) {
    // These first two runs also warm the caches.
    const peer = await reportOf<PeerReport>(theirs);
    const [deviceFamily] = inputs.device.name.split(/ \(|\//);
    check(peer.driver.includes(deviceFamily), `Chromium draws on ${peer.driver}, and Backlot on ${inputs.device.name}`);
    const ours = job.ours(cameraFlags(peer.view));
    await run(ours);
    const likeness = await verify();
    const first = !still;
    still ??= { ours, peer };

    warm.push([
      ...timeRow(label, await turnAbout(inputs.runs, () => wallTime(ours), () => peerTime(theirs))),
      likeness,
    ]);
    if (inputs.quick && !first) continue;
    const coldPeer = { ...theirs, env: NO_SHADER_CACHE };
    cold.push(
      timeRow(label, await turnAbout(inputs.runs, () => wallTime(withoutCaches(ours)), () => peerTime(coldPeer))),
    );
    const our = await peakMemory(ours);
    const their = await peakMemory(theirs);
    memory.push([label, mebibytes(our), mebibytes(their), times(their / our)]);
  }

  const { ours, peer } = still!;
  printTable(
    "Against three.js in Chromium",
    warm,
    `${basename(inputs.model)} in ${basename(environment)}; three.js r${peer.revision} in Chromium ${peer.browser} on
    ${peer.driver}. Medians of ${inputs.runs}, turn about. Backlot is timed until its process has ended, and three.js
    only until its output is written.`,
  );
  printTable(
    "With cold caches",
    cold,
    `The driver's shader cache is off on both sides. Backlot's own cache is empty, so it also compiles its shim and
    filters the environment. Deno's cache of modules is kept.`,
  );
  printTable(
    "Peak memory",
    memory,
    "The sum of PSS over the whole process tree, ffmpeg included, in a run of its own.",
  );
  await compareF3d(inputs, ours, environment, peer.view);
}
