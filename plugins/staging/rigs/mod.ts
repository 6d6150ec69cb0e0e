/** The built-in rigs: named angles, turntables, camera moves, views from all around, and cameras that the job gives. */
import {
  definePlugin,
  type GivenCamera,
  type JobFeature,
  type JobValues,
  type Options,
  type Plugin,
  refuse,
} from "../../../plugin.ts";

/** @internal */
export const ANGLES = ["front", "back", "left", "right", "top", "bottom", "hero"] as const;
const ANGLE = { type: "choice", choices: ANGLES } as const;
const NUMBERS = { type: "list", of: { type: "number" } } as const;
const MATRIX = { type: "list", of: NUMBERS } as const;
const CAMERA_FILES = {
  type: "path",
  holds: ["cameras.bin", "images.bin", "cameras.txt", "images.txt", "transforms.json"],
} as const;
const TURNTABLE_FRAMES = 120;
/** @internal */
export const MOVES = ["orbit", "push-in", "pull-back", "crane", "reveal", "fly", "hold"] as const;
const MOVE_SECONDS = 5;
const OF_MOVE = { group: "Motion", inScene: "fixed", needs: { move: true } } as const;
const OTHER_CAMERAS = ["eye", "camera", "cameras", "views", "turntable", "angle"] as const;

/** @internal */
export const RIG_OPTIONS = {
  angle: {
    group: "Camera",
    type: "either",
    of: [{ type: "list", of: ANGLE, least: 1, commas: true }, ANGLE],
    value: "name,...",
    excludes: ["eye", "camera", "cameras", "views", "turntable"],
    fills: "angle",
    every: ANGLES,
    help: "front, back, left, right, top, bottom or hero; those that fill {angle} have one scale",
  },
  turntable: { group: "Motion", type: "boolean", help: "turn the camera once about the model" },
  move: {
    label: "Camera move",
    group: "Motion",
    type: "choice",
    choices: MOVES,
    inScene: "fixed",
    value: "name",
    excludes: OTHER_CAMERAS,
    help: "move the camera: orbit, push-in, pull-back, crane, reveal, fly (to the `target`) or hold",
  },
  moveAmount: {
    ...OF_MOVE,
    type: "number",
    min: -16,
    max: 16,
    value: "factor",
    help: "how far it goes; below 0 it turns the other way (default 1, which is a quarter of an orbit)",
  },
  moveSpan: {
    ...OF_MOVE,
    type: "tuple",
    of: { type: "number" },
    length: 2,
    value: "start,end",
    help: "the seconds between which it moves (default: the whole film, or its cut)",
  },
  frameArea: {
    group: "Camera",
    type: "list",
    of: { type: "number", min: 0, max: 1 },
    least: 4,
    most: 4,
    commas: true,
    inScene: "fixed",
    value: "left,top,right,bottom",
    excludes: [...OTHER_CAMERAS, "margin"],
    help: "keep the model within these fractions of the frame, as to leave room for a title",
  },
  views: {
    label: "Number of views",
    group: "Data",
    type: "integer",
    min: 1,
    value: "count",
    excludes: ["eye", "azimuth", "turntable"],
    fills: "view",
    help: "spread cameras around the model; with `frames`, each sees every frame, filling {view}",
  },
  cameras: {
    group: "Data",
    type: "either",
    value: "file|folder",
    of: [CAMERA_FILES, {
      type: "list",
      least: 1,
      of: { type: "object", fields: { K: MATRIX, R: MATRIX, t: NUMBERS }, open: true },
    }],
    excludes: [
      "camera",
      "eye",
      "target",
      "fov",
      "azimuth",
      "elevation",
      "margin",
      "orthographic",
      "turntable",
      "views",
      "lens",
      "distortion",
    ],
    help: "OpenCV's { K, R, t }, a transforms.json or COLMAP; with `frames`, each sees every frame, filling {view}",
  },
} as const satisfies Options;

export type RigJob = JobValues<typeof RIG_OPTIONS>;
type Feature<Prepared = undefined> = JobFeature<typeof RIG_OPTIONS, Prepared>;

const ON_FIXED_ANGLES = 'on any `angle` but "hero"';
const ON_GIVEN_CAMERAS = "on a camera that is given";

const angle: Feature = {
  check({ angle, target }) {
    if (angle && Array.isArray(target)) refuse("`angle` cannot be used with a `target` that is a point");
  },
  overrules: ({ angle = "hero" }) =>
    angle === "hero" ? undefined : { azimuth: ON_FIXED_ANGLES, elevation: ON_FIXED_ANGLES },
  rig: {
    layout: ({ angle }, earlier) => angle && earlier,
    place: async (context, job) => (await import("./angles.ts")).anglePath(context, job),
  },
};

const turntable: Feature = {
  rig: {
    layout: ({ turntable }, { moments = TURNTABLE_FRAMES, ...earlier }) =>
      turntable ? { ...earlier, moments, clock: "optional", cameras: "moving" } : undefined,
    place: async (context, job) => (await import("./turntable.ts")).turntablePath(context, job),
  },
};

/** A scene may ask for it, so it has no say in how files are named. */
const move: Feature = {
  check({ frameArea: [left, top, right, bottom] = [0, 0, 1, 1], moveSpan: [start, end] = [0, 1] }) {
    if (left >= right || top >= bottom) refuse("`frameArea` takes its left, top, right and bottom, in that order");
    if (start >= end) refuse("`moveSpan`: it must end after it starts");
  },
  // A still of a move is then framed as the film is.
  takes: ({ move }) => move && [{ start: 0 }],
  dress(shot, { move }) {
    if (move) shot.duration ??= MOVE_SECONDS;
  },
  rig: {
    layout: ({ move, frameArea }, earlier) => (move ?? frameArea) && earlier,
    place: async (context, job) => (await import("./moves.ts")).movePath(context, job),
  },
};

const views: Feature = {
  rig: {
    layout({ views }, earlier) {
      if (views === undefined) return undefined;
      const clock = earlier.moments === undefined ? "stopped" : earlier.clock;
      const { moments = 1 } = earlier;
      return { ...earlier, views: { ...earlier.views, view: views }, moments, clock, cameras: "several" };
    },
    place: async (context, job) => (await import("./views.ts")).viewsPath(context, job),
  },
};

const someHaveFrames = (shots: unknown): boolean => Array.isArray(shots) && shots.some((shot) => shot?.frames);

const given: Feature<GivenCamera[] | undefined> = {
  options: RIG_OPTIONS,
  phase: "model",
  // Frames are numbered by how many cameras there are.
  readAhead({ cameras, frames, shots, remote }, { readCameras }) {
    // A service is sent the cameras, and not the dataset that they are in.
    if (typeof cameras !== "string" || (frames === undefined && !someHaveFrames(shots) && !remote)) return undefined;
    return readCameras(cameras).then(async (all) => ({ cameras: all.map((await import("./given.ts")).recordOf) }));
  },
  overrules: ({ cameras }) => cameras ? { frameBox: ON_GIVEN_CAMERAS, sameScale: ON_GIVEN_CAMERAS } : undefined,
  prepare: ({ cameras }, { readCameras }) => cameras === undefined ? undefined : readCameras(cameras),
  dress(shot, job, cameras) {
    if (cameras && job.size === undefined) shot.size = cameras.find(({ size }) => size)?.size ?? shot.size;
  },
  rig: {
    layout({ cameras, frames }, earlier) {
      if (cameras === undefined) return undefined;
      const several = { ...earlier, cameras: "several", coordinates: true } as const;
      if (frames !== undefined) return { ...several, views: { view: cameras.length } };
      return { ...several, moments: typeof cameras === "string" ? undefined : cameras.length, clock: "stopped" };
    },
    place: async (_, job, cameras) => (await import("./given.ts")).givenPath(cameras!, job),
  },
};

const rigs: () => Plugin = definePlugin(import.meta, () => ({
  name: "rigs",
  job(jobs) {
    jobs.add(given);
    for (const feature of [angle, turntable, move, views]) jobs.add(feature);
  },
}));

export default rigs;
