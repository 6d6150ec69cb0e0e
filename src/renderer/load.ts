import { basename } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import { checkChoice, checkKeys } from "../base/names.ts";
import type { LoadProgress } from "../channel/protocol.ts";
import type { AssetOptions, ModelBytes } from "../data/asset.ts";
import { changeLimits, type Limits } from "../data/limits.ts";
import { buffersIn, copyOf } from "../data/transfer.ts";
import type { Texture } from "../material/texture.ts";
import type { Model } from "../scene/model.ts";
import { type Builders, buildModel } from "./build_model.ts";
import type { Workers } from "./workers.ts";
import type { ResourceMirror } from "./resource_mirror.ts";

/** How to load a model. */
export interface LoadOptions extends AssetOptions {
  /**
   * Gives the model as soon as its nodes are known, while its textures still decode. A saved or read frame waits for
   * those, and rejects if one of them fails; a window draws what has arrived.
   */
  stream?: boolean;
  /**
   * With `stream` and `resolution`, it is called if a texture is very large. It gives the longest side that is needed of each
   * that may be smaller than its file has it.
   */
  textureSides?(): Promise<ReadonlyMap<Texture, number>>;
  /** Of the loads that are waiting for a loader, the highest goes first; 0 by default. */
  priority?: number;
  /** Cancels the load, unless it has given its model already. Whatever it had uploaded is freed. */
  signal?: AbortSignal;
  /** Called with how far it has come, from 0 to 1. Reading and parsing count as the first half. */
  onProgress?(fraction: number): void;
  /** Changes to the renderer's limits, for this model. */
  limits?: Partial<Limits>;
  /** Receives this model's warnings, in place of the renderer's listener. */
  onWarning?(message: string): void;
}

const OPTIONS = [
  "root",
  "followLink",
  "scene",
  "missingTextures",
  "outputs",
  "resolution",
  "keepAxes",
  "guessUp",
  "entry",
  "stream",
  "textureSides",
  "priority",
  "signal",
  "onProgress",
  "limits",
  "onWarning",
];

/** A loader parses one model while the images of another decode on other threads. */
const LOADS_PER_LOADER = 2;

/** Gives each load its turn on a loader. They wait here and not there, so that a later, more urgent one can pass. */
export class Loads {
  readonly #workers: Workers;
  readonly #resources: ResourceMirror;
  readonly #builders: Builders;
  readonly #waiting: { priority: number; start(): Promise<unknown> }[] = [];
  #running = 0;

  constructor(workers: Workers, resources: ResourceMirror, builders: Builders) {
    this.#workers = workers;
    this.#resources = resources;
    this.#builders = builders;
  }

  async load(model: string | ModelBytes, options: LoadOptions): Promise<Model> {
    checkKeys("loading", options, OPTIONS);
    const { signal, priority = 0, missingTextures = "error", resolution = 1, entry = "" } = options;
    checkChoice("a choice for `missingTextures`", missingTextures, ["error", "skip"]);
    checkArgument(resolution > 0, "`resolution` must be a number of pixels");
    checkArgument(typeof entry === "string", "`entry` must be a path within the archive");
    signal?.throwIfAborted();
    const result = Promise.withResolvers<Model>();
    const abort = (): void => result.reject(signal!.reason);
    signal?.addEventListener("abort", abort);
    const place = this.#waiting.findLastIndex((other) => other.priority >= priority) + 1;
    this.#waiting.splice(place, 0, {
      priority,
      start: () => {
        const running = this.#run(model, options, result.resolve).catch(result.reject);
        // One that waits for its caller gives up its turn, since the caller may load another first.
        return options.textureSides ? Promise.race([running, result.promise.catch(() => {})]) : running;
      },
    });
    this.#startNext();
    return await result.promise.finally(() => signal?.removeEventListener("abort", abort));
  }

  #startNext(): void {
    if (this.#running === LOADS_PER_LOADER * this.#workers.loaders.length || this.#waiting.length === 0) return;
    this.#running++;
    this.#waiting.shift()!.start().then(() => {
      this.#running--;
      this.#startNext();
    });
  }

  /** Settles when the loader has finished, which for a stream is after it has given the model. */
  async #run(
    input: string | ModelBytes,
    { stream, textureSides, signal, onProgress, onWarning, limits: changes, root, priority: _, ...forParser }:
      LoadOptions,
    give: (model: Model) => void,
  ): Promise<void> {
    signal?.throwIfAborted();
    if (this.#workers.stoppedBy) throw this.#workers.stoppedBy;
    const loader = this.#workers.idlestLoader;
    const load = loader.nextRequest;
    let building: Promise<Model> | undefined;
    let loading: Promise<void> | undefined;
    let given = false;
    const hand = (model: Model): void => {
      given = !signal?.aborted;
      if (given) give(model);
    };
    const cancel = (): void => {
      if (given || this.#workers.stoppedBy) return;
      loader.commands.write("cancel", { load });
      loader.commands.commit();
      if (loading) this.#workers.giveUp(loading);
    };
    signal?.addEventListener("abort", cancel);
    try {
      const options = { ...forParser, root: root === undefined ? undefined : absolutePath(root) };
      const name = basename(typeof input === "string" ? input : input.name);
      const receive = (progress: LoadProgress): void => {
        if ("asset" in progress) {
          building = buildModel(name, progress.asset, this.#builders, this.#resources, onWarning!);
          // Without a model the caller would never say which sides it needs, and the loader would wait for them.
          building.then(stream ? hand : undefined, cancel);
          if (progress.held) Promise.try(textureSides!).catch(() => new Map()).then(release);
        }
        const fraction = "asset" in progress ? 0.5 : 0.5 + 0.5 * progress.textures;
        if (fraction < 1 && !signal?.aborted) onProgress?.(fraction);
      };
      const release = (sides: ReadonlyMap<Texture, number>): void => {
        if (this.#workers.stoppedBy) return;
        const live = [...sides].filter(([{ disposed }]) => !disposed);
        loader.commands.write("releaseTextures", {
          load,
          sides: live.flatMap(([texture, side]) => [this.#resources.texture(texture, true), side]),
        });
        loader.commands.commit();
      };
      const command = {
        model: copyOf(input),
        options,
        holds: Number(!!textureSides),
        limits: changeLimits(this.#workers.limits, changes),
      };
      loading = loader.request("loadAsset", command, { onProgress: receive, onWarning }, buffersIn(command));
      await loading.catch(async (error) => {
        await building; // Its failure is the cause, where there is one.
        throw error;
      });
      const model = await building!;
      if (!signal?.aborted) onProgress?.(1);
      if (!given) hand(model);
    } finally {
      signal?.removeEventListener("abort", cancel);
      await building?.then((model) => given || model.dispose(), () => {});
    }
  }
}
