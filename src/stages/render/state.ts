import type { MessagePort } from "node:worker_threads";
import { GL } from "../../../ffi/gl.ts";
import { CORE_OUTPUTS, type OutputDefinition } from "../../data/output.ts";
import { GlBuffer } from "../../gpu/buffer.ts";
import type { Context } from "../../gpu/context.ts";
import { Pipeline } from "../../gpu/pipeline.ts";
import type { Shader } from "../../material/shader.ts";
import type { Gpu } from "../../plugin/graph.ts";
import type { StageHost } from "../stage.ts";
import { Binder } from "./drawing/binder.ts";
import { createPassTexture } from "./drawing/mipmaps.ts";
import { Painter } from "./drawing/painter.ts";
import { TargetPool } from "./graph/targets.ts";
import { Store } from "./objects/store.ts";
import { Copier, TextureForms } from "./objects/textures.ts";
import { RenderPlugins } from "./plugins.ts";
import { Progress } from "./progress.ts";
import { Compiler, Variants } from "./shading/compiler.ts";

/** What the render Worker keeps from one frame to the next. */
export class RenderState {
  readonly context: Context;
  /** The longest side that can be drawn at once. */
  readonly deviceSide: number;
  readonly store: Store;
  readonly compiler: Compiler;
  readonly pipeline = new Pipeline();
  readonly copier: Copier;
  readonly forms: TextureForms;
  readonly binder: Binder;
  readonly painter: Painter;
  readonly targets: TargetPool;
  readonly plugins: RenderPlugins;
  readonly progress = new Progress();
  /** What frames can give, as the caller's plugins declared it. */
  outputs: Readonly<Record<string, OutputDefinition>> = CORE_OUTPUTS;
  materialUpdates = 0;
  /** Counts the commands that change what some scene looks like. */
  #changes = 0;
  /** The last of those for each handle. One under `undefined` may have reached any scene. */
  readonly #lastChanges = new Map<number | undefined, number>();
  /** By source, so that a pass that makes its Shader anew each frame still compiles it once. */
  readonly #passShaders = new Map<string, Variants>();
  readonly #knownShaders = new WeakMap<Shader, Variants>();

  constructor(host: StageHost, loaders: MessagePort[]) {
    const context = this.context = host.context;
    this.deviceSide = Math.min(
      ...[GL.MAX_TEXTURE_SIZE, GL.MAX_FRAMEBUFFER_WIDTH, GL.MAX_FRAMEBUFFER_HEIGHT].map((name) => context.limit(name)),
    );
    this.store = new Store(host, loaders);
    this.compiler = new Compiler(context);
    this.copier = new Copier(context);
    this.forms = new TextureForms(context, this.copier);
    this.binder = new Binder(context, this.pipeline, this.store, this.forms);
    this.painter = new Painter(context, this.pipeline, this.binder);
    this.targets = new TargetPool((descriptor) => createPassTexture(this, descriptor));
    const gpu: Gpu = {
      software: context.software,
      texture: (descriptor) => createPassTexture(this, descriptor),
      buffer: () => new GlBuffer(context, "storage"),
    };
    this.plugins = new RenderPlugins(host.plugins, gpu, this.compiler);
  }

  noteChange(handle?: number): void {
    this.#lastChanges.set(handle, ++this.#changes);
  }

  forgetChanges(handle: number): void {
    this.#lastChanges.delete(handle);
  }

  lastChangeOf(handles: Iterable<number>): number {
    let last = this.#lastChanges.get(undefined) ?? 0;
    for (const handle of handles) last = Math.max(last, this.#lastChanges.get(handle) ?? 0);
    return last;
  }

  variantsOf(shader: Shader): Variants {
    return this.#knownShaders.getOrInsertComputed(
      shader,
      ({ data }) =>
        this.#passShaders.getOrInsertComputed(JSON.stringify(data), () => new Variants(this.compiler, data, false)),
    );
  }
}
