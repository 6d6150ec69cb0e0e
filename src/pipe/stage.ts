// A renderer and a scene that a client keeps open, for loops that render and compare. Each view says where every model is.
import { resolve } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { finiteNumbers, type Matrix, type Size } from "../base/math.ts";
import { compose, decompose } from "../base/transform.ts";
import type { ModelBytes } from "../data/asset.ts";
import type { Device } from "../gpu/devices.ts";
import { addedPlugins, type PluginChoice } from "../job/catalog.ts";
import { createRenderer } from "../library.ts";
import type { DrawOptions } from "../renderer/frame.ts";
import type { LoadOptions } from "../renderer/load.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { Camera } from "../scene/camera.ts";
import { Environment, STUDIOS } from "../scene/environment.ts";
import type { Model } from "../scene/model.ts";
import type { Node } from "../scene/node.ts";
import type { OpenCvCamera } from "../scene/opencv.ts";
import { Scene } from "../scene/scene.ts";
import type { Tell } from "../wire/messages.ts";

interface Settings extends PluginChoice {
  size: Size;
  device?: string | number;
  /** A studio's name, "none", or a path. */
  env?: string;
  /** What that path is relative to. */
  folder: string;
  scene: Pick<Scene, "background" | "toneMapping" | "exposure" | "technique" | "settings">;
}

interface Placing {
  key: number;
  /** From the model to the world, column by column. */
  matrix: Matrix;
  visible: boolean;
  variant: string | number | null;
  animation: string | number | null;
  time: number;
}

interface View {
  camera: OpenCvCamera;
  models: Placing[];
}

/** Allows for a rotation that was printed with four decimals. */
const TOLERANCE = 1e-3;

function place(node: Node, given: Matrix): void {
  const matrix = finiteNumbers("a pose", given, 16);
  const { position, rotation, scale } = decompose(matrix);
  const rebuilt = compose({ position, rotation, scale });
  const slack = TOLERANCE * Math.max(...scale.map(Math.abs));
  checkArgument(
    matrix.every((value, at) => Math.abs(value - rebuilt[at]) <= (at % 4 === 3 ? TOLERANCE : slack)),
    "a pose must scale along the model's axes, rotate and translate, with 0, 0, 0, 1 as its last row",
  );
  Object.assign(node, { position, rotation, scale });
}

export class Stage {
  readonly #renderer: Renderer;
  readonly #scene: Scene;
  readonly #models = new Map<number, Model>();
  /** Changing a variant is too slow to do for every view. */
  readonly #variants = new WeakMap<Model, Placing["variant"]>();

  private constructor(renderer: Renderer, scene: Scene) {
    this.#renderer = renderer;
    this.#scene = scene;
  }

  static async open({ size, device, env = "studio", folder, scene: look, ...plugins }: Settings): Promise<Stage> {
    const panorama = STUDIOS.some((name) => name === env) ? env : resolve(folder, env);
    const scene = new Scene({ ...look, environment: env === "none" ? null : new Environment(panorama) });
    const renderer = await createRenderer({ size, device, plugins: addedPlugins(plugins), without: plugins.without });
    if (scene.environment) await renderer.preload(scene.environment);
    return new Stage(renderer, scene);
  }

  get device(): Device {
    return this.#renderer.device;
  }

  async load(
    { key, model: input, options }: { key: number; model: string | ModelBytes; options: LoadOptions },
    tell: Tell,
  ): Promise<object> {
    const model = await this.#renderer.load(input, { ...options, onWarning: (message) => tell("onWarning", message) });
    this.#models.set(key, this.#scene.add(model));
    const { min, max, isEmpty } = model.bounds();
    return { bounds: isEmpty ? null : [min, max], variants: model.variants, animations: model.clips };
  }

  unload({ key }: { key: number }): void {
    this.#models.get(key)?.dispose();
    this.#models.delete(key);
  }

  /** Tells of each view as it comes, while the next ones are drawn. */
  async draw(
    { views, options }: { views: View[]; options: DrawOptions },
    signal: AbortSignal,
    tell: Tell,
  ): Promise<void> {
    const camera = new Camera();
    const keys = new Map<Node, number>(this.#models.entries().map(([key, model]) => [model, key]));
    const keyOf = (node: Node): number => keys.get(node) ?? keyOf(node.parent!);
    const frames = this.#renderer.frames(this.#scene, camera, {
      ...options,
      signal,
      count: views.length,
      fps: Number.MAX_VALUE,
      onWarning: (message) => tell("onWarning", message),
      // Flow leads to the views before and after, and from the first and the last to themselves.
      update: ({ frame }) => this.#arrange(views[Math.max(0, Math.min(views.length - 1, frame))], camera),
    });
    for await (const { width, height, ids, frame: _, time: __, ...passes } of frames) {
      const arrays = Object.entries(passes as Record<string, ArrayBufferView>).map(([pass, array]) => {
        const type = array.constructor.name.replace("Array", "").toLowerCase();
        return [pass, { type, bytes: new Uint8Array(array.buffer, array.byteOffset, array.byteLength) }];
      });
      const owners = ids.map(({ id, count, node }) => ({ id, count, name: node.name, key: keyOf(node) }));
      tell("onView", { width, height, arrays: Object.fromEntries(arrays), owners });
    }
  }

  #arrange({ camera: given, models }: View, camera: Camera): void {
    const { position, rotation, lens } = Camera.fromOpenCV(given);
    Object.assign(camera, { position, rotation, lens });
    for (const { key, matrix, visible, variant, animation, time } of models) {
      const model = this.#models.get(key)!;
      place(model, matrix);
      model.pose(animation, time).visible = visible;
      if ((this.#variants.get(model) ?? null) !== variant) this.#variants.set(model.setVariant(variant), variant);
    }
  }
}
