// Whether memory stays level as a scattered dataset grows, and how fast its scenes come.
import { copyFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { check } from "./support/checks.ts";
import { count, mebibytes, median, printTable, seconds, times } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { backlotRender, peakMemory, type Program, wallTime } from "./support/processes.ts";

const SIZE = "160x120";
const MOST_MODELS = 8;

function writeScene(inputs: Inputs): string {
  const models = inputs.thumbnailModels().slice(0, MOST_MODELS);
  mkdirSync(inputs.path("scattered"));
  models.forEach((model, index) => copyFileSync(model, inputs.path("scattered", `${index}.glb`)));
  const material = { color: "any", roughness: [0.2, 1] };
  const scene = { backlot: "scene", objects: [{ type: "scatter", from: "scattered", size: 0.2, material }] };
  return inputs.write("scatter.json", new TextEncoder().encode(JSON.stringify(scene)));
}

export async function scatter(inputs: Inputs): Promise<void> {
  const scene = writeScene(inputs);
  const folder = inputs.path("dataset");
  async function measure(scenes: number, by: (program: Program) => Promise<number>): Promise<number> {
    rmSync(folder, { recursive: true, force: true });
    const figure = await by(
      backlotRender(scene, "-o", folder, "--dataset=coco,bop", `--frames=${scenes}`, `--size=${SIZE}`),
    );
    const read = (name: string): Record<string, unknown[]> => JSON.parse(readFileSync(`${folder}/${name}`, "utf8"));
    const poses = Object.values(read("train_pbr/000000/scene_gt.json")).filter((objects) => objects.length > 0);
    check(read("annotations.json").images.length === scenes && poses.length === scenes, `${folder} lacks scenes`);
    return figure;
  }
  await measure(2, wallTime);

  const rows = [["Scenes", "Time", "Scenes a second", "Peak memory", "Ratio"]];
  const peaks: number[] = [];
  const runs = Math.min(inputs.runs, 3);
  for (const scenes of inputs.quick ? [3, 30] : [100, 1000]) {
    const time = median(await Array.fromAsync({ length: runs }, () => measure(scenes, wallTime)));
    const peak = await measure(scenes, peakMemory);
    peaks.push(peak);
    rows.push([
      count(scenes),
      seconds(time),
      (1000 * scenes / time).toFixed(1),
      mebibytes(peak),
      times(peak / peaks[0]),
    ]);
  }
  printTable(
    "Scattered scenes",
    rows,
    `The whole command, with 5 to 10 objects a scene and \`--dataset coco,bop\` at ${SIZE.replace("x", "×")}, medians of
    ${runs}. Memory is the process tree's PSS, in a run of its own.`,
  );
}
