// The files of one order. Parts are drawn into a hidden folder beside the outputs, and leave it only once all are there.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { writeFailure, writeWhole } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { formatFor } from "../renderer/files.ts";
import { DEFAULT_FPS, type PassName } from "../renderer/frame.ts";
import type { Formats } from "../renderer/renderer.ts";
import type { Job } from "../job/job.ts";
import type { Runner, TaskResult } from "../runner/runner.ts";
import {
  metadataPath,
  outputFolder,
  outputOf,
  passesOfJob,
  PAST_THE_END,
  realPath,
  type Task,
  wantsMetadata,
} from "../job/tasks.ts";
import { type Order, type Range, split, type WorkerSettings } from "./entries.ts";
import type { SharedFolder } from "./shared_folder.ts";
import { countFrames, JOINABLE, joinVideos } from "./video_parts.ts";

/** What a worker brings to each order. */
export interface Tools {
  shared: SharedFolder;
  runner: Runner;
  settings: WorkerSettings;
  formats: Formats;
}

const PART_NAME = /^\d+-\d+$/;

const lengthOf = ([first, last]: Range): number => last - first + 1;
const remove = (path: string): Promise<void> => Deno.remove(path, { recursive: true }).catch(() => {});

function gap(range: Range | string, problem: string): BacklotError {
  return new BacklotError("INVALID_INPUT", `cannot join the parts: frames ${[range].flat().join("-")} ${problem}`);
}

/** Ties a video's bytes to the frames that they show. */
async function sealOf(path: string, range: Range): Promise<string> {
  const hash = createHash("sha256").update(String(range));
  for await (const bytes of createReadStream(path)) hash.update(bytes);
  return hash.digest("hex");
}

/**
 * In the hidden folder, FIRST-LAST/ is a finished part: `pictures/` laid out as the outputs are, `PASS.video` with its
 * `PASS.seal`, and `metadata`. Beside the parts lie the joined `PASS.video` and `metadata`.
 */
export class Parts {
  readonly #tools: Tools;
  readonly #order: Order;
  /** Only its output is located, so that tidying up does not depend on the inputs. */
  readonly #job: Job;
  readonly #task: Task;
  readonly #outputs: string;
  readonly #folder: string;
  /** The extension of each pass that is written as a video. */
  readonly #videos = new Map<PassName, string>();

  /** `id` tells this order from every other. */
  constructor(tools: Tools, order: Order, id: string) {
    const { shared, formats } = this.#tools = tools;
    const { job, name, ext } = this.#order = order;
    this.#job = { ...job, output: shared.locate(job.output) };
    this.#task = { input: job.input, name, ext };
    this.#outputs = shared.confine(outputFolder(this.#job.output));
    const digest = createHash("sha256").update(id).digest("hex").slice(0, 16);
    this.#folder = shared.confine(join(this.#outputs, `.backlot-farm-${digest}`));
    shared.locate(name);
    for (const pass of passesOfJob(job)) {
      const { extension, format } = formatFor(formats.outputs, shared.confine(this.#output(0, pass)), pass);
      if (format.video) this.#videos.set(pass, extension);
    }
    shared.confine(metadataPath(this.#job, this.#task));
  }

  get splittable(): boolean {
    if (this.#videos.size === 0) return this.#job.output.includes("{frame}");
    return this.#videos.values().every((extension) => extension in JOINABLE);
  }

  rangesOf(frames: number): Range[] {
    return split(frames, this.#job.range, this.splittable ? this.#order.chunk : undefined);
  }

  /** Loads the model and draws nothing. Gives the number of frames in the shot. */
  async measure(signal: AbortSignal): Promise<number> {
    return (await this.#run(this.#job.output, PAST_THE_END, signal)).frames;
  }

  /** Draws one part, which appears whole or not at all. Gives the number of frames in the shot. */
  async draw(wanted: Range | undefined, signal: AbortSignal): Promise<number> {
    const draft = join(this.#folder, `draft-${crypto.randomUUID()}`);
    const pictures = join(draft, "pictures");
    const job = { ...this.#job, output: join(pictures, relative(this.#outputs, this.#job.output)) };
    try {
      const { frames, outputs, sources } = await this.#run(job.output, wanted, signal);
      const [range] = split(frames, wanted);
      if (!range) return frames;
      const read = new Set(sources.map(realPath));
      const lost = outputs.map((path) => join(this.#outputs, relative(pictures, path)))
        .find((path) => read.has(realPath(path)));
      if (lost) throw new BacklotError("INVALID_INPUT", `it reads ${quote(lost)}, which its output would replace`);

      for (const pass of this.#videos.keys()) {
        const video = join(draft, `${pass}.video`);
        await Deno.rename(outputOf(job, this.#task, 0, pass), video);
        await Deno.writeTextFile(join(draft, `${pass}.seal`), await sealOf(video, range));
      }
      if (wantsMetadata(job)) await Deno.rename(outputs.at(-1)!, join(draft, "metadata"));
      // A worker that was taken for dead may have finished the same part, which is as good.
      await Deno.rename(draft, this.#file(range)).catch((error) => {
        if (!existsSync(this.#file(range))) throw error;
      });
      return frames;
    } finally {
      await remove(draft);
      await Deno.remove(this.#folder).catch(() => {}); // Only if it is empty.
    }
  }

  /** Checks that the parts hold each frame once, and joins their videos and their metadata. */
  async join(frames: number, signal: AbortSignal): Promise<void> {
    const parts = this.rangesOf(frames);
    if (parts.length === 0) return;
    const missing = parts.find((range) => !existsSync(this.#file(range)));
    if (missing) throw gap(missing, "are missing");
    const expected = new Set(parts.map((range) => range.join("-")));
    for await (const { name } of Deno.readDir(this.#folder)) {
      if (PART_NAME.test(name) && !expected.has(name)) throw gap(name, "are duplicated");
    }
    for (const { range, from } of this.#pictures(parts)) if (!existsSync(from)) throw gap(range, "lack a picture");
    for (const pass of parts.length > 1 ? this.#videos.keys() : []) await this.#joinVideo(parts, pass, signal);
    if (wantsMetadata(this.#job)) await this.#joinMetadata(parts);
  }

  /** Moves the outputs into place, or those that an earlier try has not. Gives their names in the shared folder. */
  async publish(frames: number): Promise<string[]> {
    const { shared } = this.#tools;
    const parts = this.rangesOf(frames);
    if (parts.length === 0) return [];
    const moves: { from: string; to: string }[] = [];
    for (const picture of this.#pictures(parts)) {
      // The count of frames is from the queue, so only files that exist may take memory.
      if (!existsSync(picture.from) && !existsSync(picture.to)) throw gap(picture.range, "lack a picture");
      moves.push(picture);
    }
    for (const pass of this.#videos.keys()) {
      moves.push({
        from: this.#file(parts.length > 1 ? undefined : parts[0], `${pass}.video`),
        to: this.#output(0, pass),
      });
    }
    if (wantsMetadata(this.#job)) {
      const [range] = split(frames, this.#job.range);
      const to = metadataPath(this.#job, this.#task, lengthOf(range) < frames ? range : undefined);
      moves.push({ from: this.#file(undefined, "metadata"), to });
    }
    // A folder that is named after a frame may be a link too.
    for (const { to } of moves) shared.confine(to);
    for (const { from, to } of moves) {
      if (!existsSync(from) && existsSync(to)) continue;
      await Deno.mkdir(dirname(to), { recursive: true }).then(() => Deno.rename(from, to))
        .catch((error) => Promise.reject(writeFailure(to, error)));
    }
    return moves.map(({ to }) => relative(shared.path, to));
  }

  /** Removes every part, and the drafts of workers that were killed. */
  clear(): Promise<void> {
    return remove(this.#folder);
  }

  #output(frame: number, pass: PassName): string {
    return outputOf(this.#job, this.#task, frame, pass);
  }

  #file(part: Range | undefined, ...names: string[]): string {
    return this.#tools.shared.confine(join(this.#folder, part?.join("-") ?? "", ...names));
  }

  *#pictures(parts: Range[]): Generator<{ range: Range; from: string; to: string }> {
    const passes = passesOfJob(this.#job).filter((pass) => !this.#videos.has(pass));
    for (const range of parts) {
      for (let frame = range[0]; passes.length > 0 && frame <= range[1]; frame++) {
        for (const to of passes.map((pass) => this.#output(frame, pass))) {
          yield { range, from: this.#file(range, "pictures", relative(this.#outputs, to)), to };
        }
      }
    }
  }

  async #run(output: string, range: Range | undefined, signal: AbortSignal): Promise<TaskResult> {
    const { shared, runner, settings } = this.#tools;
    const job = { ...shared.locateJob(this.#order.job), output, ...settings };
    const [input] = [job.input].flat();
    const result = await runner.run(job, { ...this.#task, input, range }, { signal });
    if (result.error) throw result.error;
    return result;
  }

  async #joinVideo(parts: Range[], pass: PassName, signal: AbortSignal): Promise<void> {
    const { fps = DEFAULT_FPS } = this.#job;
    const videos = parts.map((range) => ({
      range,
      path: this.#file(range, `${pass}.video`),
      seconds: lengthOf(range) / fps,
    }));
    for (const { range, path } of videos) {
      if (!existsSync(path)) throw gap(range, "are missing");
      if (await sealOf(path, range) !== await Deno.readTextFile(this.#file(range, `${pass}.seal`))) {
        throw gap(range, "are not as they were drawn: their file is cut short, or is another part's");
      }
    }
    await writeWhole(this.#file(undefined, `${pass}.video`), async (draft) => {
      await joinVideos(videos, draft, this.#videos.get(pass)!, signal);
      const whole: Range = [parts[0][0], parts.at(-1)![1]];
      const count = await countFrames(draft, signal);
      if (count !== lengthOf(whole)) throw gap(whole, `came to ${count} frames`);
    });
  }

  /** A metadata file has a line that opens it, a line for each frame, and one that closes it. */
  #joinMetadata(parts: Range[]): Promise<void> {
    return writeWhole(this.#file(undefined, "metadata"), async (draft) => {
      for (const range of parts) {
        const text = await Deno.readTextFile(this.#file(range, "metadata")).catch(() => "");
        const [opening, ...rest] = text.trimEnd().split("\n");
        const [records, closing] = [rest.slice(0, -1), rest.at(-1)];
        const whole = closing === "]}" && records.length === lengthOf(range) &&
          records.every((record, index) => record.startsWith(`{"frame":${range[0] + index},`));
        if (!whole) throw gap(range, "lack their metadata");
        const [before, after] = [range === parts[0] ? opening : ",", range === parts.at(-1) ? `\n${closing}\n` : ""];
        await Deno.writeTextFile(draft, `${before}\n${records.join("\n")}${after}`, { append: true });
      }
    });
  }
}
