import { Box } from "../../../base/box.ts";
import { BacklotError } from "../../../base/errors.ts";
import { identity, mat4 } from "../../../base/math.ts";
import { quote } from "../../../base/names.ts";
import type { RenderMode } from "../../../data/material.ts";
import type { InstanceData } from "../../../data/mesh.ts";
import type { Neighbour } from "../../../data/view.ts";
import type { Drawable } from "../../../plugin/drawable.ts";
import type { KeptFrame } from "../motion/neighbours.ts";
import type { MaterialRecord } from "./material.ts";
import { allowForRounding } from "./hull.ts";
import type { DrawableMesh } from "./mesh.ts";
import type { Store } from "./store.ts";

const NONE = new Float64Array();
const IDENTITY = Float64Array.from(identity());
const NO_KEYWORDS: readonly string[] = [];

/** A node that draws something, as the caller last sent it. */
export class SceneObject {
  /** A mesh handle and a material handle for each part. */
  partHandles: readonly number[] = [];
  /** That of its first instance. */
  id = 0;
  castShadow = true;
  matrix: Float64Array = IDENTITY;
  /** World-space matrices, end to end. */
  joints: Float64Array = NONE;
  morphWeights: Float64Array = NONE;
  instances: InstanceData | undefined;
  /** Undefined after any change. */
  parts: ScenePart[] | undefined;
}

function placeInstances(matrix: Float64Array, { count, matrices }: InstanceData): Float64Array {
  const placed = Float64Array.from(matrices.subarray(0, 16 * count));
  for (let at = 0; at < placed.length; at += 16) {
    const instance = placed.subarray(at, at + 16);
    mat4.multiply(instance, matrix, instance);
  }
  return placed;
}

const boundsAtRest = new WeakMap<DrawableMesh, Box>();

function boundsOf({ shared: { bounds, morph } }: DrawableMesh, morphWeights: Float64Array = NONE): Box {
  const local = new Box().addBox(bounds);
  morph?.offsetBounds.forEach(({ min, max }, target) => {
    const weight = morphWeights[target] ?? 0;
    for (let axis = 0; axis < 3; axis++) {
      local.min[axis] += Math.min(weight * min[axis], weight * max[axis]);
      local.max[axis] += Math.max(weight * min[axis], weight * max[axis]);
    }
  });
  return allowForRounding(local);
}

/** One mesh of one object, with its handles looked up. */
export class ScenePart implements Drawable {
  readonly skinned: boolean;
  readonly morphed: boolean;
  /** In the mesh's own space, as it is morphed. */
  readonly localBounds: Box;
  readonly bounds = new Box();
  /** What surface shaders are told about the mesh and the node. */
  readonly geometryKeywords: readonly string[];
  readonly geometryKey: string;
  /** How many times it appears. */
  readonly count: number;
  /** The world matrix of each appearance, end to end. */
  readonly matrices: Float64Array;

  /** With `moving` it counts as morphed even at rest, since a neighbouring frame may not be. */
  constructor(
    readonly object: SceneObject,
    readonly mesh: DrawableMesh,
    readonly material: MaterialRecord,
    moving = false,
  ) {
    const { skin, morph, name } = mesh.shared;
    const { joints, morphWeights, instances, matrix } = object;
    const surface = material.shader.kind === "surface";
    this.skinned = surface && skin !== undefined && joints.length > 0;
    this.morphed = surface && morph !== undefined && (moving || morphWeights.some((weight) => weight !== 0));
    if (this.skinned && 16 * skin!.jointCount > joints.length) {
      const problem = `uses joint ${skin!.jointCount - 1}, but its skin has ${joints.length / 16}`;
      throw new BacklotError("INVALID_INPUT", `mesh ${quote(name)} ${problem}`);
    }
    const flags = [this.skinned && "HAS_SKIN", this.morphed && "HAS_MORPH", instances?.colors && "HAS_INSTANCE_COLORS"];
    this.geometryKeywords = flags.some(Boolean) ? flags.filter(Boolean) as string[] : NO_KEYWORDS;
    this.geometryKey = this.geometryKeywords.length > 0
      ? `${mesh.keywordKey} ${this.geometryKeywords}`
      : mesh.keywordKey;

    const local = this.localBounds = this.morphed
      ? boundsOf(mesh, morphWeights)
      : boundsAtRest.getOrInsertComputed(mesh, boundsOf);
    const repeated = instances && !this.skinned;
    this.count = repeated ? instances.count : 1;
    this.matrices = repeated ? placeInstances(matrix, instances) : matrix;
    // A skinned vertex is an average of where its joints would each put it.
    const places = this.skinned ? joints : this.matrices;
    for (let at = 0; at < places.length; at += 16) this.bounds.addBox(local, places, at);
  }

  get shader(): string {
    return this.material.shader.name;
  }

  get surface(): boolean {
    return this.material.shader.kind === "surface";
  }

  get deformed(): boolean {
    return this.skinned || this.morphed;
  }

  get mode(): RenderMode {
    return this.material.state.mode;
  }

  get keywords(): ReadonlySet<string> {
    return this.material.keywords;
  }

  get displaced(): boolean {
    return this.material.shader.vertex !== undefined || this.mesh.shared.computed === true;
  }

  get topology(): Drawable["topology"] {
    return this.mesh.shared.topology;
  }

  get canvas(): boolean {
    return this.mesh.shared.canvas === true;
  }

  /** Bounds say nothing of where a user's vertex code puts things, nor of how large points are. */
  get bounded(): boolean {
    return !this.displaced && this.topology !== "points";
  }

  get castShadow(): boolean {
    return this.object.castShadow;
  }

  get id(): number {
    return this.object.id;
  }

  get colors(): Float32Array | undefined {
    return this.object.instances?.colors;
  }

  get matrix(): ArrayLike<number> {
    return this.object.matrix;
  }
}

/** The render Worker's copy of a scene. */
export class SceneRecord {
  /** What was kept for the flow of its next frame. */
  readonly neighbours = new Map<Neighbour, KeptFrame>();
  readonly #objects = new Map<number, SceneObject>();

  /** Lets go of its neighbours, which is all that it has on the device. */
  dispose(): void {
    for (const kept of this.neighbours.values()) kept.dispose();
    this.neighbours.clear();
  }

  change(key: number, changes: Partial<SceneObject>): void {
    Object.assign(this.#objects.getOrInsertComputed(key, () => new SceneObject()), changes).parts = undefined;
  }

  remove(key: number): void {
    this.#objects.delete(key);
  }

  /** Waits for the meshes that loaders have yet to deliver, or for a live frame leaves their objects out. */
  async parts(store: Store, live: boolean): Promise<{ parts: ScenePart[]; pending: number }> {
    const stale = [...this.#objects.values()].filter(({ parts }) => !parts);
    const changed = live ? stale.filter(({ partHandles }) => store.arrived(partHandles)) : stale;
    await store.arrival(changed.values().flatMap(({ partHandles }) => partHandles));
    for (const object of changed) {
      const { partHandles: handles } = object;
      const parts: ScenePart[] = [];
      for (let at = 0; at < handles.length; at += 2) {
        const part = new ScenePart(object, store.get(handles[at]), store.get(handles[at + 1]));
        if (part.material.shader.kind === "screen" || !part.bounds.isEmpty) parts.push(part);
      }
      object.parts = parts.slice(); // An array that has been pushed to keeps room for sixteen more.
    }
    const all: ScenePart[] = [];
    for (const { parts } of this.#objects.values()) for (const part of parts ?? []) all.push(part);
    return { parts: all, pending: stale.length - changed.length };
  }
}
