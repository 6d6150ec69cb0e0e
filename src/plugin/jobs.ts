// What a plugin's `job` hook works with. All of it runs on the caller's thread.
import type { Box } from "../base/box.ts";
import type { Size, Vec3 } from "../base/math.ts";
import type { AssetOptions } from "../data/asset.ts";
import type { Region, Samples } from "../data/output.ts";
import type { Material } from "../material/material.ts";
import type { Camera, FramingOptions } from "../scene/camera.ts";
import type { Environment } from "../scene/environment.ts";
import type { Model } from "../scene/model.ts";
import type { IdRange, Node } from "../scene/node.ts";
import type { OpenCvCamera } from "../scene/opencv.ts";
import type { Scene } from "../scene/scene.ts";
import type { FilledValues, Options } from "./options.ts";

/** A checked job as a plugin sees it: its own options with their types, and every other one by its name. */
export type JobValues<Table = Record<never, never>> = Readonly<
  FilledValues<Table> & { pass: readonly string[]; fps: number } & Record<string, unknown>
>;

/** What `prepare` works with. Whatever it is given lasts as long as the job. */
export interface JobContext {
  /** Has something disposed when it is no longer needed. Gives it back. */
  use<Held extends Disposable>(held: Held): Held;
  /** Reads and filters an environment now, so that a bad file fails the job once, and not each input. */
  preload(environment: Environment): Promise<void>;
  /** Loads a model once, for each shot to `clone()`. Resuming watches its files. `root` is its own folder by default. */
  load(path: string, options?: Pick<AssetOptions, "root">): Promise<Model>;
}

/** One input as a job shows it: a scene, and a camera for each frame. */
export interface Shot {
  /** It holds the model. */
  readonly scene: Scene;
  /** The input, upright and with the job's variant and material. */
  readonly model: Model;
  /** The materials that it is drawn with. */
  readonly materials: readonly Material[];
  /** Of the picture. */
  readonly size: Size;
  /** Which of the model's animations poses it, if any. */
  readonly animation: number | string | null;
  /** Those of the job's `cameras`. */
  readonly cameras?: readonly Camera[];
  /** Set it to the seconds that a video should last, where something other than an animation moves. */
  duration?: number;
  /** Set it to the part of a frame's time for which the shutter is open, if the technique blurs motion. */
  shutter?: number;
  /** Set these to steer the automatic camera of a still. What the job itself says comes first. */
  view: Pick<FramingOptions, "azimuth" | "elevation" | "orthographic" | "margin">;
  /** Set it to what surrounds the input. The camera then frames the input alone, and `camera` names one of the stage's. */
  stage?: Model;
  /** Set it to take the automatic camera's place. The job's `camera`, `cameras`, `eye` and `angle` come first. */
  camera?(frame: number): Camera;
  /** JSON that datasets record, under names of the plugins' own, such as how the model was scaled. */
  readonly notes: Record<string, unknown>;
  /** Has the scene changed for each frame, after the model is posed. Frames come in any order, and some come twice. */
  eachFrame(change: (frame: number) => void): void;
  /** Numbers from 0 up to 1 that depend on the job's seed, the input's name and these keys alone. */
  random(...keys: (string | number)[]): () => number;
  /** The box around what the automatic camera holds of the scene, over its whole motion. */
  bounds(): Box;
  /** How far from a point the furthest of that lies. */
  reach(from: Vec3): number;
  /** Loads another model, which goes with the shot. Whatever is added to the scene is framed too. */
  load(path: string): Promise<Model>;
  /** Has something disposed with the shot. Gives it back. */
  use<Held extends Disposable>(held: Held): Held;
  /** Adds a warning to the input's result. */
  warn(message: string): void;
}

/** One frame while the scene is posed for it. */
export interface PosedFrame {
  /** The input's file name. */
  readonly input: string;
  /** Its number. */
  readonly frame: number;
  /** How many frames the shot has, whichever of them this run draws. */
  readonly count: number;
  /** Which of the job's `views` it is seen from. */
  readonly view?: number;
  /** The time in seconds that its pose is taken from. */
  readonly time: number;
  /** In pixels. */
  readonly size: Size;
  /** As it was for this frame. */
  readonly camera: Camera;
  /** What distances are multiplied by in a 16-bit PNG. */
  readonly depthScale: number;
  /** The file of each pass, relative to the dataset's folder. */
  readonly files: Readonly<Record<string, string>>;
  /** It is in this frame's pose only during `observe`. */
  readonly shot: Pick<Shot, "scene" | "model" | "notes" | "animation" | "warn">;
}

/** A further drawing of a frame. It has the frame's camera and size, unless it gives others. */
export interface ExtraDrawing {
  /** Its outputs. */
  passes: readonly string[];
  /** Draws this node and those below it, and no other. */
  only?: Node;
  /** Another camera. */
  camera?: Camera;
  /** Another size. */
  size?: Size;
  /** The part of the picture to read; all of it by default. */
  region?: Region;
}

/** One frame once it is drawn. */
export interface DatasetFrame<Observed = unknown> extends PosedFrame {
  /** The pixels of the dataset's `passes`. */
  readonly arrays: Readonly<Record<string, Samples>>;
  /** Which node each id stands for, if `passes` has a label. */
  readonly ids: readonly IdRange[];
  /** What `observe` gave. */
  readonly observed: Observed;
}

/**
 * More of a dataset's own file, or of another of its files, whose path is below the dataset's folder. A function makes
 * a whole file that depends on one frame's pictures alone, and is not called if another shard has made that already.
 */
export type DatasetPiece =
  | string
  | Uint8Array
  | { file: string; data: string | Uint8Array | (() => Promise<Uint8Array>) };

/**
 * Files that describe an input's frames. Shards and farms draw those apart, so each frame gives a record, and the files
 * are made from the records alone, perhaps in another process. They and the head must be JSON.
 */
export interface Dataset<Job = JobValues, Observed = unknown> {
  /**
   * Ends the file's name, which begins with the input's: `"poses.csv"` gives `chair.poses.csv`. With a `format`, it is
   * the whole path below the dataset's folder, which is the deepest that holds all of the input's pictures.
   */
  file: string;
  /** The name by which the option `dataset` asks for it. */
  format?: string;
  /** Whether a job writes it, if it has no `format`. */
  when?(job: Job): boolean;
  /**
   * Fields that replace the job's, such as `pass`, or an error for a job that it cannot describe. `laidOut` says that the
   * output was only a folder, and has become `{pass}/{frame}.png` in it. Given its own result, it must change nothing.
   */
  imply?(job: Job, laidOut: boolean): Record<string, unknown>;
  /** The outputs whose pixels `record` needs. */
  passes?: readonly string[];
  /** Takes what is needed of the scene. All reading of it and all calls to `draw` must come before the first `await`. */
  observe?(
    frame: PosedFrame,
    job: Job,
    draw: (drawing: ExtraDrawing) => Promise<Readonly<Record<string, Samples>>>,
  ): Observed | Promise<Observed>;
  /** What holds for all frames, from any one of them. */
  head?(frame: DatasetFrame<Observed>, job: Job): unknown;
  /** What to keep of a frame. */
  record(frame: DatasetFrame<Observed>, job: Job): unknown;
  /** Gives the files piece by piece. The records come in order; with a `format`, some frames may be missing. */
  write(records: AsyncIterable<never>, head: never): AsyncIterable<DatasetPiece>;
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
  /** Refuses values that do not go together, before any device is opened. */
  check?(job: JobValues<Table>): void;
  /** Adds to how each input is read. */
  loadOptions?(job: JobValues<Table>): AssetOptions;
  /** Makes what all of a job's inputs share. */
  prepare?(job: JobValues<Table>, context: JobContext): Prepared | Promise<Prepared>;
  /** Changes an input's scene, before the camera is placed. */
  dress?(shot: Shot, job: JobValues<Table>, prepared: Prepared): void | Promise<void>;
  /** Files to write beside the pictures. */
  datasets?: readonly Dataset<JobValues<Table>>[];
}

/** Where a plugin registers what it adds to jobs. */
export interface Jobs {
  /** Adds a feature. Features dress a shot in the order of their adding. */
  add<const Table extends Options = Record<never, never>, Prepared = undefined>(
    feature: JobFeature<Table, Prepared>,
  ): void;
  /** Adds a format for `cameras`. A later plugin's is asked first. */
  cameras(read: CameraReader): void;
  /** Lets a farm split videos of a format, such as `".mp4"`, between its workers. */
  joiner(extension: string, join: VideoJoiner): void;
}
