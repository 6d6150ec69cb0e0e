import type { MessagePort } from "node:worker_threads";
import { GlBuffer } from "../../gpu/buffer.ts";
import type { Context } from "../../gpu/context.ts";
import { Pipeline } from "../../gpu/pipeline.ts";
import { GlTexture } from "../../gpu/texture.ts";
import type { Shader } from "../../material/shader.ts";
import { blaming } from "../../plugin/define.ts";
import type { Graph, Pass } from "../../plugin/graph.ts";
import type { StageHost } from "../stage.ts";
import { Binder } from "./drawing/binder.ts";
import { Painter } from "./drawing/painter.ts";
import { TargetPool } from "./graph/targets.ts";
import { Store } from "./objects/store.ts";
import { Copier, TextureForms } from "./objects/textures.ts";
import { Compiler, Variants } from "./shading/compiler.ts";

/** What the render Worker keeps from one frame to the next. */
export class RenderState {
  readonly context: Context;
  readonly store: Store;
  readonly compiler: Compiler;
  readonly pipeline = new Pipeline();
  readonly copier: Copier;
  readonly forms: TextureForms;
  readonly binder: Binder;
  readonly painter: Painter;
  readonly targets: TargetPool;
  /** The plugins' passes, in the order of their adding. */
  readonly passes: Pass[] = [];
  readonly warn: (message: string) => void;
  /** Counts the commands that change what a scene looks like. */
  revision = 0;
  materialUpdates = 0;
  /** By source, so that a pass that makes its Shader anew each frame still compiles it once. */
  readonly #passShaders = new Map<string, Variants>();
  readonly #knownShaders = new WeakMap<Shader, Variants>();

  constructor(host: StageHost, loaders: MessagePort[]) {
    const context = this.context = host.context;
    this.warn = (message) => host.warn(message);
    this.store = new Store(host, loaders);
    this.compiler = new Compiler(context);
    this.copier = new Copier(context);
    this.forms = new TextureForms(context, this.copier);
    this.binder = new Binder(context, this.pipeline, this.store, this.forms);
    this.painter = new Painter(context, this.pipeline, this.binder);
    this.targets = new TargetPool(context);
    for (const plugin of host.plugins) blaming(plugin.name, () => plugin.render?.(this.#graphFor(plugin.name)))();
  }

  variantsOf(shader: Shader): Variants {
    return this.#knownShaders.getOrInsertComputed(
      shader,
      ({ data }) =>
        this.#passShaders.getOrInsertComputed(JSON.stringify(data), () => new Variants(this.compiler, data, false)),
    );
  }

  #graphFor(plugin: string): Graph {
    const { context, compiler, passes } = this;
    return {
      gpu: {
        software: context.software,
        texture: (descriptor) => GlTexture.create(context, descriptor),
        buffer: () => new GlBuffer(context, "stream"),
      },
      add(pass) {
        const { reads, when } = pass;
        passes.push({
          ...pass,
          reads: typeof reads === "function" ? blaming(plugin, reads.bind(pass)) : reads,
          when: when && blaming(plugin, when.bind(pass)),
          run: blaming(plugin, pass.run.bind(pass)),
        });
      },
      include: (name, glsl) => void compiler.includes.set(name, glsl),
      toneMapping: (name, glsl) => void compiler.toneMappings.set(name, glsl),
    };
  }
}
