// What a user asks of a frame, and what comes back.
import { checkArgument } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { checkChoice } from "../base/names.ts";
import type { Limits } from "../data/limits.ts";
import {
  CHANNEL_SETS,
  type Channels,
  type OutputKind,
  type PixelFormat,
  type Region,
  type Sound,
  type VideoEncoder,
} from "../data/output.ts";
import type { NormalSpace } from "../data/view.ts";
import type { IdRange } from "../scene/ids.ts";
import type { Node } from "../scene/node.ts";

/** A picture that a frame can give: one of these, or one that a plugin declares. */
export type PassName = keyof PassArrays<ColorType> | (string & Record<never, never>);

/** The types in which colour can come back. */
export type ColorType = "uint8" | "uint16" | "float32";

/** How to draw a frame. */
export interface DrawOptions<Pass extends PassName = PassName> {
  /** The renderer's size by default. */
  size?: Size | number;
  /** `["color"]` by default. */
  passes?: readonly Pass[];
  /** What shaders get as `uTime`, in seconds; 0 by default. In a run of frames, the time of frame 0. */
  time?: number;
  /** What shaders get as `uFrame`; 0 by default. In a run, the first frame to draw. */
  frame?: number;
  /** Frames per second; 30 by default. */
  fps?: number;
  /** Whether colour has four samples per pixel at edges; true by default. */
  antialias?: boolean;
  /** The longest side that is drawn at once. By default, a picture of over 10 million pixels has tiles of 2048. */
  tile?: number;
  /** Draws a transparent background as white, as a format without alpha has it. */
  opaque?: boolean;
  /** The axes of the normal pass; `"world"` by default. */
  normalSpace?: NormalSpace;
  /** Draws this node of the scene and those below it, and no other. They keep their ids, and every light still shines. */
  only?: Node;
  /** Changes to the renderer's limits, for this call. */
  limits?: Partial<Limits>;
  /** Receives this call's warnings, in place of the renderer's listener. */
  onWarning?(message: string): void;
  /** Is told what part of a frame is done, from 0 to 1, by a technique that takes long. */
  onProgress?(part: number): void;
  /** Stops it. The call then rejects within a second, and leaves no unfinished file. */
  signal?: AbortSignal;
}

/** How to draw a frame, and the form in which to get it back. */
export interface ReadOptions<Pass extends PassName = PassName, Type extends ColorType = ColorType>
  extends DrawOptions<Pass> {
  /** The channels of `color` and `light`; `"rgba"` by default. */
  channels?: Channels;
  /** The type of `color`; `"uint8"` by default. */
  type?: Type;
  /** The part of the picture to read; all of it by default. */
  region?: Region;
}

/** Which frame of a run is meant. */
export interface Moment {
  /** Its number. */
  frame: number;
  /** Its time in seconds. */
  time: number;
  /** Where the scene is posed only for another frame's flow: that frame's number. */
  beside?: number;
}

/** What makes a run of frames. */
export interface RunOptions {
  /** Gives each frame its time in seconds, where they do not follow one another at `fps`. */
  timeOf?(frame: number): number;
  /** How many frames to draw. */
  count?: number;
  /**
   * Called before each frame, in order, to set the scene for it. It may be async, and runs ahead of their results.
   * For a pass of flow it is first called for the frame after or before, which may lie outside the run.
   */
  update?(moment: Moment): unknown;
  /**
   * The part of a frame's time for which the shutter is open, up to 1, for a technique that blurs motion. `update` is then
   * first called for moments around each frame, whose numbers are fractions.
   */
  shutter?: number;
}

/** Its arguments are those of a `Moment`. */
export type SizeOfFrame = (frame: number, beside?: number) => Size;

/** How to draw frames into files. */
export interface SaveOptions<Kept extends PassName = never> extends Omit<DrawOptions, "size">, RunOptions {
  /** The renderer's size by default. A function gives each frame its own. */
  size?: Size | number | SizeOfFrame;
  /** For lossy formats, from 1 to 100. */
  quality?: number;
  /** For an MP4; `"software"` by default. */
  encoder?: VideoEncoder;
  /** What depth is multiplied by in a 16-bit PNG; 1000 by default. */
  depthScale?: number;
  /** Writes 0 for a distance that a 16-bit PNG cannot hold, which is otherwise an error. */
  depthClip?: boolean;
  /** For a video. A format that holds no sound refuses it. */
  sound?: Sound;
  /** Passes to hand to `onFrame` as arrays, whether or not they are also written. */
  keep?: readonly Kept[];
  /** Called as each frame has been written, in order. The run waits for it. */
  onFrame?(frame: Frame<Kept>): void | Promise<void>;
}

/** The array of each pass. Rows run top to bottom, with no padding, and every array is yours to keep. */
export interface PassArrays<Type extends ColorType> {
  /** sRGB with straight alpha. */
  color: { uint8: Uint8Array; uint16: Uint16Array; float32: Float32Array }[Type];
  /** Linear light times the exposure, with straight alpha. */
  light: Float32Array;
  /** The distance along the view axis in scene units, or 0 for the background. */
  depth: Float32Array;
  /** A unit x, y, z, or zeros for the background. */
  normal: Float32Array;
  /** See `ids`; 0 for the background. */
  id: Uint32Array;
  /** The base colour, as linear RGBA. */
  albedo: Float32Array;
  /** x, y and z in the world. */
  position: Float32Array;
  /** x and y in pixels to the next frame. */
  flow: Float32Array;
}

/** What every frame comes back with. */
export interface FrameInfo extends Omit<Moment, "beside"> {
  /** Of its arrays, in pixels. */
  width: number;
  /** Of its arrays, in pixels. */
  height: number;
  /** Which node each value of the `id` pass stands for. Empty without that pass. */
  ids: readonly IdRange[];
}

/** A frame, with an array for each pass that was asked for. */
export type Frame<Pass extends PassName = "color", Type extends ColorType = "uint8"> =
  & FrameInfo
  & { [Name in Pass]: Name extends keyof PassArrays<Type> ? PassArrays<Type>[Name] : Float32Array | Uint32Array };

export const NORMAL_SPACES: readonly NormalSpace[] = ["world", "camera", "opencv"];
export const DEFAULT_FPS = 30;
export const DEFAULT_DEPTH_SCALE = 1000;

export function passesOf({ passes = ["color"] }: Pick<DrawOptions, "passes">): PassName[] {
  checkArgument(Array.isArray(passes) && passes.length > 0, "`passes` takes a list of at least one pass");
  return [...new Set(passes)];
}

/** The form in which a pass comes back as an array. */
export function arrayFormat(
  pass: PassName,
  kind: OutputKind,
  { channels = "rgba", type = "uint8" }: ReadOptions,
): PixelFormat {
  checkChoice("an order of channels", channels, CHANNEL_SETS);
  checkChoice("a type of colour", type, ["uint8", "uint16", "float32"]);
  const formats: Record<OutputKind, PixelFormat> = {
    color: { channels, type: pass === "color" ? type : "float32" },
    scalar: { channels: "r", type: "float32" },
    offset: { channels: "rg", type: "float32" },
    vector: { channels: "rgb", type: "float32" },
    label: { channels: "r", type: "uint32" },
  };
  return formats[kind];
}

export function regionOf(region: Region | undefined, [width, height]: Size): Region {
  if (!region) return { x: 0, y: 0, width, height };
  const { x, y, width: across, height: down } = region;
  const inside = x >= 0 && y >= 0 && across > 0 && down > 0 && x + across <= width && y + down <= height;
  checkArgument(
    inside && [x, y, across, down].every(Number.isInteger),
    `the region ${JSON.stringify(region)} is not within ${width}x${height}`,
  );
  return { x, y, width: across, height: down };
}
