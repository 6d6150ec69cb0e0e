import { BacklotError, checkArgument, printWarning } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import type { Size } from "../base/math.ts";
import { checkKeys } from "../base/names.ts";
import type { StageCounters } from "../channel/protocol.ts";
import { type Bytes, isInMemory, isPacked, modelOf } from "../data/bytes.ts";
import { changeLimits } from "../data/limits.ts";
import type { SceneDescription } from "../data/scene_description.ts";
import type { Device } from "../gpu/devices.ts";
import { Material } from "../material/material.ts";
import type { Shader } from "../material/shader.ts";
import type { StorageBuffer } from "../material/storage_buffer.ts";
import { pictureSize, Texture } from "../material/texture.ts";
import type { PluginList } from "../plugin/manifest.ts";
import type { Setup } from "../plugin/set_up.ts";
import type { Camera } from "../scene/camera.ts";
import type { Environment } from "../scene/environment.ts";
import type { Mesh } from "../scene/mesh.ts";
import type { Model } from "../scene/model.ts";
import type { Scene } from "../scene/scene.ts";
import { type Destination, destinationOf, type OutputPath } from "./destination.ts";
import { FileSet } from "./files.ts";
import { definitionOf, type Formats } from "./formats.ts";
import {
  arrayFormat,
  type ColorType,
  type DrawOptions,
  type Frame,
  type FrameInfo,
  type Moment,
  passesOf,
  type PassName,
  type ReadOptions,
  regionOf,
  type RunOptions,
  type SaveOptions,
  type SizeOfFrame,
} from "./frame.ts";
import type { LiveWindow } from "./live_window.ts";
import { type LoadOptions, Loads } from "./load.ts";
import { type Hit, hitReader } from "./pick.ts";
import { ResourceMirror } from "./resource_mirror.ts";
import { type Drawers, runFrames } from "./run.ts";
import { saveFrames } from "./save.ts";
import { type RendererOptions, start } from "./start.ts";
import type { Stats } from "./stats.ts";
import { type FrameSubject, type Read, Submitter } from "./submit.ts";
import { Views } from "./views.ts";
import type { WindowSystem } from "./window_system.ts";
import type { Workers } from "./workers.ts";

const DRAW_OPTIONS = ["size", "passes", "time", "frame", "fps", "antialias", "normalSpace", "only", "tile", "opaque"];
const CALL_OPTIONS = ["limits", "onWarning", "onProgress", "signal"];
const RUN_OPTIONS = ["count", "update", "shutter", "timeOf"];
const READ_OPTIONS = [...DRAW_OPTIONS, ...CALL_OPTIONS, "channels", "type", "region"];
const SAVE_OPTIONS = [
  ...DRAW_OPTIONS,
  ...CALL_OPTIONS,
  ...RUN_OPTIONS,
  "quality",
  "encoder",
  "depthScale",
  "depthClip",
  "sound",
  "keep",
  "onFrame",
];

/** Opens a renderer with exactly the given plugins. `createRenderer` adds the default ones. */
export let openRenderer: (options: RendererOptions, plugins: PluginList, windows?: WindowSystem) => Promise<Renderer>;

/**
 * Draws scenes on Workers of its own. `createRenderer` makes one. Each call takes what it needs of the scene before it
 * returns, so the scene may be changed at once, while the frame is still being drawn.
 */
export class Renderer implements AsyncDisposable {
  /** What it draws on. */
  readonly device: Device;
  /** The shaders that its plugins registered, which presets may name. */
  readonly shaders: readonly Shader[];
  /** The choices for `scene.toneMapping`. */
  readonly toneMappings: readonly string[];
  /** The choices for `scene.technique`. */
  readonly techniques: readonly string[];
  /** What it can read, draw and write. */
  readonly formats: Formats;
  readonly #workers: Workers;
  readonly #resources: ResourceMirror;
  readonly #views: Views;
  /** The calls that `close` lets finish. */
  readonly #calls = new Set<Promise<unknown>>();
  readonly #loads: Loads;
  readonly #submitter: Submitter;
  readonly #onWarning: (message: string) => void;
  #window: LiveWindow | undefined;
  #size!: Size;
  #closed: Promise<void> | undefined;

  private constructor(
    workers: Workers,
    { shaders, composers, backgrounds, settings, outputs }: Setup,
    size: Size,
    onWarning: (message: string) => void,
  ) {
    const { loader, render, readback } = workers.abilities;
    this.#workers = workers;
    this.#onWarning = onWarning;
    this.#resources = new ResourceMirror(workers);
    this.#views = new Views(workers, this.#resources, { backgrounds, settings });
    this.#loads = new Loads(workers, this.#resources, { shaders, composers });
    this.#submitter = new Submitter(workers, this.#views);
    this.device = workers.device;
    this.shaders = shaders.ready;
    this.formats = { inputs: loader.extensions, outputs: readback.formats, passes: outputs };
    this.toneMappings = render.toneMappings;
    this.techniques = render.techniques;
    this.size = size;
  }

  // Set here, where it may reach what is private without becoming part of the class's public face.
  static {
    openRenderer = async (options, plugins, windows) => {
      const { workers, setup, size } = await start(options, plugins, windows?.openDisplay());
      const renderer = new Renderer(workers, setup, size, options.onWarning ?? printWarning);
      try {
        renderer.#window = windows?.openWindow(
          workers,
          renderer.#submitter,
          { ...options, size },
          () => renderer.close(),
        );
      } catch (error) {
        await renderer.close();
        throw error;
      }
      return renderer;
    };
  }

  /** The size of frames that are not given their own. Frames in flight keep theirs. */
  get size(): Size {
    return this.#size;
  }
  set size(size: Size | number) {
    this.#size = Object.freeze([...pictureSize(size)]);
  }

  /** Its window. It must have been created with `window`. */
  get window(): LiveWindow {
    checkArgument(this.#window, "this renderer has no window. Create it with `window: true`.");
    return this.#window;
  }

  /** Whether it has been closed, or has failed and takes no more work. */
  get closed(): boolean {
    return this.#closed !== undefined || this.#workers.stoppedBy !== undefined;
  }

  /** Whether a call that was aborted still occupies it. Later calls wait behind that one, so open another. */
  get stuck(): boolean {
    return this.#workers.stuck;
  }

  /** Time per stage, fence waits, live GL objects, and the last frame's draws and state changes. */
  get stats(): Stats {
    const { loaders, render, readback } = this.#workers;
    const loader = { ...loaders[0].counters };
    for (const { counters } of loaders.slice(1)) {
      for (const key of Object.keys(loader) as (keyof StageCounters)[]) loader[key] += counters[key];
    }
    return { ...this.#submitter.totals, loader, render: render.counters, readback: readback.counters };
  }

  /** Reads a model, from a file or from memory. Add the result to a scene, and dispose of it when it is no longer needed. */
  load(model: string | URL | Bytes | SceneDescription, options: LoadOptions = {}): Promise<Model> {
    return this.#call(async () => {
      const told = { ...options, onWarning: options.onWarning ?? this.#onWarning };
      if (typeof model === "string" || model instanceof URL) return this.#loads.load(absolutePath(model), told);
      checkArgument(isInMemory(model), "`load` takes a path, bytes, a Blob, { name, bytes } or a scene");
      return this.#loads.load(isPacked(model) ? model : await modelOf(model, Deno.cwd()), told);
    });
  }

  /** Reads and filters an environment, or reads a texture, now and not when a frame first needs it. */
  preload(
    resource: Environment | Texture,
    { limits, srgb = true }: Pick<LoadOptions, "limits"> & { srgb?: boolean } = {},
  ): Promise<void> {
    return this.#call(() => {
      this.#resources.beginFrame(changeLimits(this.#workers.limits, limits));
      if (resource instanceof Texture) this.#resources.texture(resource, srgb);
      else this.#views.environment(resource, false);
      return this.#resources.loading(resource instanceof Texture ? resource : resource.lighting);
    });
  }

  /** Draws one frame and gives its pixels. */
  render<Pass extends PassName = "color", Type extends ColorType = "uint8">(
    scene: Scene,
    camera: Camera,
    options: ReadOptions<Pass, Type> = {},
  ): Promise<Frame<Pass, Type>> {
    return this.#call(() => {
      const forRuns = RUN_OPTIONS.find((name) => (options as Record<string, unknown>)[name] !== undefined);
      checkArgument(!forRuns, `\`render\` draws one frame, so it takes no \`${forRuns}\`. \`frames\` and \`save\` do.`);
      return this.#read(scene, camera, options, { frame: options.frame ?? 0, time: options.time ?? 0 });
    });
  }

  /**
   * Draws `count` frames, or until the loop is left. Several are in flight at once, so the next ones are drawn and
   * read back while the loop's body works on this one.
   */
  frames<Pass extends PassName = "color", Type extends ColorType = "uint8">(
    scene: Scene,
    camera: Camera,
    options: ReadOptions<Pass, Type> & RunOptions = {},
  ): AsyncGenerator<Frame<Pass, Type>, void> {
    return runFrames(this.#workers, options, {
      ...this.#drawersFor(() => scene, camera, options, () => this.#sizeFor(options)),
      draw: (moment) => this.#call(() => this.#read(scene, camera, options, moment)),
    });
  }

  /**
   * Draws one frame, or `count` of them, into files whose extension picks the format. Each file appears whole or not
   * at all. Gives their names. A function in place of the scene is asked for one after each `update`.
   */
  save<Kept extends PassName = never>(
    path: OutputPath | Destination,
    shown: Scene | (() => Scene),
    camera: Camera,
    options: SaveOptions<Kept> = {},
  ): Promise<string[]> {
    return this.#call(() => {
      checkKeys("saving", options, SAVE_OPTIONS);
      const { size: given } = options;
      const scene = typeof shown === "function" ? shown : (): Scene => shown;
      const common = typeof given === "function" ? undefined : this.#sizeFor({ size: given });
      const sizeOf = (frame: number, beside?: number): Size =>
        common ?? this.#sizeFor({ size: (given as SizeOfFrame)(frame, beside) });
      const kept = options.keep?.length ? this.#arrayReads({ passes: options.keep }) : [];
      const draw = (moment: Moment, reads: Read[]): Promise<FrameInfo> =>
        this.#submitter.draw({ ...options, scene: scene(), camera, size: sizeOf(moment.frame), moment }, [
          ...reads,
          ...kept,
        ]);
      const settings = { ...options, sizeOf, onWarning: options.onWarning ?? this.#onWarning };
      const files = new FileSet(this.#workers, this.formats, destinationOf(path), settings);
      const passes = [...passesOf(options), ...options.keep ?? []];
      return saveFrames(this.#workers, files, {
        ...this.#drawersFor(scene, camera, { ...options, passes }, sizeOf),
        draw,
      }, options);
    });
  }

  /** What lies under a pixel, counted from the top left, or undefined for the background. It reads that pixel alone. */
  async pick(
    scene: Scene,
    camera: Camera,
    x: number,
    y: number,
    options: Pick<DrawOptions, "size" | "time" | "frame"> = {},
  ): Promise<Hit | undefined> {
    const region = { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 };
    const reading = this.render(scene, camera, { ...options, region, passes: ["depth", "normal", "id"] });
    return await reading.then(hitReader(camera, this.#sizeFor(options), region.x, region.y));
  }

  /**
   * Runs a material's compute shader in as many work groups as cover `invocations`. Calls take effect in the order that
   * they are made, so a frame may follow without this being awaited.
   */
  compute(material: Material, invocations: number | readonly number[]): Promise<void> {
    return this.#call(() => {
      const counts = [invocations].flat();
      checkArgument(
        counts.length <= 3 && counts.every((count) => Number.isInteger(count) && count >= 0),
        "invocations are up to three whole numbers",
      );
      const command = { material: this.#handleOf(material, "compute"), invocations: counts };
      return this.#paced(this.#workers.render.request("compute", command));
    });
  }

  /** Runs a material's feedback shader on each vertex of a mesh, and keeps its outputs in a buffer. */
  transformFeedback(material: Material, from: Mesh, into: StorageBuffer): Promise<void> {
    return this.#call(() => {
      const handles = {
        material: this.#handleOf(material, "feedback"),
        mesh: this.#resources.mesh(from),
        buffer: this.#resources.buffer(into),
      };
      return this.#paced(this.#workers.render.request("transformFeedback", handles));
    });
  }

  /** A buffer's bytes, or some of them, as the calls made so far leave them. */
  read(
    buffer: StorageBuffer,
    { offset = 0, bytes = buffer.byteLength - offset }: { offset?: number; bytes?: number } = {},
  ): Promise<ArrayBuffer> {
    return this.#call(() => {
      const within = offset >= 0 && bytes > 0 && offset + bytes <= buffer.byteLength && offset % 4 === 0 &&
        bytes % 4 === 0;
      checkArgument(
        within,
        `${bytes} bytes from ${offset} on are not whole words within the buffer's ${buffer.byteLength}`,
      );
      return this.#submitter.readBuffer(this.#resources.buffer(buffer), offset, bytes);
    });
  }

  /** Lets the calls in progress finish, then frees everything that the renderer holds. */
  close(): Promise<void> {
    return this.#closed ??= Promise.allSettled(this.#calls).then(() => {
      this.#resources.close();
      return this.#workers.stop();
    });
  }

  /** Calls `close()`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #checkOpen(): void {
    if (this.#workers.stoppedBy) throw this.#workers.stoppedBy;
    if (this.#closed) throw new BacklotError("DISPOSED", "the renderer is closed");
  }

  /** Runs `work` at once. The user's promise is apart from the tracked one, so an ignored failure is still reported. */
  async #call<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#checkOpen();
    const call = work();
    this.#calls.add(call);
    try {
      return await call;
    } finally {
      this.#calls.delete(call);
    }
  }

  #sizeFor({ size = this.#size }: DrawOptions): Size {
    return pictureSize(size);
  }

  #paced(work: Promise<void>): Promise<void> {
    this.#workers.holdBack();
    return this.#workers.timed(work);
  }

  #arrayReads(options: ReadOptions): Read[] {
    return passesOf(options).map((output) => (
      { output, ...arrayFormat(output, definitionOf(this.formats, output).kind, options) }
    ));
  }

  async #read<Result>(scene: Scene, camera: Camera, options: ReadOptions, moment: Moment): Promise<Result> {
    checkKeys("a frame", options, [...READ_OPTIONS, ...RUN_OPTIONS]);
    options.signal?.throwIfAborted();
    const size = this.#sizeFor(options);
    const region = regionOf(options.region, size);
    const reads = this.#arrayReads(options).map((read) => ({ ...read, region }));
    const drawing = this.#submitter.draw({ ...options, scene, camera, size, moment }, reads);
    return await this.#workers.abortable(drawing, options.signal) as Result;
  }

  #drawersFor(
    scene: () => Scene,
    camera: Camera,
    options: Omit<DrawOptions, "size">,
    sizeOf: (frame: number, beside?: number) => Size,
  ): Omit<Drawers<unknown>, "draw"> {
    const subjectAt = (moment: Moment): FrameSubject => ({
      ...options,
      scene: scene(),
      camera,
      size: sizeOf(moment.frame, moment.beside),
      moment,
    });
    const outputs = [options.passes ?? []].flat().flatMap((pass) => this.formats.passes[pass] ?? []);
    const neighbours = [...Map.groupBy(outputs.filter(({ motion }) => motion), ({ motion }) => motion!)];
    // Next to nothing is read of a pose.
    const reads = this.#arrayReads({}).map((read) => ({ ...read, region: { x: 0, y: 0, width: 1, height: 1 } }));
    return {
      expose: (moment) => this.#workers.abortable(this.#submitter.draw(subjectAt(moment), reads), options.signal),
      neighbours: neighbours.map(([neighbour, some]) => ({
        step: neighbour === "next" ? 1 : -1,
        keep: (moment) =>
          this.#submitter.keepNeighbour(subjectAt(moment), neighbour, some.some(({ visibility }) => visibility)),
      })),
    };
  }

  #handleOf(material: Material, kind: "compute" | "feedback"): number {
    checkArgument(
      material instanceof Material && material.shader.data.kind === kind,
      `this takes a Material whose Shader has \`${kind}\``,
    );
    this.#resources.beginFrame(this.#workers.limits);
    return this.#resources.material(material);
  }
}
