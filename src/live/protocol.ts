// What a client and a live session say to each other. Node loads this file too.
import type { Size, Vec3 } from "../base/math.ts";
import type { NumberArray } from "../base/npy.ts";
import type { Change, ValuePath } from "../data/description.ts";
import type { Limits } from "../data/limits.ts";
import type { PluginChoice } from "../job/catalog.ts";
import type { OpenCvCamera } from "../scene/opencv.ts";

/** How the files that a scene names are read. */
export interface ReadingOptions {
  /** The folder that its paths must lie in; the working folder by default. */
  root?: string;
  /** `"skip"` goes on without a picture that is missing. */
  missingTextures?: "error" | "skip";
  /** Changes to the limits on input. */
  limits?: Partial<Limits>;
}

export interface Opening {
  size: Size | number;
  device?: string | number;
  plugin?: PluginChoice["plugin"];
  without?: PluginChoice["without"];
  /** The service that is to hold the scene. */
  remote?: string;
  /** What paths are relative to. */
  folder: string;
  reading: ReadingOptions;
  /** All of the scene but its objects. */
  look: Record<string, unknown>;
}

/** The client numbers its objects, from 1. A group comes without its own, which are added with it as their `parent`. */
export interface Adding {
  key: number;
  parent?: number;
  object: Record<string, unknown>;
  reading?: ReadingOptions;
}

export interface Facts {
  bounds: [Vec3, Vec3] | null;
  variants: readonly string[];
  animations: readonly { name: string; duration: number }[];
  nodes: string[];
  materials: string[];
  /** Those of a robot that are set on their own, in the order of its tree. */
  joints: { name: string; limits?: [number, number] }[];
}

/** The key 0 stands for the scene itself. */
export type KeyedChange = Change & { key: number };

/** An object's key, the name of a camera, or one of OpenCV's. Without one, the scene's own or the automatic one serves. */
export type CameraChoice = number | string | OpenCvCamera;

export interface Viewing {
  camera?: CameraChoice;
  time?: number;
  /** They hold for this view alone. `path` leads to an object's node, or is empty. */
  poses?: { key: number; path: ValuePath; pose: unknown }[];
  /** So do these. */
  joints?: { key: number; values: Record<string, number> }[];
}

export interface Drawing {
  /** To be made first. */
  changes: KeyedChange[];
  views: Viewing[];
  options: { passes?: readonly string[]; size?: Size | number; antialias?: boolean; normalSpace?: string };
}

export interface Saving {
  path: string;
  /** To be made first. */
  changes: KeyedChange[];
  camera?: CameraChoice;
}

/** For a scene on a service: the client's files that each object reads, by its key. */
export type Disks = Record<number, Record<string, Uint8Array>>;

/** A node that was drawn, with the keys of the objects and the names of the nodes that it lies within, innermost first. */
export interface Owner {
  name: string;
  keys: number[];
  names: string[];
}

export interface SentView {
  width: number;
  height: number;
  arrays: Record<string, NumberArray>;
  owners: (Owner & { id: number; count: number })[];
}

export type SentHit = Owner & { instance: number; position: Vec3; normal: Vec3; depth: number };
