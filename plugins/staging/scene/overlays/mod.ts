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
    help: "write this along the bottom; {name} and {variant} are filled in",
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
  fields: { group, ...FILE, value: "table.csv", help: "a row for each input, whose columns fill {price} and the like" },
  callout: {
    group: "Technical",
    type: "list",
    of: { type: "text" },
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
    needs: { dimensions: true },
    value: "unit",
    help: "what the file's lengths are in, where it does not say",
  },
} as const satisfies Options;

export type OverlayJob = JobValues<typeof OVERLAY_OPTIONS>;

const hasOverlays = ({ model, stage }: Shot): boolean => [model, stage].some((each) => extrasOf(each).overlays?.length);

const titles: JobFeature<typeof OVERLAY_OPTIONS, Prepared | undefined> = {
  options: OVERLAY_OPTIONS,
  async prepare(job, context) {
    const isAsked = [job.title, job.watermark, job.overlays, job.font, job.fields, job.callout].some(Boolean);
    return isAsked ? await (await import("./prepare.ts")).prepare(job, context) : undefined;
  },
  async dress(shot, job, prepared) {
    if (prepared || hasOverlays(shot)) await (await import("./dress.ts")).addOverlays(shot, job, prepared);
    if (job.dimensions) await (await import("./dimensions.ts")).addDimensions(shot, job, prepared);
  },
};

const overlays: () => Plugin = definePlugin(import.meta, () => ({
  name: "overlays",
  triggers: { settings: ["overlays"] },
  setup: (host) => host.setting("overlays", layersOf),
  job(jobs) {
    jobs.add(titles);
    jobs.add<typeof OVERLAY_OPTIONS>({
      phase: "ground",
      async dress(shot, { dimensions }) {
        if (dimensions) (await import("./dimensions.ts")).leaveRoom(shot);
        if (shot.times) await (await import("./dress.ts")).addClock(shot);
      },
    });
  },
  render: async (graph) => graph.finish((await import("./draw/finisher.ts")).finisherFor(graph.gpu)),
}));

export default overlays;
