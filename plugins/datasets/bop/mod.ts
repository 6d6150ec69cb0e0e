/** The BOP layout, for 6D pose estimation. */
import {
  assignedValues,
  type Assignments,
  type Dataset,
  definePlugin,
  type JobValues,
  type Options,
  type Plugin,
  refuse,
  statedFrames,
} from "../../../plugin.ts";
import { FRAMES_IN_A_SCENE, METRE, PINHOLES_ONLY, sceneFolder } from "./layout.ts";

/** @internal */
export const BOP_OPTIONS = {
  bopUnit: {
    label: "BOP's unit",
    group: "Data",
    type: "number",
    above: 0,
    value: "millimetres",
    changes: "files",
    needs: { dataset: "bop" },
    help: "how long one unit of the scene is in a BOP dataset (default 1000)",
  },
} as const satisfies Options;

export type BopJob = JobValues<typeof BOP_OPTIONS>;

/** The output's own folder. What tells inputs and shots apart in the rest of it becomes folders too. */
function rootOf(output: string, perFrame: string[]): string {
  const isPerFrame = (placeholder: string): boolean => perFrame.includes(placeholder.slice(1, -1));
  const first = [...output.matchAll(/\{\w+\}/g)].find(([placeholder]) => isPerFrame(placeholder));
  const end = output.lastIndexOf("/", first?.index) + 1;
  const labels = new Set(output.slice(end).match(/\{\w+\}/g)?.filter((placeholder) => !isPerFrame(placeholder)));
  return output.slice(0, end) + [...labels].map((label) => `${label}/`).join("");
}

function imply(job: BopJob, laidOut: boolean): Record<string, unknown> {
  const { lens = "pinhole", orthographic, distortion = [], format, bopUnit = METRE } = job;
  const output = `${job.output}`;
  const viewNames = Object.keys(job.frameLayout.views);
  if (lens !== "pinhole" || orthographic || (distortion as number[]).some(Boolean)) refuse(PINHOLES_ONLY);
  if (job.folderFrames && job.folderFrames !== FRAMES_IN_A_SCENE) {
    refuse(`a scene of BOP has ${FRAMES_IN_A_SCENE} frames`);
  }
  // The toolkit looks for JPEGs in train_pbr.
  const extension = laidOut && !format ? "jpg" : output.match(/(?<!\.sprites)\.(png|jpg)$/i)?.[1];
  if (!extension) refuse("BOP has a .png or a .jpg for each frame, and no video. Give a folder as the `output`.");
  const pass = [...new Set(["color", "depth", ...job.pass])];
  const others = pass.slice(1);
  const isSplit = (statedFrames(job.frameLayout) ?? Infinity) > FRAMES_IN_A_SCENE;
  const scene = isSplit ? "train_pbr/{folder}" : sceneFolder(0);
  // A method reads its depth from "depth".
  const ofSensor = pass.includes("sensor-depth") && { "sensor-depth": "depth", depth: "depth_exact" };
  const names: Record<string, string> = { color: "rgb", ...ofSensor };
  return {
    output: `${rootOf(output, ["frame", "pass", ...viewNames])}{pass}/{frame}.${extension}`,
    pass,
    passName: Object.fromEntries(pass.map((name) => [name, `${scene}/${names[name] ?? name}`])),
    ...isSplit && { folderFrames: FRAMES_IN_A_SCENE },
    passFormat: {
      ...Object.fromEntries(others.map((name) => [name, "png"])),
      ...assignedValues(job.passFormat as Assignments),
      depth: "png",
    },
    frameDigits: 6,
    depthClip: true,
    depthScale: job.depthScale ?? (viewNames.length > 0 ? undefined : bopUnit),
  };
}

const dataset: Dataset<BopJob> = {
  format: "bop",
  file: `${sceneFolder(0)}/scene_gt.json`,
  passes: ["id", "depth"],
  imply,
  load: async () => (await import("./writer.ts")).writer,
};

const bop: () => Plugin = definePlugin(import.meta, () => ({
  name: "bop",
  requires: ["surface"],
  job: (jobs) => jobs.add({ options: BOP_OPTIONS, datasets: [dataset] }),
}));

export default bop;
