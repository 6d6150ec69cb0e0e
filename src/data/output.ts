import type { Size } from "../base/math.ts";
import type { Limits } from "./limits.ts";
import type { Neighbour } from "./view.ts";

/** The channels of each pixel, in order. */
export type Channels = "rgba" | "rgb" | "bgra" | "bgr" | "rg" | "r";

export const CHANNEL_SETS: readonly Channels[] = ["rgba", "rgb", "bgra", "bgr", "rg", "r"];

/** The type of each channel. Unsigned types hold colour scaled to their whole range. */
export type SampleType = "uint8" | "uint16" | "uint32" | "float32";

/** How pixels lie in memory. Rows run top to bottom, with no padding. */
export interface PixelFormat {
  /** The channels of each pixel. */
  channels: Channels;
  /** The type of each channel. */
  type: SampleType;
}

/** A rectangle of pixels, measured from the top left corner. */
export interface Region {
  /** Its left edge. */
  x: number;
  /** Its top edge. */
  y: number;
  /** Its width. */
  width: number;
  /** Its height. */
  height: number;
}

/** An array of any of the sample types. */
export type Samples = Uint8Array | Uint16Array | Uint32Array | Float32Array;

export const SAMPLE_ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array };

/** What an output's values are, which is all that a file format needs to know of it. */
export type OutputKind = "color" | "scalar" | "offset" | "vector" | "label";

/** A picture that a frame can give, which users ask for in `passes` and by `--pass`. */
export interface OutputDefinition {
  /** Linear RGBA; one float; x and y in pixels; three floats; or one whole number. Each is 0 for the background. */
  kind: OutputKind;
  /**
   * A GLSL expression of `SurfacePoint p`, for the nearest surface at each pixel's centre: a `vec3`, a `float`, a `vec2`,
   * a `vec3` or a `uint`, by kind. Without it, a pass must write a picture under the output's name.
   */
  surface?: string;
  /** The least and the greatest value, for formats that hold integers. A scalar without it is a distance. */
  range?: readonly [number, number];
  /** The frame whose pose `surface` needs, for `flowOf(p, NEXT)` or `flowOf(p, PREVIOUS)`. */
  motion?: Neighbour;
  /** Has that frame's surfaces drawn too, for `isHidden(p, NEXT)` or `isHidden(p, PREVIOUS)`. */
  visibility?: boolean;
}

/** The outputs that need no plugin: `color` is for display, and `light` is the same before tone mapping. */
export const CORE_OUTPUTS: Readonly<Record<string, OutputDefinition>> = {
  color: { kind: "color" },
  light: { kind: "color" },
};

/** One copy out of a published frame. It goes to an open file, or else back to the caller. */
export interface ReadRequest extends PixelFormat {
  /** An index into the frame's pictures. */
  attachment: number;
  region: Region;
  file?: number;
}

/** The copy of a published buffer, which goes back to the caller. */
export interface BufferRead {
  bytes: number;
}

export const VIDEO_ENCODERS = ["software", "auto", "nvenc", "qsv", "vaapi"] as const;

/** What encodes a video: the CPU, the first hardware that works, NVIDIA's, Intel's Quick Sync, or any with VA-API. */
export type VideoEncoder = "software" | "auto" | "nvenc" | "qsv" | "vaapi";

/** One recording's part in a film's sound. All times are in seconds. */
export interface SoundTrack {
  /** Names it in messages. */
  name: string;
  /** Its file's contents. */
  bytes: Uint8Array;
  /** When it begins in the film; 0 by default. */
  start?: number;
  /** How much of its own beginning is left out. */
  from?: number;
  /** When it stops in the film, unless it or the film ends sooner. */
  end?: number;
  /** Whether it repeats. */
  loop?: boolean;
  /** What its amplitude is multiplied by; 1 by default. */
  volume?: number;
  /** How long it takes to rise from silence. */
  fadeIn?: number;
  /** How long it takes to die away, before it stops. */
  fadeOut?: number;
}

/** What a video sounds like. */
export interface Sound {
  /** They are mixed. */
  tracks: readonly SoundTrack[];
  /** The length of the whole film, in seconds. */
  length: number;
  /** The part of that which the file is to hold, as its first second and its last; all of it by default. */
  span?: readonly [number, number];
}

/** What a sink is told about the file that it is to write. */
export interface OutputSettings extends Pick<OutputDefinition, "kind" | "range"> {
  /** The size of every picture. */
  size: Size;
  /** The name of the output that the pictures come from, such as `"color"` or `"depth"`. */
  pass: string;
  /** How many pictures the file will get. */
  frames: number;
  /** Frames per second. */
  fps: number;
  /** For lossy formats, from 1 to 100, if the user chose one. */
  quality?: number;
  /** For a video, if the user chose one. */
  encoder?: VideoEncoder;
  /** What distances are multiplied by in formats that hold integers. */
  depthScale: number;
  /** Whether a distance that such a format cannot hold is written as 0. Otherwise it is an error. */
  depthClip?: boolean;
  /** For a format that has `sound`. */
  sound?: Sound;
  /** The limits in force, for a format that puts pictures together. */
  limits: Readonly<Limits>;
}

/** What the caller needs to know of a file format before it draws for it. */
export interface OutputFormatInfo {
  /**
   * The layout in which it wants each kind of picture that it can hold: `color` (sRGB), `light` (linear colour),
   * `scalar`, `vector` and `label`. The name of one output may stand as a key too.
   */
  accepts: Record<string, PixelFormat>;
  /** Whether it keeps transparency. Where it does not, a transparent background becomes white. */
  alpha: boolean;
  /** Whether one file holds many frames. With `"optional"` it does where several frames have the same name. */
  video?: boolean | "optional";
  /** Whether it can hold sound too. */
  sound?: boolean;
  /** The most pixels that it holds along either side. A larger picture is refused before it is drawn. */
  longestSide?: number;
  /** The least and the most frames a second that a video of it can have. */
  fps?: readonly [number, number];
}
