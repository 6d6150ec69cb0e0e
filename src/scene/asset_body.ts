// One copy of what a format plugin found in a file.
import type { AssetNode, AssetPart, LoadedAsset } from "../data/asset.ts";
import type { Material } from "../material/material.ts";
import { type Animated, Animator } from "./animation.ts";
import { Camera } from "./camera.ts";
import { Instances } from "./instances.ts";
import { Light } from "./light.ts";
import type { Mesh } from "./mesh.ts";
import type { Clip, ModelBody, PoseLayer } from "./model.ts";
import { Node } from "./node.ts";

/** What all copies share. Meshes and materials are by index. */
export interface SharedAsset {
  asset: Pick<LoadedAsset, "nodes" | "roots" | "clips" | "variants">;
  meshes: Mesh[];
  materials: Material[];
}

export class AssetBody implements ModelBody {
  readonly clips: readonly Clip[];
  readonly variants: readonly string[];
  readonly cameras: readonly Camera[];
  readonly materials: readonly Material[];
  readonly #shared: SharedAsset;
  readonly #objects: Animated;
  readonly #animator: Animator;
  #variant: string | undefined;

  constructor(shared: SharedAsset, root: Node, ownMaterials: boolean) {
    const { nodes, roots, clips = [], variants = [] } = shared.asset;
    this.#shared = shared;
    const animated = new Set(
      clips.flatMap(({ tracks }) => tracks.flatMap(({ target }) => target.kind === "material" ? target.index : [])),
    );
    const materials = shared.materials.map((material, index) =>
      ownMaterials || animated.has(index) ? material.clone() : material
    );
    this.#objects = {
      nodes: nodes.map((node) => new Node(transformOf(node))),
      materials,
      lights: new Map(),
      cameras: new Map(),
    };
    nodes.forEach((node, index) => this.#furnish(node, index));
    for (const index of roots) root.add(this.#objects.nodes[index]);

    const shown = new Set(root.walk());
    this.cameras = [...this.#objects.cameras.values()].filter((camera) => shown.has(camera));
    this.materials = materials;
    this.variants = variants;
    this.#animator = new Animator(clips.map(({ tracks }) => tracks), this.#objects);
    this.clips = clips.map(({ name, tracks }) => ({
      name,
      duration: tracks.reduce((end, { times }) => Math.max(end, times.at(-1)!), 0),
    }));
  }

  pose(layers: readonly PoseLayer[]): void {
    this.#animator.pose(layers);
  }

  /** A part that has been taken off, or given a material from elsewhere, stays so. */
  setVariant(name: string | undefined): void {
    this.#shared.asset.nodes.forEach(({ parts }, index) => {
      if (!parts?.some(({ variants }) => variants)) return;
      const node = this.#objects.nodes[index];
      node.parts = node.parts.map((part, at) => {
        const isOwn = parts[at] && part.material === this.#materialOf(parts[at], this.#variant);
        return isOwn ? { ...part, material: this.#materialOf(parts[at], name) } : part;
      });
    });
    this.#variant = name;
  }

  [Symbol.dispose](): void {
    this.materials.forEach((material, index) => material !== this.#shared.materials[index] && material.dispose());
  }

  #materialOf({ material, variants = {} }: AssetPart, variant?: string): Material {
    return this.#objects
      .materials[variant !== undefined && Object.hasOwn(variants, variant) ? variants[variant] : material];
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
    if (parts) {
      node.parts = parts.map((part) => ({ mesh: this.#shared.meshes[part.mesh], material: this.#materialOf(part) }));
    }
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
