import type { BacklotError } from "../base/errors.ts";
import type { Device } from "../gpu/devices.ts";
import type { Stats } from "../renderer/stats.ts";

/** A file that came back in memory. */
export interface OutputFile {
  /** The input's name, with the frame and the pass where there are several, as in `chair.0007.depth.npy`. */
  name: string;
  /** Its contents. */
  bytes: Uint8Array<ArrayBuffer>;
}

/** What became of one input. */
export interface InputResult {
  /** Its path. */
  input: string;
  /** The files that were written. */
  outputs: string[];
  /** The files themselves, if the job has a `format` and no `output`. */
  files?: OutputFile[];
  /** What did not stop it, such as a texture that was skipped or a picture that came out empty. */
  warnings: string[];
  /** Whether an earlier run had done it, under `resume`. */
  skipped?: boolean;
  /** Whether it lay in an input folder and is in no format that can be read. A warning says so. */
  passedOver?: boolean;
  /** What it was given to. */
  device?: Device;
  /** Why it failed, if it did. */
  error?: BacklotError;
}

/** What a job did. */
export interface JobResult {
  /** What it was drawn on: one for each of `jobs`. */
  devices: Device[];
  /** In the order of the inputs. */
  results: InputResult[];
  /** Those of the first renderer, at the end. */
  stats?: Stats;
}

/** What a job gives that has a `format` and no `output`. */
export interface BytesResult extends JobResult {
  /** Those of all its inputs. */
  files: OutputFile[];
  /** The first of them. */
  bytes: Uint8Array<ArrayBuffer>;
}

/** Ways to follow a job, and to stop it. */
export interface JobHooks {
  /** Called once the devices are open and the outputs are known not to clash. */
  onStart?(start: { devices: Device[]; inputs: number }): void;
  /** Called after each frame and during a long one, with the inputs that are done, a fraction for those in progress, and all frames so far. */
  onProgress?(progress: { inputs: number; frames: number }): void;
  /** Called as each input is done or has failed. */
  onResult?(result: InputResult): void;
  /** Receives what does not stop the work. By default it is printed to standard error. */
  onWarning?(message: string): void;
  /** Stops the job within two seconds. No unfinished file is left. */
  signal?: AbortSignal;
}

/** How far a job has got. */
export type JobProgress = Parameters<NonNullable<JobHooks["onProgress"]>>[0];
