// What a plugin's `job` hook works with. All of it runs on the caller's thread.
import type { Size } from "../base/math.ts";
import type { AssetOptions } from "../data/asset.ts";
import type { InMemory } from "../data/bytes.ts";
import type { Material } from "../material/material.ts";
import type { Texture } from "../material/texture.ts";
import type { Camera } from "../scene/camera.ts";
import type { Environment } from "../scene/environment.ts";
import type { Model } from "../scene/model.ts";
import type { OpenCvCamera } from "../scene/opencv.ts";
import type { Dataset } from "./datasets.ts";
import type { JobValues, Options, OptionValues } from "./options.ts";
import type { Rig } from "./rigs.ts";
import type { Shot, Take } from "./shot.ts";

/**
 * When a feature dresses a shot, in this order:
 *
 * - `"model"`: changes the input itself, such as its materials or its size.
 * - `"stage"`: stands it in its surroundings.
 * - `"scene"`: adds to the scene or changes it. What is added is framed and casts a ground shadow.
 * - `"ground"`: measures the finished scene, and lays something under it.
 * - `"finish"`: comes after the cameras are placed, and may read `shot.plan`.
 */
export type Phase = "model" | "stage" | "scene" | "ground" | "finish";

export const PHASES: readonly Phase[] = ["model", "stage", "scene", "ground", "finish"];

/** What `prepare` works with. Whatever it is given lasts as long as the job. */
export interface JobContext {
  /** Has something disposed when it is no longer needed. Gives it back. */
  use<Held extends Disposable>(held: Held): Held;
  /** Reads and filters an environment now, so that a bad file fails the job once, and not each input. */
  preload(environment: Environment): Promise<void>;
  /**
   * Loads a model once, for each shot to `clone()`. Resuming watches its files. `root` is its own folder by default.
   * With `givesLook`, the options that a scene gives apply to the job's shots.
   */
  load(file: string | InMemory, options?: Pick<AssetOptions, "root"> & { givesLook?: boolean }): Promise<Model>;
  /** Opens the picture that an option names or holds. */
  texture(file: string | InMemory): Texture;
  /** Reads the preset that an option names or holds. */
  preset(file: string | InMemory): Promise<Material>;
  /** Reads cameras as `cameras` takes them: a list of OpenCV's K, R and t, or a file or folder that a plugin knows. */
  readCameras(source: string | readonly object[]): Promise<GivenCamera[]>;
}

/** A camera that was read. */
export interface GivenCamera {
  /** With its place and its lens. */
  camera: Camera;
  /** The size of picture that its lens is for, if it says. */
  size?: Size;
}

/** The cameras in a file. */
export interface CameraFile {
  /** One for each frame, with the size of picture that it is for. */
  cameras: readonly (OpenCvCamera & { size?: Size })[];
  /** The files that were read, for resuming to watch. */
  files?: readonly string[];
}

/** Reads the file or the folder that `cameras` names, or gives undefined if that is not of its kind. */
export type CameraReader = (path: string, job: JobValues) => CameraFile | undefined | Promise<CameraFile | undefined>;

/** Joins videos of one format without encoding them again, into `path`. Gives the number of frames that resulted. */
export type VideoJoiner = (
  parts: { path: string; seconds: number }[],
  path: string,
  signal: AbortSignal,
) => Promise<number>;

/** Something that a plugin adds to jobs. Each part is optional. */
export interface JobFeature<Table extends Options = Options, Prepared = unknown> {
  /** Its options. */
  options?: Table;
  /** When it dresses a shot; `"scene"` by default. */
  phase?: Phase;
  /**
   * Reads the files that a rig's layout depends on, and gives fields to take the place of those that name them. It comes
   * before `check`, if the job gives any of its options, and only those have been checked.
   */
  readAhead?(
    job: Readonly<OptionValues<Table> & Record<string, unknown>>,
    context: Pick<JobContext, "readCameras">,
  ): Promise<Record<string, unknown>> | undefined;
  /** Refuses values that do not go together, before any device is opened. */
  check?(job: JobValues<Table>): void;
  /** The options that this job's other values leave without effect, each with when, as in `"on a turntable"`. */
  overrules?(job: JobValues<Table>): Record<string, string> | undefined;
  /** Adds to how each input is read. */
  loadOptions?(job: JobValues<Table>): AssetOptions;
  /** Makes what all of a job's inputs share. */
  prepare?(job: JobValues<Table>, context: JobContext): Prepared | Promise<Prepared>;
  /** Cuts a shot into takes. `scenes` are the input and whatever was loaded with `givesLook`. A later feature's win. */
  takes?(job: JobValues<Table>, scenes: readonly Model[]): readonly Take[] | undefined;
  /** Changes an input's scene, once for each shot or each of its takes. */
  dress?(shot: Shot, job: JobValues<Table>, prepared: Prepared): void | Promise<void>;
  /** Whether it sets `scene.background` itself for this value of the job's, which need then be no colour. */
  takesBackground?(background: unknown): boolean;
  /** Applies the options that a scene may give keys to. It is called after `dress`, and then for each pose if it does. */
  update?(shot: Shot, job: JobValues<Table>): void;
  /** Makes or multiplies a shot's cameras. */
  rig?: Rig<JobValues<Table>, Prepared>;
  /** Files to write beside the pictures. */
  datasets?: readonly Dataset<JobValues<Table>>[];
}

/** Where a plugin registers what it adds to jobs. */
export interface Jobs {
  /** Adds a feature. Those of one phase dress a shot in the order of their adding. */
  add<const Table extends Options = Record<never, never>, Prepared = undefined>(
    feature: JobFeature<Table, Prepared>,
  ): void;
  /** Adds a format for `cameras`. A later plugin's is asked first. */
  cameras(read: CameraReader): void;
  /** Lets a farm split videos of a format, such as `".mp4"`, between its workers. */
  joiner(extension: string, join: VideoJoiner): void;
}
