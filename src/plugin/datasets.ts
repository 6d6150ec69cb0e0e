// Files that describe a job's frames. All but `write` runs on the thread that sets up the shot.
import type { Size } from "../base/math.ts";
import type { Region, Samples } from "../data/output.ts";
import type { Camera } from "../scene/camera.ts";
import type { IdRange } from "../scene/ids.ts";
import type { Node } from "../scene/node.ts";
import type { JobValues } from "./options.ts";
import type { Shot } from "./shot.ts";

/** One frame while the scene is posed for it. */
export interface PosedFrame {
  /** The input's file name. */
  readonly input: string;
  /** Its number. */
  readonly frame: number;
  /** How many frames the shot has, whichever of them this run draws. */
  readonly count: number;
  /** Which view of its moment it is, if the job has several. */
  readonly view?: number;
  /** The name of its view under each placeholder that has names, as in `{ eye: "left" }`. */
  readonly viewNames: Readonly<Record<string, string>>;
  /** Which moment it shows, from 0. */
  readonly moment: number;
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
  readonly shot: Pick<
    Shot,
    "scene" | "model" | "notes" | "frameNotes" | "animation" | "episode" | "plan" | "random" | "warn"
  >;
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

/** Draws a frame again, and gives the pixels of each output. */
export type DrawExtra = (drawing: ExtraDrawing) => Promise<Readonly<Record<string, Samples>>>;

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

/** Something that a report draws over a picture. Places are in pixels from its top left corner, and colours are CSS's. */
export type Mark =
  & { color: string; isFilled?: boolean }
  & (
    | { lines: readonly (readonly (readonly number[])[])[] }
    | { dot: readonly number[] }
    | { text: string; at: readonly number[] }
  );

/** A frame's labels, for the eye. */
export interface Sketch {
  /** Its number. */
  frame: number;
  /** The path of its picture. */
  picture: string;
  /** Of that. */
  size: Size;
  /** From the bottom up. */
  marks: readonly Mark[];
}

/** What a job must know of a dataset before it loads anything. */
export interface DatasetOutline<Job = JobValues> {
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
  /** Has the job write colour and, where the output was only a folder, put it in this one. */
  colorFolder?: string;
  /** The outputs whose pixels `record` needs. */
  passes?: readonly string[];
}

/**
 * Makes a dataset's files. Shards and farms draw frames apart, so each frame gives a record, and the files are made
 * from the records alone, perhaps in another process. They and the head must be JSON.
 */
export interface DatasetWriter<Job = JobValues, Observed = unknown> {
  /** Changes or refuses a shot, after every feature has dressed it. */
  dress?(shot: Shot, job: Job): void;
  /** Takes what is needed of the scene. All reading of it and all calls to `draw` must come before the first `await`. */
  observe?(frame: PosedFrame, job: Job, draw: DrawExtra): Observed | Promise<Observed>;
  /** What holds for all frames, from any one of them. */
  head?(frame: DatasetFrame<Observed>, job: Job): unknown;
  /** What to keep of a frame. */
  record(frame: DatasetFrame<Observed>, job: Job): unknown;
  /** Gives the files piece by piece. The records come in order; with a `format`, some frames may be missing. */
  write(records: AsyncIterable<never>, head: never): AsyncIterable<DatasetPiece>;
  /** Reads its own file again, and draws a few frames for the report. Marks for one of the `earlier` go under those. */
  sketch?(path: string, earlier: readonly Sketch[]): AsyncIterable<Sketch>;
}

/** Files that describe an input's frames. With `load`, the code that makes them is imported only by a job that wants them. */
export type Dataset<Job = JobValues, Observed = unknown> =
  & DatasetOutline<Job>
  & (DatasetWriter<Job, Observed> | { load(): Promise<DatasetWriter<Job, Observed>> });

export async function writerOf(dataset: Dataset): Promise<DatasetWriter> {
  return "load" in dataset ? await dataset.load() : dataset;
}
