// What a client asks a live scene to draw, and what it gets back. Node loads this file too.
import { checkArgument } from "../base/errors.ts";
import type { Size, Vec3 } from "../base/math.ts";
import type { NumberArray } from "../base/npy.ts";
import { fits } from "../base/patterns.ts";
import type { OpenCvCamera } from "../scene/opencv.ts";
import { type JointValues, type LiveNode, type LiveObject, targets } from "./objects.ts";
import type { Owner, SentView } from "./protocol.ts";

/** One view of a live scene. */
export interface LiveViewing {
  /** A camera that was added, its name, or one of OpenCV's. By default the scene's own, or else the automatic one. */
  camera?: LiveObject | string | OpenCvCamera;
  /** In seconds, for keys and animations. */
  time?: number;
  /** For this view alone: a 4 by 4 matrix, row by row, for each of some objects or nodes. */
  poses?: Iterable<
    readonly [LiveNode<never> | LiveNode | LiveObject, ArrayLike<number> | readonly (readonly number[])[]]
  >;
  /** For this view alone: the values of each of some robots' joints. */
  joints?: Iterable<readonly [LiveObject, JointValues]>;
}

/** How a live scene is drawn. */
export interface LiveDrawing {
  /** Colour and depth by default. */
  passes?: readonly string[];
  /** The renderer's by default. */
  size?: Size | number;
  /** True by default. */
  antialias?: boolean;
  /** The axes of the normal pass. */
  normalSpace?: "world" | "camera" | "opencv";
  /** Stops the call. */
  signal?: AbortSignal;
}

/** An array for each pass that was asked for, with rows from the top. */
export interface LiveView {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** sRGB with straight alpha. */
  color: Uint8Array;
  /** The distance along the view axis, or 0 for the background. */
  depth: Float32Array;
  /** Three numbers for each pixel. */
  normal: Float32Array;
  /** A number for each node, or 0 for the background. */
  id: Uint32Array;
  /** Those, and any others, by name. */
  arrays: Record<string, NumberArray>;
  /** 1 wherever an object or a node shows. It needs the id pass. */
  mask(shown: LiveNode | LiveObject): Uint8Array;
}

/** What lies under a pixel. */
export interface LiveHit {
  /** The object that drew it. */
  object: LiveObject;
  /** The name of the node that did. */
  node: string;
  /** Which of its instances, or 0. */
  instance: number;
  /** In the world. */
  position: Vec3;
  /** In the world. */
  normal: Vec3;
  /** Along the camera's axis. */
  depth: number;
}

export const VIEWING = ["camera", "time", "poses", "joints"];
export const DRAWING = ["passes", "size", "antialias", "normalSpace", "signal"];

export function viewOf({ owners, ...sent }: SentView): LiveView {
  function mask(shown: object): Uint8Array {
    const { held, path: [, name] } = targets.get(shown)!;
    checkArgument(sent.arrays.id, "a mask needs the id pass");
    const isShown = ({ keys, names }: Owner): boolean =>
      keys.includes(held.key) && (!name || names.some((each) => fits(each, `${name}`)));
    const ids = new Set(
      owners.filter(isShown).flatMap(({ id, count }) => Array.from({ length: count }, (_, copy) => id + copy)),
    );
    return Uint8Array.from(sent.arrays.id, (id) => Number(ids.has(id)));
  }
  return { ...sent.arrays, ...sent, mask } as LiveView;
}
