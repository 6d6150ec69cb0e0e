/** What makes a film of a scene: its cuts and its sound, and a draft and a contact sheet to work with. */
import {
  definePlugin,
  type JobFeature,
  type JobValues,
  type Model,
  type Options,
  type Plugin,
  quote,
} from "../../../../plugin.ts";
import { cutsIn, takesOf } from "./takes.ts";
import { extrasOf, loadAsScene, vouchedFor } from "./extras.ts";
import { warnIfLate } from "./late.ts";

const FILE = { type: "path", inline: true } as const;
const TRACK = { type: "object", fields: { file: FILE }, open: true } as const;

/** @internal */
export const FILM_OPTIONS = {
  audio: {
    group: "Film",
    type: "either",
    of: [FILE, TRACK, { type: "list", of: { type: "either", of: [FILE, TRACK] } }],
    value: "file",
    help: "the sound of an MP4, WebM or MOV, trimmed to the film",
  },
  mute: { group: "Film", type: "boolean", help: "leave out all sound" },
  draft: { group: "Film", type: "boolean", help: "a small, quick version: 480 pixels, rasterised, with no blur" },
} as const satisfies Options;

type Feature<Prepared = undefined> = JobFeature<typeof FILM_OPTIONS, Prepared>;

const isSheet = ({ output }: JobValues): boolean => /\.sheet\.(png|jpe?g|webp)$/i.test(`${output}`);

const cuts: Feature = {
  takes: (_, scenes) => takesOf(scenes),
  async dress(shot, job) {
    if (cutsIn([shot.model, shot.stage]) || extrasOf(shot.stage).variant !== undefined) {
      (await import("./cuts.ts")).enterCut(shot, job);
    }
  },
};

function vouchedTrack(track: unknown): unknown {
  const { file } = Object(track);
  return file === undefined ? vouchedFor(track) : { ...track as object, file: vouchedFor(file) };
}

const sound: Feature<Model | undefined> = {
  phase: "finish",
  prepare({ audio, mute }, context) {
    if (audio === undefined || mute) return undefined;
    return loadAsScene({ audio: Array.isArray(audio) ? audio.map(vouchedTrack) : vouchedTrack(audio) }, context);
  },
  dress(shot, job, own) {
    // A still of a film has no use for its music.
    const scenes = shot.run === "video" ? [shot.model, shot.stage, own] : [own];
    if (job.mute || isSheet(job)) return;
    const tracks = scenes.map((scene) => extrasOf(scene).audio).findLast(Boolean);
    shot.sound = tracks?.map(({ contents: bytes, ...track }) => ({ ...track, bytes }));
    for (const { name, start } of tracks ?? []) warnIfLate(shot, `the track ${quote(name)}`, start, job.fps);
  },
};

const sheet: Feature<Model | undefined> = {
  phase: "ground",
  async dress(shot, job) {
    if (isSheet(job)) shot.times = (await import("./sheet.ts")).keyMoments(shot, job);
  },
};

const draft: Feature = {
  phase: "finish",
  update(shot, { draft }) {
    if (!draft) return;
    shot.scene.technique = shot.shutter = undefined;
  },
  rig: {
    layout: (job, earlier) => job.draft || isSheet(job) ? earlier : undefined,
    place: async (context) => (await import("./small.ts")).smallPath(context),
  },
};

const film: () => Plugin = definePlugin(import.meta, () => ({
  name: "film",
  job(jobs) {
    jobs.add({ ...cuts, options: FILM_OPTIONS });
    jobs.add(sound);
    jobs.add(sheet);
    jobs.add(draft);
  },
}));

export default film;
