// Has a job's datasets each make their record of a frame.
import { basename, relative } from "node:path";
import { hasViews, namesOfViews } from "../data/frames.ts";
import type { Samples } from "../data/output.ts";
import { inputName, type OutputNames } from "../job/task.ts";
import {
  type Dataset,
  type DatasetOutline,
  type DatasetWriter,
  type ExtraDrawing,
  type PosedFrame,
  writerOf,
} from "../plugin/datasets.ts";
import type { FrameInfo } from "../renderer/frame.ts";
import type { Camera } from "../scene/camera.ts";
import type { DrawContext } from "./draw.ts";
import type { ReadyShot } from "./shot.ts";

/** What each of a job's datasets keeps of a frame, as a line of JSON. A task's first frame brings their heads too. */
export interface FrameRecords {
  frame: number;
  heads?: string[];
  lines: string[];
}

type Arrays = Record<string, Samples>;

/** JSON leaves Unicode's two separators as they are, and a reader of lines would break at them. */
const toLine = (value: unknown): string =>
  JSON.stringify(value ?? null).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");

export class Recorder {
  /** The outputs whose pixels the datasets need. */
  readonly passes: string[];
  readonly #context: DrawContext;
  readonly #ready: ReadyShot;
  readonly #names: OutputNames;
  readonly #datasets: (DatasetOutline & DatasetWriter)[];
  /** For each frame in flight, what each dataset took of it. */
  readonly #posed = new Map<number, { posed: PosedFrame; observing: Promise<unknown> }[]>();
  #begun = false;

  private constructor(
    context: DrawContext,
    ready: ReadyShot,
    names: OutputNames,
    datasets: (DatasetOutline & DatasetWriter)[],
  ) {
    this.passes = [...new Set(datasets.flatMap(({ passes = [] }) => passes))];
    this.#context = context;
    this.#ready = ready;
    this.#names = names;
    this.#datasets = datasets;
  }

  static async open(
    context: DrawContext,
    ready: ReadyShot,
    names: OutputNames,
    datasets: Dataset[],
  ): Promise<Recorder> {
    const loaded = await Promise.all(datasets.map(async (dataset) => ({ ...dataset, ...await writerOf(dataset) })));
    return new Recorder(context, ready, names, loaded);
  }

  /** Call it while the scene is posed for the frame. */
  observe(frame: number, camera: Camera): void {
    const { renderer, job, task, signal, onWarning } = this.#context;
    const { shot, plan, depthScale } = this.#ready;
    const names = this.#names;
    const size = plan.sizeOf(frame);
    const time = plan.timeOf(frame);
    const place = plan.placeOf(frame);
    const view = hasViews(job.frameLayout) ? place.view : undefined;
    const viewNames = namesOfViews(job.frameLayout.views, place);
    const common = {
      frame,
      count: plan.count,
      view,
      viewNames,
      moment: place.moment,
      size,
      time,
      depthScale,
      shot,
      camera: camera.clone(),
      input: basename(inputName(task)),
    };
    const options = { frame, time, size, signal, onWarning, normalSpace: job.normalSpace, limits: job.limit };
    const draw = ({ camera: own = camera, ...drawing }: ExtraDrawing): Promise<Arrays> =>
      renderer.render(shot.scene, own, { ...options, ...drawing }) as unknown as Promise<Arrays>;
    this.#posed.set(
      frame,
      this.#datasets.map((dataset) => {
        const folder = names.datasetFolder(dataset);
        const files = Object.fromEntries(job.pass.map((pass) => [pass, relative(folder, names.picture(frame, pass))]));
        const posed = { ...common, files };
        const observing = Promise.resolve(dataset.observe?.(posed, job, draw));
        observing.catch(() => {}); // It is awaited once the frame is drawn.
        return { posed, observing };
      }),
    );
  }

  async record({ frame, ids, ...arrays }: FrameInfo): Promise<FrameRecords> {
    const { job } = this.#context;
    const first = !this.#begun;
    const frames = await Array.fromAsync(this.#posed.get(frame)!, async ({ posed, observing }) => (
      { ...posed, ids, arrays: arrays as unknown as Arrays, observed: await observing }
    ));
    this.#posed.delete(frame);
    this.#begun = true;
    return {
      frame,
      heads: first ? this.#datasets.map(({ head }, index) => toLine(head?.(frames[index], job))) : undefined,
      lines: this.#datasets.map(({ record }, index) => toLine(record(frames[index], job))),
    };
  }
}
