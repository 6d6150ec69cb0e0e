import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import bloom from "../../plugins/effects/bloom/mod.ts";
import { about, asBacklotError, BacklotError } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { Plugin } from "../channel/protocol.ts";
import { formatFor } from "../renderer/files.ts";
import type { Renderer, Stats } from "../renderer/renderer.ts";
import { Camera } from "../scene/camera.ts";
import type { Model } from "../scene/model.ts";
import type { Job } from "../job/job.ts";
import { isSpecifier } from "../job/job_file.ts";
import { type Look, prepareLook } from "../shot/look.ts";
import { describeCamera, MetadataWriter } from "../job/metadata.ts";
import { createRenderer } from "../job/renderer.ts";
import type { Opened, Runner, TaskHooks, TaskResult } from "./runner.ts";
import { setShot, type Shot } from "../shot/shot.ts";
import { metadataPath, outputOf, passesOfJob, type Task, wantsMetadata, writtenBy } from "../job/tasks.ts";

export function pluginsOf({ plugin = [], bloom: glow }: Job): Plugin[] {
  const locate = (module: string): string => isSpecifier(module) ? module : pathToFileURL(resolve(module)).href;
  const named = plugin.map((entry) =>
    typeof entry === "string" ? { url: locate(entry), options: {} } : { ...entry, url: locate(entry.url) }
  );
  return glow ? [bloom(glow === true ? {} : { intensity: glow }), ...named] : named;
}

/** The first frame to draw, and the one after the last. */
function framesOf({ range, share }: Task, count: number): [number, number] {
  const [first, end] = range ? [Math.min(range[0], count), Math.min(range[1] + 1, count)] : [0, count];
  const place = (index: number): number => first + Math.floor((end - first) * index / share![1]);
  return share ? [place(share[0]), place(share[0] + 1)] : [first, end];
}

async function film(
  renderer: Renderer,
  job: Job,
  task: Task,
  shot: Shot,
  { onProgress, signal }: TaskHooks,
): Promise<string[]> {
  const [first, end] = framesOf(task, shot.count);
  const count = end - first;
  onProgress?.(0, count);
  if (count <= 0) return [];
  const part = count < shot.count ? [first, end - 1] as const : undefined;
  await using metadata = wantsMetadata(job) ? new MetadataWriter(metadataPath(job, task, part), job, task) : undefined;
  const { size } = shot;
  const { time, fps, quality, antialias, depthScale, normalSpace } = job;
  // One camera follows that of each frame, so that a run may jump between any.
  const camera = new Camera();
  const records = new Map<number, object>();
  const outputs = await renderer.save((frame, pass) => outputOf(job, task, frame, pass), shot.scene, camera, {
    ...{ size, time, fps, quality, antialias, depthScale, normalSpace, count, signal },
    frame: first,
    passes: passesOfJob(job),
    keep: metadata ? ["id"] : [],
    update(moment) {
      const wanted = shot.stage(moment);
      if (camera.parent !== wanted) wanted.add(camera);
      camera.lens = wanted.lens;
      if (metadata) records.set(moment.frame, { time: shot.timeOf(moment.frame), ...describeCamera(camera, size) });
    },
    async onFrame(frame) {
      await metadata?.add(frame, records.get(frame.frame)!);
      records.delete(frame.frame);
      onProgress?.(frame.frame - first + 1, count);
    },
  });
  await metadata?.finish();
  return metadata ? [...outputs, resolve(metadata.path)] : outputs;
}

function stage(renderer: Renderer, model: Model, job: Job, task: Task, look: Look): Shot {
  const [pass] = passesOfJob(job);
  const output = outputOf(job, task, 0, pass);
  const run = formatFor(renderer.formats.outputs, output, pass).format.video
    ? "video"
    : job.output.includes("{frame}")
    ? "sequence"
    : undefined;
  try {
    // Which files a model reads is known only now.
    const lost = [...model.files, ...look.sources].find(writtenBy(job, [task]));
    if (lost) throw new BacklotError("OUTPUT_FAILED", `it reads ${quote(lost)}, which its output would replace`);
    return setShot(model, job, look, run);
  } catch (error) {
    throw about(quote(model.name), error, "INVALID_INPUT");
  }
}

/** Does tasks on a renderer in this process. */
export class LocalRunner implements Runner {
  stats: Stats | undefined;
  readonly #onWarning: ((message: string) => void) | undefined;
  #renderer: { key: string; opening: Promise<Renderer> } | undefined;
  #look: { key: string; renderer: Renderer; preparing: Promise<Look> } | undefined;

  constructor(onWarning?: (message: string) => void) {
    this.#onWarning = onWarning;
  }

  async open(job: Job): Promise<Opened> {
    const { device, formats } = await this.#rendererFor(job);
    return { device, formats };
  }

  async run(job: Job, task: Task, hooks: TaskHooks = {}): Promise<TaskResult> {
    const renderer = await this.#rendererFor(job);
    const { input, folder } = task;
    const { root = folder, scene, missingTextures } = job;
    const loading = renderer.load(input, { stream: true, root, scene, missingTextures, signal: hooks.signal });
    loading.catch(() => {}); // It is awaited once the look is known to be sound.
    const look = await this.#lookFor(job, renderer);
    try {
      using model = await loading;
      using shot = stage(renderer, model, job, task, look);
      const outputs = await film(renderer, job, task, shot, hooks);
      return {
        input,
        outputs,
        frames: shot.count,
        sources: [resolve(input), ...model.files, ...look.sources.map((path) => resolve(path))],
      };
    } catch (error) {
      hooks.signal?.throwIfAborted();
      return { input, outputs: [], frames: 0, sources: [], error: asBacklotError(error) };
    } finally {
      this.stats = renderer.stats;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#renderer?.opening.then((renderer) => renderer.close(), () => {});
  }

  /** A renderer that has lost its context or a Worker is replaced. */
  async #rendererFor(job: Job): Promise<Renderer> {
    const options = { device: job.device, limits: job.limit, plugins: pluginsOf(job) };
    const key = JSON.stringify(options);
    const current = this.#renderer;
    const renderer = await current?.opening.catch(() => undefined);
    if (renderer && !renderer.closed && current!.key === key) return renderer;
    // Another task may have opened a new one meanwhile.
    if (this.#renderer === current) {
      const closing = renderer?.close() ?? Promise.resolve();
      this.#renderer = { key, opening: closing.then(() => createRenderer({ ...options, onWarning: this.#onWarning })) };
    }
    return await this.#renderer!.opening;
  }

  #lookFor(job: Job, renderer: Renderer): Promise<Look> {
    const key = JSON.stringify(job);
    if (this.#look?.key === key && this.#look.renderer === renderer) return this.#look.preparing;
    this.#look?.preparing.then((look) => look[Symbol.dispose](), () => {});
    return (this.#look = { key, renderer, preparing: prepareLook(job, renderer) }).preparing;
  }
}
