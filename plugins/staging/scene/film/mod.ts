/** What makes a film of a scene: its cuts and its sound, and a draft and a contact sheet to work with. */
import {
  definePlugin,
  type JobFeature,
  type JobValues,
  type Model,
  type Options,
  type Plugin,
} from "../../../../plugin.ts";
import { cutsIn, takesOf } from "./takes.ts";
import { extrasOf, loadAsScene, vouchedFor } from "./extras.ts";

const FILE = { type: "path", inline: true } as const;

/** @internal */
export const FILM_OPTIONS = {
  audio: {
    group: "Film",
    type: "either",
    of: [FILE, { type: "list", of: { type: "object", fields: { file: FILE }, open: true } }],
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

const sound: Feature<Model | undefined> = {
  prepare({ audio, mute }, context) {
    if (audio === undefined || mute) return undefined;
    const tracks = Array.isArray(audio) && audio.map((track) => ({ ...track, file: vouchedFor(track.file) }));
    return loadAsScene({ audio: tracks || vouchedFor(audio) }, context);
  },
  dress(shot, job, own) {
    // A still of a film has no use for its music.
    const scenes = shot.run === "video" ? [shot.model, shot.stage, own] : [own];
    if (job.mute || isSheet(job)) return;
    const tracks = scenes.map((scene) => extrasOf(scene).audio).findLast(Boolean);
    shot.sound = tracks?.map(({ contents: bytes, ...track }) => ({ ...track, bytes }));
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
