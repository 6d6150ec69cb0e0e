// What the host alone costs. AMD's real driver runs on a stub of its kernel, so every call is checked and every shader
// compiled, and nothing is drawn.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ringPly } from "./splats.ts";
import { check } from "./support/checks.ts";
import { median, milliseconds, printTable, times, turnAbout } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { cpuTime, inCheckout, type Program, run } from "./support/processes.ts";

const STUB = `/usr/lib/${Deno.build.arch}-linux-gnu/libamdgpu_noop_drm_shim.so`;
const FEW = 2;

interface Job {
  name: string;
  args: string[];
  /** For a video, whose figure is what each frame adds. */
  frames?: number;
}

/** The stub, and an ffmpeg that only takes its frames. */
function environmentOf(inputs: Inputs): Record<string, string> {
  Deno.mkdirSync(inputs.path("bin"), { recursive: true });
  const idle = '#!/bin/sh\nfor last; do :; done\ncat >/dev/null\necho >"${last#file:}"\n';
  Deno.writeTextFileSync(inputs.path("bin", "ffmpeg"), idle, { mode: 0o755 });
  return {
    LD_PRELOAD: STUB,
    AMDGPU_GPU_ID: "navi21",
    BACKLOT_SELF_TEST: "off",
    PATH: `${inputs.path("bin")}:${Deno.env.get("PATH")}`,
  };
}

/** A scene file in which the model turns over. */
function tumbling(inputs: Inputs): string {
  const rotation = { keys: [[0, [0, 0, 0]], [10, [0, 720, 20]]] };
  const scene = { backlot: "scene", objects: [{ type: "model", file: "moving.glb", rotation }] };
  inputs.write("moving.glb", Deno.readFileSync(inputs.model));
  return inputs.write("moving.json", new TextEncoder().encode(JSON.stringify(scene)));
}

function jobsOf(inputs: Inputs): Job[] {
  const frames = inputs.quick ? 6 : 300;
  const video = ["-o", inputs.path("video.mp4"), "--size=1920x1080"];
  const moving = inputs.animated ? [resolve(inputs.animated), "--animation=0"] : [tumbling(inputs)];
  const cloud = inputs.write("ring.ply", ringPly(inputs.quick ? 10_000 : 1_000_000));
  const thumbnails = inputs.thumbnailModels();
  return [
    { name: "One picture of 16²", args: [inputs.model, "-o", inputs.path("tiny.png"), "--size=16"] },
    {
      name: `${thumbnails.length} thumbnails of 512²`,
      args: [...thumbnails, "-o", inputs.path("small", "{name}.png"), "--size=512", `--env=${inputs.environment()}`],
    },
    { name: "A 1080p frame of a turntable", args: [inputs.model, ...video, "--turntable"], frames },
    { name: "The same of a million splats", args: [cloud, ...video, "--turntable"], frames: Math.ceil(frames / 3) },
    { name: "The same of a moving model", args: [...moving, ...video], frames },
    { name: "That with `--shadow`", args: [...moving, ...video, "--shadow"], frames: Math.ceil(frames / 8) },
  ];
}

export async function host(inputs: Inputs): Promise<void> {
  if (!existsSync(STUB)) return console.log("The host's share needs Debian 13's package mesa-drm-shim.\n");
  const env = environmentOf(inputs);
  const checkouts = [inCheckout("."), ...inputs.against ? [resolve(inputs.against)] : []];
  const command = (checkout: string, ...args: string[]): Program => {
    const flags = ["run", "-A", "--quiet", "--config", join(checkout, "deno.json")];
    return { command: Deno.execPath(), args: [...flags, join(checkout, "cli.ts"), ...args], env };
  };
  const report = await run({ ...command(checkouts[0], "doctor"), env: { ...env, PATH: Deno.env.get("PATH")! } });
  check(/radeonsi|navi21/i.test(report), "the stub's device did not open");

  async function costOf(checkout: string, { args, frames }: Job): Promise<number> {
    if (!frames) return await cpuTime(command(checkout, "render", ...args));
    const few = await cpuTime(command(checkout, "render", ...args, `--frames=${FEW}`));
    const many = await cpuTime(command(checkout, "render", ...args, `--frames=${FEW + frames}`));
    return (many - few) / frames;
  }

  const rows = [["CPU time", "This checkout", ...inputs.against ? ["The other", "Ratio"] : []]];
  for (const job of jobsOf(inputs)) {
    for (const checkout of checkouts) await costOf(checkout, { ...job, frames: job.frames && 1 });
    const sides = checkouts.map((checkout) => () => costOf(checkout, job));
    const [ours, theirs] = (await turnAbout(inputs.runs, ...sides)).map(median);
    rows.push([job.name, milliseconds(ours), ...theirs ? [milliseconds(theirs), times(ours / theirs)] : []]);
  }
  printTable(
    "The host's share",
    rows,
    `radeonsi on a stub kernel, which is not a GPU: it draws nothing and reads back zeros. Videos go to an ffmpeg that
    encodes nothing, and their figure is what a frame adds to a run of ${FEW}. Medians of ${inputs.runs}.`,
  );
}
