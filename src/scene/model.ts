import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import type { Resource } from "../base/resource.ts";
import type { AssetNode, LoadedAsset } from "../data/asset.ts";
import type { Material } from "../material/material.ts";
import { type Animated, bind, type Binding, sample, writeAll } from "./animation.ts";
import { Camera } from "./camera.ts";
import { Instances } from "./instances.ts";
import { Light } from "./light.ts";
import type { Mesh } from "./mesh.ts";
import { Node } from "./node.ts";

/** One of a model's animations. */
export interface Clip {
  /** As the file names it. */
  readonly name: string;
  /** The time of its last keyframe, in seconds. */
  readonly duration: number;
}

/** What every copy of one loaded file shares. The last copy to be disposed frees it. */
export interface ModelSource {
  /** The file's name. */
  name: string;
  /** Its structure. */
  asset: Pick<LoadedAsset, "nodes" | "roots" | "clips" | "variants" | "files" | "mentionedFiles" | "up">;
  /** By index. */
  meshes: Mesh[];
  /** By index. */
  materials: Material[];
  /** The textures and buffers that its materials came with. */
  resources: Resource[];
  /** How many copies are not yet disposed. */
  users: number;
}

/** Picks from a list by index or name. A name that is all digits is tried as a name first. */
export function pick<Item>(what: string, items: readonly Item[], names: string[], key: number | string): Item {
  const named = typeof key === "string" ? names.indexOf(key) : -1;
  const item = items[named >= 0 ? named : /^\d+$/.test(String(key)) ? Number(key) : -1];
  if (item !== undefined) return item;
  const choices = names.map((name, index) => name || String(index));
  throw new BacklotError("NOT_FOUND", `there is no ${what} ${quote(key)}. ${suggest(String(key), choices)}`);
}

/**
 * A loaded file, as ordinary nodes below this one. Edit them and their materials freely.
 * `dispose()` or `using` frees its meshes and textures once every clone is disposed too.
 */
export class Model extends Node implements Disposable {
  /** Its animations, for `pose`. */
  readonly clips: readonly Clip[];
  /** The names of its material variants, for `setVariant`. */
  readonly variants: readonly string[];
  /** The other files that it was read from, such as textures. */
  readonly files: readonly string[];
  /** The files that it names and did not need, such as the texture of a material that nothing uses. */
  readonly mentionedFiles: readonly string[];
  /** The axis that points up in files of its kind. It is loaded as it is stored, whichever that is. */
  readonly up: "y" | "-y" | "z";
  /** The file's own cameras. */
  readonly cameras: readonly Camera[];
  /** Its materials, in the file's order. Clones share all but those that are animated. */
  readonly materials: readonly Material[];
  readonly #source: ModelSource;
  readonly #objects: Animated;
  /** What the present pose changed, with the values from before it. */
  #posed: { clip: Clip; tracks: { binding?: Binding; rest?: readonly number[] }[] } | undefined;
  #disposed = false;

  /** `renderer.load` makes models. */
  constructor(source: ModelSource, ownMaterials = false) {
    super({ name: source.name });
    const { nodes, roots, clips = [], variants = [] } = source.asset;
    this.#source = source;
    source.users++;
    const animated = new Set(
      clips.flatMap(({ tracks }) => tracks.flatMap(({ target }) => target.kind === "material" ? target.index : [])),
    );
    const materials = source.materials.map((material, index) =>
      ownMaterials || animated.has(index) ? material.clone() : material
    );
    this.#objects = {
      nodes: nodes.map((node) => new Node(transformOf(node))),
      materials,
      lights: new Map(),
      cameras: new Map(),
    };
    nodes.forEach((node, index) => this.#furnish(node, index));
    for (const root of roots) this.add(this.#objects.nodes[root]);

    const shown = new Set(this.walk());
    this.cameras = [...this.#objects.cameras.values()].filter((camera) => shown.has(camera));
    this.materials = materials;
    this.variants = variants;
    this.files = source.asset.files;
    this.mentionedFiles = source.asset.mentionedFiles;
    this.up = source.asset.up ?? "y";
    this.clips = clips.map(({ name, tracks }) => ({
      name,
      duration: tracks.reduce((end, { times }) => Math.max(end, times.at(-1)!), 0),
    }));
  }

  /** One of its animations, by index or name. */
  clip(key: number | string): Clip {
    return pick("animation", this.clips, this.clips.map(({ name }) => name), key);
  }

  /** One of the file's cameras, by index, by its name or by that of its node. */
  camera(key: number | string): Camera {
    const byNode = this.cameras.find((camera) => camera.parent?.name === key);
    return byNode ?? pick("camera", this.cameras, this.cameras.map(({ name }) => name), key);
  }

  /**
   * Poses it as an animation has it at a time, whatever pose it had before; null returns it to rest.
   * Past its end an animation repeats, or holds its last pose with `loop: false`.
   */
  pose(animation: number | string | null, seconds = 0, { loop = true }: { loop?: boolean } = {}): this {
    checkArgument(Number.isFinite(seconds), `a pose's time cannot be ${seconds}`);
    const clip = animation === null ? undefined : this.clip(animation);
    if (this.#posed?.clip !== clip) {
      writeAll(this.#posed?.tracks.map(({ binding, rest }) => [binding, rest!]) ?? []);
      this.#posed = undefined;
    }
    if (!clip) return this;
    const { tracks } = this.#source.asset.clips![this.clips.indexOf(clip)];
    this.#posed ??= {
      clip,
      tracks: tracks.map((track) => bind(track, this.#objects)).map((binding) => ({ binding, rest: binding?.read() })),
    };
    const time = loop && clip.duration > 0 && Math.fround(seconds) > clip.duration ? seconds % clip.duration : seconds;
    writeAll(this.#posed.tracks.map(({ binding }, index) => [binding, sample(tracks[index], time)]));
    return this;
  }

  /** Switches to one of its material variants, or back to the default with null. */
  setVariant(variant: number | string | null): this {
    const name = variant === null ? undefined : pick("variant", this.variants, [...this.variants], variant);
    this.#source.asset.nodes.forEach(({ parts }, index) => {
      if (parts?.some(({ variants }) => variants)) this.#dress(index, name);
    });
    return this;
  }

  /** Another copy as the file has it, which shares this one's meshes and textures on the device. With `materials`, it has copies of those. */
  clone({ materials = false }: { materials?: boolean } = {}): Model {
    if (this.#disposed) throw new BacklotError("DISPOSED", `Model ${quote(this.name)} is used after its disposal`);
    return new Model(this.#source, materials);
  }

  /** Takes it out of its scene, and frees what no clone still uses. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.remove();
    const { meshes, materials, resources } = this.#source;
    this.materials.forEach((material, index) => material !== materials[index] && material.dispose());
    if (--this.#source.users > 0) return;
    for (const resource of [...materials, ...meshes, ...resources]) resource.dispose();
  }

  /** Calls `dispose()`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  #dress(index: number, variant?: string): void {
    this.#objects.nodes[index].parts = this.#source.asset.nodes[index].parts!.map((
      { mesh, material, variants = {} },
    ) => ({
      mesh: this.#source.meshes[mesh],
      material: this.#objects
        .materials[variant !== undefined && Object.hasOwn(variants, variant) ? variants[variant] : material],
    }));
  }

  #furnish(
    { children = [], parts, morphWeights, skin, instances, camera, light, extras }: AssetNode,
    index: number,
  ): void {
    const { nodes, cameras, lights } = this.#objects;
    const node = nodes[index];
    const matrixAt = (
      matrices: Float32Array | Float64Array,
      i: number,
    ): number[] => [...matrices.subarray(16 * i, 16 * i + 16)];
    for (const child of children) node.add(nodes[child]);
    if (parts) this.#dress(index);
    if (extras) node.extras = extras;
    if (morphWeights) node.morphWeights = morphWeights;
    if (instances) node.instances = new Instances(instances.length / 16, (i) => ({ matrix: matrixAt(instances, i) }));
    if (light) {
      const { type, ...options } = light;
      lights.set(index, node.add(new Light(type, options)));
    }
    if (camera) cameras.set(index, node.add(Object.assign(new Camera({ name: camera.name }), { lens: camera.lens })));
    node.skin = skin && {
      joints: skin.joints.map((joint) => nodes[joint]),
      inverseBindMatrices: skin.joints.map((_, i) => matrixAt(skin.inverseBindMatrices, i)),
    };
  }
}

function transformOf({ name, position, rotation, scale, visible }: AssetNode): ConstructorParameters<typeof Node>[0] {
  return { name, position, rotation, scale, visible };
}
