import { BacklotError } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import { Watchdog } from "../base/waiting.ts";
import type { Info } from "../info/info.ts";
import { addedPlugins, catalogOf } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import { fieldsOf, textOf } from "../job/paths.ts";
import { sharedFields } from "../job/shots.ts";
import type { Task } from "../job/task.ts";
import { createRenderer } from "../library.ts";
import type { Texture } from "../material/texture.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { RendererOptions } from "../renderer/start.ts";
import type { Stats } from "../renderer/stats.ts";
import type { Model } from "../scene/model.ts";
import { type Delivery, type DrawContext, drawShot } from "../shot/draw.ts";
import { loadInput, loadOptionsOf, type ShotContext } from "../shot/input.ts";
import { checkDrawable, type Look, prepareLook } from "../shot/look.ts";
import { setUpShot } from "../shot/shot.ts";
import { runOf } from "../shot/timeline.ts";
import { examine } from "./examiner.ts";
import { type Lease, Leases } from "./leases.ts";
import {
  DEFAULT_TIMEOUT_SECONDS,
  inJobTerms,
  type Opened,
  type Outcome,
  type Runner,
  type TaskEvent,
  type TaskHooks,
  timeoutMessage,
} from "./runner.ts";

/** A renderer, with the looks that have been prepared on it. */
interface Warm {
  renderer: Renderer;
  looks: Leases<Look>;
  /** The models that a set's shots share. */
  models: Leases<Model>;
}

const SPARE_RENDERERS = 1;
const SPARE_MODELS = 1;
const SPARE_LOOKS = 4;

/** The part of a job that decides which renderer can do it. */
export function rendererOptionsOf(job: CheckedJob): RendererOptions {
  return { device: job.device, plugins: addedPlugins(job), without: job.without };
}

/** A copy keeps its meshes and textures on the device, so the lease need not outlast its making. */
async function copyOfShared(context: ShotContext, { models }: Warm): Promise<Model> {
  const key = JSON.stringify([context.task.set, await loadOptionsOf(context)]);
  await using shared = await models.take(key, () => loadInput(context));
  return shared.value.clone({ materials: true });
}

/** Does tasks on renderers in this process. */
export class LocalRunner implements Runner {
  stats: Stats | undefined;
  /** Whether a task that was stopped still occupies a renderer. */
  stuck = false;
  readonly #supervised: boolean;
  readonly #renderers = new Leases<Warm>(
    SPARE_RENDERERS,
    ({ renderer }) => !renderer.closed && !renderer.stuck,
    ({ renderer }) => renderer.close(),
  );

  /** A supervisor keeps the time itself. */
  constructor({ supervised = false } = {}) {
    this.#supervised = supervised;
  }

  async open(job: CheckedJob): Promise<Opened> {
    await using warm = await this.#rendererFor(job);
    const { device, formats, techniques, toneMappings } = warm.value.renderer;
    return { device, formats, techniques, toneMappings };
  }

  describe(job: CheckedJob, task: Task, { signal }: TaskHooks = {}): Promise<Info> {
    return this.#examining(examine("describe", job, task, signal), signal);
  }

  measure(job: CheckedJob, task: Task, { signal }: TaskHooks = {}): Promise<Vec3> {
    return this.#examining(examine("measure", job, task, signal), signal);
  }

  inspect(job: CheckedJob, task: Task, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#do(job, task, undefined, hooks);
  }

  run(job: CheckedJob, task: Task, delivery: Delivery, hooks: TaskHooks = {}): Promise<Outcome> {
    return this.#do(job, task, delivery, hooks);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#renderers[Symbol.asyncDispose]();
  }

  /** A parser that was stopped may never let go of its thread. */
  #examining<Finding>(finding: Promise<Finding>, signal: AbortSignal | undefined): Promise<Finding> {
    return finding.finally(() => this.stuck ||= signal?.aborted === true);
  }

  async #do(job: CheckedJob, task: Task, delivery: Delivery | undefined, hooks: TaskHooks): Promise<Outcome> {
    await using warm = await this.#rendererFor(job);
    const { renderer } = warm.value;
    const stop = new AbortController();
    const { timeout = DEFAULT_TIMEOUT_SECONDS } = job;
    using watchdog = new Watchdog(
      this.#supervised ? Infinity : timeout,
      () => stop.abort(new BacklotError("TIMEOUT", timeoutMessage(timeout))),
    );
    watchdog.feed();
    const emit = (event: TaskEvent): void => {
      if (stop.signal.aborted) return;
      watchdog.feed();
      hooks.onEvent?.(event);
    };
    const signal = AbortSignal.any([stop.signal, ...hooks.signal ? [hooks.signal] : []]);
    const context: DrawContext = {
      renderer,
      loader: renderer,
      job,
      task,
      signal,
      onWarning: (message) => emit({ type: "warning", message }),
    };

    const sides = Promise.withResolvers<() => Map<Texture, number>>();
    const loading = task.set
      ? copyOfShared(context, warm.value)
      : loadInput(context, async () => (await sides.promise)());
    // However the task ends, its model goes and nothing more is heard of it.
    using _ = {
      [Symbol.dispose]: () => {
        stop.abort();
        sides.resolve(() => new Map());
        loading.then((model) => model.dispose(), () => {});
      },
    };
    loading.catch(() => {}); // It is awaited once the look is known to be sound.
    await using look = await untilAborted(this.#lookFor(job, warm.value), signal)
      .catch((error) => Promise.reject(hooks.signal?.aborted ? error : inJobTerms(error)));
    try {
      using ready = await setUpShot(context, await loading, look.value, runOf(renderer.formats, job, task));
      sides.resolve(ready.textureSides);
      const { plan: { count: frames }, sources, up, depthScale } = ready;
      const { mentionedFiles: mentioned, variants } = ready.shot.model;
      const shot = { frames, sources, choices: [up, depthScale], mentioned, variants };
      emit({ type: "loaded", shot });
      if (delivery) {
        await drawShot(context, ready, look.value.catalog, {
          ...delivery,
          onCamera: (towards) => emit({ type: "camera", towards }),
          onFiles: (files) => emit({ type: "files", files }),
          onRecords: (records) => emit({ type: "records", ...records }),
          onFrame: (done) => emit({ type: "frame", done }),
        });
      }
      return { shot };
    } catch (error) {
      hooks.signal?.throwIfAborted();
      return { error: inJobTerms(stop.signal.reason ?? error) };
    } finally {
      this.stats = renderer.stats;
      this.stuck ||= renderer.stuck && signal.aborted;
    }
  }

  #rendererFor(job: CheckedJob): Promise<Lease<Warm>> {
    const options = rendererOptionsOf(job);
    return this.#renderers.take(JSON.stringify(options), async () => ({
      // Each task has a time limit and a listener of its own.
      renderer: await createRenderer({ ...options, timeoutSeconds: Infinity }),
      models: new Leases<Model>(SPARE_MODELS, () => true, (model) => model.dispose()),
      looks: new Leases<Look>(SPARE_LOOKS, (look) => look.isCurrent(), (look) => look[Symbol.dispose]()),
    }));
  }

  async #lookFor(job: CheckedJob, { renderer, looks }: Warm): Promise<Lease<Look>> {
    checkDrawable(job, renderer);
    const catalog = await catalogOf(job);
    const shared = sharedFields(job, catalog.options);
    const bearing = { ...fieldsOf(shared, catalog.options, ({ changes }) => changes !== "nothing"), limit: job.limit };
    return await looks.take(textOf([Deno.cwd(), bearing]), () => prepareLook(job, catalog, renderer));
  }
}

/** A lease that comes too late is given back. */
function untilAborted<Value>(taking: Promise<Lease<Value>>, signal: AbortSignal): Promise<Lease<Value>> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
    taking.then((lease) => signal.aborted ? lease[Symbol.asyncDispose]() : resolve(lease), reject);
  });
}
