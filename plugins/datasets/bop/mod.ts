/** The BOP layout, for 6D pose estimation. */
import {
  BacklotError,
  type Dataset,
  definePlugin,
  type JobValues,
  type Options,
  type Plugin,
} from "../../../plugin.ts";
import { asksFor, byPass, whitenBackground } from "../jobs.ts";
import type { BopObserved } from "./records.ts";

/** @internal */
export const BOP_OPTIONS = {
  bopUnit: {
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

/** In millimetres. */
export const METRE = 1000;
export const SCENE = "train_pbr/000000";
export const PINHOLES_ONLY = "BOP has only pinhole cameras, with no curved `lens`, `distortion` or `orthographic` view";

let recording: typeof import("./records.ts");

function refuse(problem: string): never {
  throw new BacklotError("INVALID_ARGUMENT", problem);
}

/** The output's own folder. What tells inputs and shots apart in the rest of it becomes folders too. */
function rootOf(output: string): string {
  const end = output.lastIndexOf("/", output.search(/\{(frame|view|pass)\}|$/)) + 1;
  const labels = new Set(output.slice(end).match(/\{(name|ext|variant|angle|size)\}/g));
  return output.slice(0, end) + [...labels].map((label) => `${label}/`).join("");
}

function imply(job: BopJob, laidOut: boolean): Record<string, unknown> {
  const { lens = "pinhole", orthographic, distortion = [], format, bopUnit = METRE, views } = job,
    output = `${job.output}`;
  if (lens !== "pinhole" || orthographic || (distortion as number[]).some(Boolean)) refuse(PINHOLES_ONLY);
  // The toolkit looks for JPEGs in train_pbr.
  const extension = laidOut && !format ? "jpg" : output.match(/(?<!\.sprites)\.(png|jpg)$/i)?.[1];
  if (!extension) refuse("BOP has a .png or a .jpg for each frame, and no video. Give a folder as the `output`.");
  const pass = [...new Set(["color", "depth", ...job.pass])], others = pass.slice(1);
  return {
    output: `${rootOf(output)}{pass}/{frame}.${extension}`,
    pass,
    passName: Object.fromEntries(pass.map((name) => [name, `${SCENE}/${name === "color" ? "rgb" : name}`])),
    passFormat: { ...Object.fromEntries(others.map((name) => [name, "png"])), ...byPass(job.passFormat), depth: "png" },
    frameDigits: 6,
    depthClip: true,
    depthScale: job.depthScale ?? (views ? undefined : bopUnit),
  };
}

const dataset: Dataset<BopJob, BopObserved> = {
  format: "bop",
  file: `${SCENE}/scene_gt.json`,
  passes: ["id", "depth"],
  imply,
  observe: (frame, job, draw) => recording.observe(frame, job, draw),
  head: ({ observed }) => observed.head,
  record: (frame, job) => recording.record(frame, job),
  async *write(records, head) {
    yield* (await import("./write.ts")).write(records, head);
  },
};

const bop: () => Plugin = definePlugin(import.meta, () => ({
  name: "bop",
  job: (jobs) =>
    jobs.add({
      options: BOP_OPTIONS,
      async prepare(job) {
        if (asksFor(job, "bop")) recording = await import("./records.ts");
      },
      dress(shot, job) {
        if (asksFor(job, "bop")) whitenBackground(shot, job);
      },
      datasets: [dataset],
    }),
}));

export default bop;
