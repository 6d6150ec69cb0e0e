// The options that every job has. Plugins add theirs by their `job` hook.
import { VIDEO_ENCODERS } from "../data/output.ts";
import type { Options } from "../plugin/options.ts";
import { RUN_OPTIONS } from "./run_options.ts";

const NUMBER = { type: "number" } as const;
const INDEX = { type: "integer", min: 0 } as const;
const PATH = { type: "path" } as const;
const TEMPLATE = { type: "path", template: true } as const;
const SIZE = { type: "tuple", of: { type: "integer", min: 1 }, length: 2, separator: "x", square: true } as const;
const PHOTOGRAPHS = [".jpg", ".jpeg", ".png", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".gif"];
const NUMBERS = { type: "list", of: NUMBER } as const;
/** A name that is all digits is tried as a name first, so a flag's value stays text. */
const INDEX_OR_NAME = [{ type: "text" }, INDEX] as const;

/** @internal */
const SHOT_OPTIONS = {
  input: {
    group: "Input",
    type: "either",
    of: [{ type: "list", of: PATH, least: 1 }, PATH],
    changes: "nothing",
    help: "models, volumes, shaders, folders of them, or - for standard input",
  },
  job: {
    group: "Input",
    type: "path",
    value: "file.json",
    scope: "run",
    changes: "nothing",
    help: "a job file, which supplies whatever is not given beside it",
  },

  output: {
    group: "Output",
    type: "either",
    of: [{ type: "list", of: TEMPLATE, least: 1 }, TEMPLATE],
    value: "path",
    short: "o",
    changes: "nothing",
    help:
      "its extension picks the format, and {name} and the like are filled in; may be repeated; - is standard output",
  },
  format: {
    group: "Output",
    type: "text",
    value: "extension",
    changes: "nothing",
    help: "of what is written to standard output or comes back as bytes (default png)",
  },
  size: {
    group: "Output",
    type: "either",
    of: [{ type: "list", of: SIZE, least: 1, commas: true }, SIZE],
    inScene: "fixed",
    value: "WxH,...",
    help: "in pixels; one number gives a square; several fill {size} (default 1024x1024)",
  },
  quality: { group: "Output", type: "integer", min: 1, max: 100, value: "1-100", help: "of lossy formats" },
  encoder: {
    group: "Output",
    type: "choice",
    choices: VIDEO_ENCODERS,
    help: "what encodes an MP4; auto takes the first hardware that works (default software)",
  },
  antialias: {
    group: "Output",
    type: "boolean",
    default: true,
    negation: "draw one sample per pixel",
    help: "draw four samples per pixel at edges",
  },
  overwrite: { group: "Output", type: "boolean", changes: "nothing", help: "replace files that Backlot did not write" },

  frameBox: {
    group: "Camera",
    type: "tuple",
    of: { type: "number", min: 0 },
    length: 3,
    value: "X,Y,Z",
    help: "frame a box of this size that stands where the model does",
  },
  sameScale: {
    group: "Camera",
    type: "boolean",
    excludes: ["frameBox"],
    help: "frame every input as if it were as large as the largest",
  },
  eye: {
    group: "Camera",
    type: "tuple",
    of: NUMBER,
    length: 3,
    value: "X,Y,Z",
    excludes: ["azimuth", "elevation", "margin"],
    help: "where the camera is (default: where it just holds the model)",
  },
  target: {
    group: "Camera",
    type: "either",
    of: [{ type: "tuple", of: NUMBER, length: 3 }, { type: "text" }],
    value: "X,Y,Z|node",
    inScene: "fixed",
    help: "what it looks at, or a node to frame (default: the model's middle)",
  },
  fov: {
    group: "Camera",
    type: "number",
    above: 0,
    max: 360,
    default: 30,
    value: "degrees",
    inScene: "fixed",
    help: "vertical field of view; below 180, but for a fisheye",
  },
  azimuth: {
    group: "Camera",
    type: "number",
    value: "degrees",
    inScene: "fixed",
    help: "of the automatic camera, from +Z towards +X (usually 35)",
  },
  elevation: {
    group: "Camera",
    type: "number",
    min: -90,
    max: 90,
    value: "degrees",
    inScene: "fixed",
    help: "of the automatic camera (usually 20)",
  },
  margin: {
    group: "Camera",
    type: "number",
    min: 0,
    below: 0.5,
    value: "fraction",
    inScene: "fixed",
    help: "left clear on each side (usually 0.05)",
  },
  orthographic: { group: "Camera", type: "boolean", inScene: "fixed", help: "use parallel rays" },
  lens: {
    group: "Camera",
    type: "choice",
    choices: ["pinhole", "fisheye", "equirectangular"],
    excludes: ["orthographic"],
    help: "what the camera sees through (default pinhole)",
  },
  distortion: {
    group: "Camera",
    type: "list",
    of: NUMBER,
    most: 8,
    commas: true,
    value: "k1,k2,...",
    excludes: ["orthographic"],
    help: "OpenCV's k1, k2, p1, p2, k3, k4, k5 and k6, or a fisheye's k1 to k4",
  },
  camera: {
    group: "Camera",
    type: "either",
    of: INDEX_OR_NAME,
    value: "index|name",
    excludes: ["eye", "target", "fov", "azimuth", "elevation", "margin", "orthographic", "turntable", "views"],
    inScene: "fixed",
    help: "use one of the file's cameras",
  },

  background: {
    group: "Look",
    type: "either",
    of: [{ type: "path", extensions: PHOTOGRAPHS, inline: true }, { type: "text" }, NUMBERS],
    inScene: "keyed",
    value: "color|file|env",
    help: "what lies behind; also a CSS gradient (default: transparent, or white in formats without alpha)",
  },
  tonemap: {
    group: "Look",
    type: "text",
    default: "neutral",
    inScene: "fixed",
    value: "name",
    help: "neutral, aces, agx or none",
  },
  exposure: {
    group: "Look",
    type: "number",
    min: 0,
    default: 1,
    inScene: "keyed",
    value: "factor",
    help: "multiply all light",
  },
  engine: {
    group: "Look",
    type: "text",
    value: "name",
    inScene: "fixed",
    help: "what draws the scene: raster (the default), or path for a photograph",
  },

  scene: {
    group: "Model",
    type: "either",
    of: INDEX_OR_NAME,
    value: "index|name",
    help: "which of the file's scenes to show",
  },
  up: {
    group: "Model",
    type: "choice",
    choices: ["y", "-y", "z"],
    help: "which of the file's axes points up (default: by its format)",
  },
  animation: {
    group: "Model",
    type: "either",
    of: INDEX_OR_NAME,
    value: "index|name",
    help: "which animation to pose the model by",
  },
  time: { group: "Model", type: "number", value: "seconds", help: "in the animation or the shader" },
  variant: {
    group: "Model",
    type: "either",
    of: INDEX_OR_NAME,
    value: "index|name",
    help: "which material variant to show; every one with *, or with {variant} in the output",
  },
  material: {
    group: "Model",
    type: "path",
    inline: true,
    value: "preset.json",
    help: "apply a material to every mesh",
  },
  doubleSided: { group: "Model", type: "boolean", help: "draw both sides of every face" },
  lights: {
    group: "Model",
    type: "number",
    min: 0,
    value: "factor",
    help: "scale the file's own lights; 0 ignores them",
  },

  frames: {
    group: "Motion",
    type: "integer",
    min: 1,
    value: "count",
    help: "how many (default: 120 for a turntable, an animation's length, or 5 s of a shader)",
  },
  fps: { group: "Motion", type: "number", above: 0, default: 30, value: "rate", help: "frames per second" },
  frameDigits: {
    group: "Motion",
    type: "integer",
    min: 1,
    max: 12,
    value: "count",
    changes: "files",
    help: "the least that {frame} has (default 4)",
  },
  folderFrames: {
    group: "Motion",
    type: "integer",
    min: 1,
    value: "count",
    changes: "files",
    help: "begin a new {folder}, in a `passName`, after this many frames, and count {frame} anew in it",
  },
  range: {
    group: "Motion",
    type: "tuple",
    of: INDEX,
    length: 2,
    separator: "-",
    value: "first-last",
    changes: "files",
    help: "draw only these frames, counted from 0",
  },

  pass: {
    group: "Data",
    type: "list",
    of: { type: "text" },
    least: 1,
    commas: true,
    default: ["color"],
    value: "name,...",
    changes: "files",
    help: "which pictures to write: color, light, depth, normal, id, albedo, position, flow and more",
  },
  seed: {
    group: "Data",
    type: "integer",
    min: -2147483648,
    max: 2147483647,
    default: 0,
    help: "decides the views and all else that is random, together with each input's name",
  },
  dataset: {
    group: "Data",
    type: "list",
    of: { type: "text" },
    commas: true,
    value: "name,...",
    changes: "files",
    help: "write nerf, colmap, coco, yolo, bop, tracks or a plugin's format; the output may then be a folder",
  },
  passName: {
    group: "Data",
    type: "assignments",
    files: [],
    value: "pass=name",
    changes: "files",
    help: "what {pass} stands for, such as color=rgb; may be repeated",
  },
  passFormat: {
    group: "Data",
    type: "assignments",
    files: [],
    value: "pass=extension",
    changes: "files",
    help: "write a pass in another format than the output's, such as flow=npy; may be repeated",
  },
  normalSpace: {
    group: "Data",
    type: "choice",
    choices: ["world", "camera", "opencv"],
    default: "world",
    needs: { pass: ["normal", "geometric-normal"] },
    help: "the axes of the normal pass",
  },
  depthScale: {
    group: "Data",
    type: "number",
    above: 0,
    value: "factor",
    help: "of distances in a 16-bit PNG (default 1000, or with `views` or `dataset` one that suits the model)",
  },
  depthClip: {
    group: "Data",
    type: "boolean",
    help: "write 0, as a sensor would, for a distance that a 16-bit PNG cannot hold",
  },
} as const satisfies Options;

/** @internal */
export type CoreOptions = typeof SHOT_OPTIONS & typeof RUN_OPTIONS;

export const CORE_OPTIONS: CoreOptions = { ...SHOT_OPTIONS, ...RUN_OPTIONS };
