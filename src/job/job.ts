import type { VolumeOptions } from "../../plugins/formats/volume/options.ts";
import type { Color } from "../base/color.ts";
import type { Size, Vec3 } from "../base/math.ts";
import type { Plugin } from "../channel/protocol.ts";
import type { Limits } from "../data/limits.ts";
import type { NormalSpace } from "../data/view.ts";
import type { DeviceChoice } from "../gpu/devices.ts";
import type { PassName } from "../renderer/frame.ts";
import type { OpenCvCamera } from "../scene/opencv.ts";

/** What to render and how. Each field is also a flag of `backlot render`. */
export interface Job {
  /** Models, volumes, shaders, or folders of them. */
  input: string | readonly string[];
  /** Its extension picks the format. `{name}`, `{ext}`, `{frame}` and `{pass}` are filled in. */
  output: string;
  /** 1024 by 1024 by default. */
  size?: Size;
  /** For lossy formats, from 1 to 100. */
  quality?: number;
  /** False draws one sample per pixel. */
  antialias?: boolean;

  /** Where the camera is. By default it just holds the model. */
  eye?: Vec3;
  /** What the camera looks at; the model's middle by default. */
  target?: Vec3;
  /** The vertical field of view in degrees; 30 by default. */
  fov?: number;
  /** The automatic camera's angle from +Z towards +X, in degrees. */
  azimuth?: number;
  /** The automatic camera's angle above the horizon, in degrees. */
  elevation?: number;
  /** The part of the picture that the automatic camera leaves clear on each side; 0.05 by default. */
  margin?: number;
  /** Uses parallel rays. */
  orthographic?: boolean;
  /** One of the file's own cameras, by index or name. */
  camera?: number | string;

  /** An equirectangular picture to light the scene with, or `"none"`. The built-in studio by default. */
  env?: string;
  /** Turns the environment about +Y, in degrees. */
  envRotation?: number;
  /** Scales the environment's light. */
  envIntensity?: number;
  /** Blurs the environment as a background, from 0 to 1. */
  envBlur?: number;
  /** A colour, `"env"` or `"transparent"` (the default, which is white in formats without alpha). */
  background?: Color;
  /** `"neutral"` (the default), `"aces"`, `"agx"` or `"none"`. */
  tonemap?: string;
  /** Multiplies all light; 1 by default. */
  exposure?: number;
  /** Adds a soft shadow on the ground. */
  shadow?: boolean;
  /** Makes bright things glow: true, or an intensity. */
  bloom?: boolean | number;

  /** Which of the file's scenes to show, by index or name. */
  scene?: number | string;
  /** Which of the file's axes points up; `"y"` by default. */
  up?: "y" | "z";
  /** Which animation to pose the model by, by index or name. */
  animation?: number | string;
  /** The time of the picture, in seconds. */
  time?: number;
  /** Which material variant to show, by index or name. */
  variant?: number | string;
  /** A preset to apply to every mesh. */
  material?: string;
  /** Pictures for a shader's `iChannel0` and on. */
  channel?: readonly string[];

  /** Turns the camera once about the vertical through the target. */
  turntable?: boolean;
  /** How many frames: by default 120 for a turntable, an animation's length, or five seconds of a shader. */
  frames?: number;
  /** Frames per second; 30 by default. */
  fps?: number;
  /** The first and last frame to draw, counted from 0, if not all. */
  range?: readonly [number, number];

  /** `["color"]` by default. */
  pass?: readonly PassName[];
  /** Spreads this many cameras around the model. */
  views?: number;
  /** Decides where `views` are; 0 by default. */
  seed?: number;
  /** A frame for each of these cameras, or for each in a JSON file. */
  cameras?: string | readonly OpenCvCamera[];
  /** The axes of the normal pass; `"world"` by default. */
  normalSpace?: NormalSpace;
  /** What depth is multiplied by in a 16-bit PNG; 1000 by default. */
  depthScale?: number;
  /** Whether to write the JSON file of cameras, ids and boxes. By default, with data passes, `views` or `cameras`. */
  metadata?: boolean;

  /** How volumes are drawn. */
  volumeMode?: VolumeOptions["mode"];
  /** A volume's transfer function: a preset, its points, or a JSON file of them. */
  transfer?: VolumeOptions["transfer"] | (string & Record<never, never>);
  /** The low and high values that the transfer function is stretched between. */
  window?: VolumeOptions["window"];
  /** Cuts a volume by a plane, or by planes at positions from 0 to 1. */
  slice?: VolumeOptions["slice"];

  /** How many renderers work at once, each in its own process and on the GPUs in turn; 1 by default. */
  jobs?: number;
  /** How many seconds an input may go without loading or finishing a frame; 300 by default in a batch. */
  timeout?: number;
  /** How many MiB a renderer's process may take; by default, in a batch, its share of 80% of the machine's. */
  memory?: number;
  /** Does only the inputs whose outputs are missing or outdated. */
  resume?: boolean;
  /** Does only part I of N, counted from 0. */
  shard?: readonly [number, number];
  /** Where to write an HTML contact sheet. */
  report?: string;

  /** Plugins to add: paths or URLs of modules, or what calling a plugin gives. */
  plugin?: readonly (string | Plugin)[];
  /** `"auto"` by default. */
  device?: DeviceChoice;
  /** The folder that models may read from; each one's own by default. */
  root?: string;
  /** `"skip"` goes on without a texture whose file is missing. */
  missingTextures?: "error" | "skip";
  /** Changes to the limits on input. */
  limit?: Partial<Limits>;
}
