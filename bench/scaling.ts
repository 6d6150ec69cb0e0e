// How the command's time and memory grow at ten times the work.
import { readdirSync } from "node:fs";
import { check, checkFrameCount, checkNotBlank, firstFrame } from "./support/checks.ts";
import { count, mebibytes, median, medianRatio, printTable, seconds, times, turnAbout } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { modelOfNodes, modelOfTriangles } from "./support/models.ts";
import { backlotRender, peakMemory, type Program, run, wallTime } from "./support/processes.ts";

interface Work {
  program: Program;
  verify(): void | Promise<void>;
}

/** A job this small stands for start-up, which would otherwise flatter the ratio. Two files make a batch. */
const LEAST = 2;
const SIZE = "--size=512x512";

/** For each thing that grows: its smaller amount, and the work at any amount. */
function listAxes(inputs: Inputs): [string, number, (amount: number) => Work | Promise<Work>][] {
  function picture(name: string, model: Uint8Array): Work {
    const output = inputs.path(`${name}.png`);
    return {
      program: backlotRender(inputs.write(`${name}.glb`, model), "-o", output, SIZE),
      verify: async () => checkNotBlank(output, await firstFrame(output)),
    };
  }
  function video(frames: number): Work {
    const output = inputs.path(`frames-${frames}.mp4`);
    return {
      program: backlotRender(inputs.model, "-o", output, SIZE, "--turntable", `--frames=${frames}`),
      verify: () => checkFrameCount(output, frames),
    };
  }
  function batch(files: number): Work {
    const folder = inputs.path(`files-${files}`);
    return {
      program: backlotRender(...inputs.copiesOfModel(files), "-o", `${folder}/{name}.png`, SIZE),
      verify: () =>
        check(readdirSync(folder).filter((name) => name.endsWith(".png")).length === files, `${folder} lacks pictures`),
    };
  }
  return [
    ["Nodes", 20_000, async (nodes) => picture(`nodes-${nodes}`, await modelOfNodes(nodes))],
    ["Triangles", 500_000, async (triangles) => picture(`triangles-${triangles}`, await modelOfTriangles(triangles))],
    ["Frames", 40, video],
    ["Files", 20, batch],
  ];
}

export async function scaling(inputs: Inputs): Promise<void> {
  const rows = [["Work", "Amount", "Time", "Ratio", "Ratio without start-up", "Peak memory", "Ratio"]];
  for (const [label, usual, prepare] of listAxes(inputs)) {
    const amount = inputs.quick ? Math.max(LEAST, usual / 20) : usual;
    const least = await prepare(LEAST);
    const small = await prepare(amount);
    const large = await prepare(10 * amount);
    await run(least.program);
    const [startUp, short, long] = await turnAbout(
      inputs.runs,
      ...[least, small, large].map(({ program }) => () => wallTime(program)),
    );
    for (const work of [small, large]) await work.verify();
    const less = await peakMemory(small.program);
    const more = await peakMemory(large.program);
    const perUnit = (values: number[], units: number): number => (median(values) - median(startUp)) / (units - LEAST);
    const growth = 10 * perUnit(long, 10 * amount) / perUnit(short, amount);
    rows.push([
      label,
      `${count(amount)} → ${count(10 * amount)}`,
      `${seconds(median(short))} → ${seconds(median(long))}`,
      times(medianRatio(long, short)),
      growth > 0 && Number.isFinite(growth) ? times(growth) : "too little work to tell",
      `${mebibytes(less)} → ${mebibytes(more)}`,
      times(more / less),
    ]);
  }
  printTable(
    "At ten times the work",
    rows,
    `The whole \`render\` command at 512², medians of ${inputs.runs}. Without start-up means the time that each unit
    beyond the second adds, times the amount: 10× is linear. Memory is the process tree's PSS, in a run of its own.`,
  );
}
