/** Text, logos, shapes, callouts and dimension lines over the finished picture. */
import {
  definePlugin,
  type JobFeature,
  type JobValues,
  type Options,
  type Plugin,
  type Shot,
} from "../../../../plugin.ts";
import { extrasOf } from "../film/extras.ts";
import type { Prepared } from "./prepare.ts";
import { layersOf } from "./sources.ts";

const FILE = { type: "path", inline: true } as const;
const FONTS = { type: "either", of: [FILE, { type: "list", of: FILE }] } as const;
const UNIT = { type: "choice", choices: ["mm", "cm", "m", "in", "ft"] } as const;
const group = "Overlays";

/** @internal */
export const OVERLAY_OPTIONS = {
  title: {
    group,
    type: "text",
    value: "text",
    help: "write this along the bottom, under the model; {name} and {variant} are filled in",
  },
  watermark: { group, ...FILE, value: "picture", help: "put a logo in the bottom right corner" },
  overlays: {
    group,
    type: "either",
    of: [{ ...FILE, extensions: [".json"] }, {
      type: "list",
      of: { type: "object", fields: { file: FILE, font: FONTS }, optional: ["file", "font"], open: true },
    }],
    value: "scene.json",
    help: "text, logos and shapes over the picture: those of a scene file, or in a job a list",
  },
  font: { group, ...FONTS, value: "file", help: "of text that names none: TTF, OTF or WOFF2 (default Inter)" },
  fields: {
    label: "Table of fields",
    group,
    ...FILE,
    value: "table.csv",
    help: "a row for each input, whose columns fill {price} and the like",
  },
  callout: {
    group: "Technical",
    type: "either",
    of: [{ type: "list", of: { type: "text" }, most: 256 }, { type: "text" }],
    inScene: "fixed",
    value: "node[=text]",
    help: "label a node with a line to it; may be repeated",
  },
  dimensions: {
    group: "Technical",
    type: "either",
    of: [{ type: "boolean" }, UNIT],
    inScene: "fixed",
    value: "unit",
    help: "draw the model's width, height and depth, in mm, cm, m, in or ft (default: whichever suits)",
  },
  modelUnit: {
    group: "Technical",
    ...UNIT,
    inScene: "fixed",
    needs: { dimensions: true },
    value: "unit",
    help: "what the file's lengths are in, where it does not say",
  },
} as const satisfies Options;

export type OverlayJob = JobValues<typeof OVERLAY_OPTIONS>;

/** What was prepared for each shot that has overlays. They are added in a later phase, by other features. */
const pending = new WeakMap<Shot, Prepared | undefined>();

/** Data passes are left bare in silence, since they are often written beside the pictures that have the overlays. */
function checkOutput({ warn }: Shot, job: OverlayJob): void {
  const given = (["title", "watermark", "overlays", "callout", "dimensions"] as const).find((name) => job[name]);
  if (given && /\.exr$/i.test(`${job.output}`) && job.pass.includes("color")) {
    warn(`\`${given}\` does not show in an EXR, which holds light`);
  }
}

const measures: JobFeature<typeof OVERLAY_OPTIONS, Prepared | undefined> = {
  options: OVERLAY_OPTIONS,
  async prepare(job, context) {
    const isAsked = [job.title, job.watermark, job.overlays, job.font, job.fields].some(Boolean);
    return isAsked ? await (await import("./prepare.ts")).prepare(job, context) : undefined;
  },
  async dress(shot, job, prepared) {
    const inScenes = [shot.model, shot.stage].some((each) => extrasOf(each).overlays?.length);
    if (prepared || inScenes || job.callout) pending.set(shot, prepared);
    for (const { clips: [clip] } of prepared?.scenes ?? []) shot.duration ??= clip?.duration;
    checkOutput(shot, job);
    if (job.dimensions) await (await import("./dimensions.ts")).addDimensions(shot, job, prepared);
  },
};

/** A callout's spots lie on the model as it is once it has been taken apart. */
const titles: JobFeature<typeof OVERLAY_OPTIONS> = {
  phase: "ground",
  async dress(shot, job) {
    if (pending.has(shot)) await (await import("./dress.ts")).addOverlays(shot, job, pending.get(shot));
    if (job.dimensions) (await import("./dimensions.ts")).leaveRoom(shot);
    if (shot.times) await (await import("./dress.ts")).addClock(shot);
  },
};

const timing: JobFeature<typeof OVERLAY_OPTIONS> = {
  phase: "finish",
  async dress(shot, job) {
    if (pending.has(shot)) (await import("./dress.ts")).warnOfLateOverlays(shot, job, pending.get(shot));
  },
};

const overlays: () => Plugin = definePlugin(import.meta, () => ({
  name: "overlays",
  triggers: { settings: ["overlays"] },
  setup: (host) => host.setting("overlays", layersOf),
  job(jobs) {
    jobs.add(measures);
    jobs.add(titles);
    jobs.add(timing);
  },
  render: async (graph) => graph.finish((await import("./draw/finisher.ts")).finisherFor(graph.gpu)),
}));

export default overlays;
