import { BacklotError } from "../base/errors.ts";
import { type Matrix, sameNumbers } from "../base/math.ts";
import type { InstanceData } from "../data/mesh.ts";
import type { LightState } from "../data/view.ts";
import type { Material } from "../material/material.ts";
import { type NodeVisitor, numberNodes } from "../scene/ids.ts";
import { Light, lightState } from "../scene/light.ts";
import type { Mesh } from "../scene/mesh.ts";
import type { Node } from "../scene/node.ts";
import type { Scene } from "../scene/scene.ts";
import { jointMatrices } from "../scene/vertices.ts";
import type { RenderLink } from "./workers.ts";
import type { ResourceMirror } from "./resource_mirror.ts";

/** Parts that are brought up to date once a frame, however many nodes draw them. */
interface PartSet {
  parts: Node["parts"];
  /** Of the mesh and then the material of each. It is replaced, never changed. */
  handles: number[];
  frame: number;
}

/** What was last sent of a node. */
class Sent {
  frame = 0;
  id = 0;
  castShadow = true;
  parts: Node["parts"] | undefined;
  set: PartSet | undefined;
  handles: number[] | undefined;
  matrix: Matrix | undefined;
  joints: readonly number[] = NO_NUMBERS;
  morphWeights: readonly number[] = NO_NUMBERS;
  instances: InstanceData | undefined;

  constructor(readonly node: Node, readonly object: number) {}
}

/** Ids travel to the shaders as floats, which are exact up to here. */
const MOST_IDS = 2 ** 24;
const NO_NUMBERS: readonly number[] = [];

/** Keeps the render Worker's copy of one scene the same as the caller's, by sending what changed. */
export class SceneMirror {
  readonly handle: number;
  /** The visible lights, as of the last `sync`. */
  lights: LightState[] = [];
  readonly #commands: RenderLink["commands"];
  readonly #resources: ResourceMirror;
  readonly #sent = new Map<Node, Sent>();
  /** The last frame's nodes in order, which is nearly always this frame's and saves looking each up. */
  readonly #order: Sent[] = [];
  readonly #sets = new WeakMap<Mesh, WeakMap<Material, PartSet>>();
  #frame = 0;
  #nextObject = 0;
  #seen = 0;

  constructor(scene: Scene, commands: RenderLink["commands"], resources: ResourceMirror) {
    this.#commands = commands;
    this.#resources = resources;
    this.handle = resources.register(scene).handle;
    commands.write("createScene", { scene: this.handle });
  }

  sync(scene: Scene): void {
    this.#frame++;
    this.#seen = 0;
    this.lights = [];
    if (numberNodes(scene, this.#visit) > MOST_IDS) {
      throw new BacklotError("LIMIT_EXCEEDED", `a scene may hold ${MOST_IDS - 1} nodes and instances`);
    }
    this.#order.length = this.#seen;
    if (this.#seen === this.#sent.size) return;
    for (const [node, { object, frame }] of this.#sent) {
      if (frame === this.#frame) continue;
      this.#commands.write("removeObject", { scene: this.handle, object });
      this.#sent.delete(node);
    }
  }

  readonly #visit: NodeVisitor = (node, id, visible) => {
    if (!visible) return;
    if (node instanceof Light) this.lights.push(lightState(node));
    if (id !== undefined) this.#syncNode(node, id);
  };

  #sentOf(node: Node): Sent {
    const expected = this.#order[this.#seen++];
    if (expected?.node === node) return expected;
    if (!this.#sent.has(node)) this.#sent.set(node, new Sent(node, this.#nextObject++));
    return this.#order[this.#seen - 1] = this.#sent.get(node)!;
  }

  #syncNode(node: Node, id: number): void {
    const commands = this.#commands;
    const scene = this.handle;
    const sent = this.#sentOf(node);
    const { object } = sent;
    const { castShadow, worldMatrix: matrix, morphWeights, skin } = node;
    const parts = this.#partHandles(sent);
    sent.frame = this.#frame;

    if (sent.handles !== parts || sent.id !== id || sent.castShadow !== castShadow) {
      commands.write("setObject", { scene, object, parts, id, castShadow: Number(castShadow) });
      Object.assign(sent, { handles: parts, id, castShadow });
    }
    if (sent.matrix !== matrix) commands.write("moveObject", { scene, object, matrix: sent.matrix = matrix });
    const joints = skin ? jointMatrices(skin).flat() : NO_NUMBERS;
    if (sent.joints !== joints || sent.morphWeights !== morphWeights) {
      if (!sameNumbers(sent.joints, joints) || !sameNumbers(sent.morphWeights, morphWeights)) {
        commands.write("deformObject", { scene, object, joints, morphWeights });
      }
      sent.joints = joints;
      sent.morphWeights = morphWeights;
    }
    const instances = node.instances?.snapshot();
    if (sent.instances !== instances) {
      commands.write("setInstances", { scene, object, instances: sent.instances = instances });
    }
  }

  /** Gives the same array as last time if nothing differs, which is nearly always. */
  #partHandles(sent: Sent): number[] {
    if (sent.parts !== sent.node.parts) sent.set = this.#setOf(sent.parts = sent.node.parts);
    const set = sent.set!;
    if (set.frame !== this.#frame) this.#refresh(set);
    return set.handles;
  }

  #setOf(parts: Node["parts"]): PartSet {
    const set = { parts, handles: [], frame: 0 };
    const [{ mesh, material }] = parts;
    return parts.length > 1
      ? set
      : this.#sets.getOrInsertComputed(mesh, () => new WeakMap()).getOrInsert(material, set);
  }

  #refresh(set: PartSet): void {
    const handles: number[] = [];
    for (const { mesh, material } of set.parts) {
      handles.push(this.#resources.mesh(mesh), this.#resources.material(material));
    }
    if (!sameNumbers(handles, set.handles)) set.handles = handles;
    set.frame = this.#frame;
  }
}
