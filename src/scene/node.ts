import { Box } from "../base/box.ts";
import { checkArgument } from "../base/errors.ts";
import {
  finiteNumbers,
  identity,
  invert,
  mat4,
  type Matrix,
  quat,
  type Quaternion,
  toQuaternion,
  toVec3,
  transformPoint,
  translationOf,
  type Vec3,
  vec3,
} from "../base/math.ts";
import { checkKeys, quote, suggest } from "../base/names.ts";
import { Material } from "../material/material.ts";
import type { Instances } from "./instances.ts";
import { Mesh } from "./mesh.ts";
import { lookRotation } from "./rotation.ts";
import { forEachVertex } from "./vertices.ts";

/** One mesh drawn with one material. */
export interface Part {
  /** The shape. */
  readonly mesh: Mesh;
  /** Its looks. */
  readonly material: Material;
}

/** Binds a mesh's vertices to other nodes, whose transforms then replace its own. */
export interface Skin {
  /** The nodes that the mesh's `joints` count through. */
  readonly joints: readonly Node[];
  /** For each joint, the transform from the mesh to that joint at rest. */
  readonly inverseBindMatrices: readonly Matrix[];
}

/** What a node starts as. */
export interface NodeOptions {
  /** For `find`, and for the names of ids. */
  name?: string;
  /** Relative to its parent. */
  position?: Vec3;
  /** Relative to its parent; `euler` makes one from angles. */
  rotation?: Quaternion;
  /** Relative to its parent. */
  scale?: Vec3 | number;
  /** A point to aim its -Z at, in place of `rotation`. */
  target?: Vec3;
  /** What it draws. It needs a `material`. */
  mesh?: Mesh;
  /** How `mesh` looks. */
  material?: Material;
  /** Draws the mesh many times. */
  instances?: Instances;
  /** True by default. */
  visible?: boolean;
  /** True by default. */
  castShadow?: boolean;
}

export const PLACEMENT_OPTIONS = ["name", "position", "rotation", "target"];
const OPTIONS = [...PLACEMENT_OPTIONS, "scale", "mesh", "material", "instances", "visible", "castShadow"];
/** Leaves share it, so that walking a scene touches less memory. */
const NO_CHILDREN: Node[] = [];
const [ORIGIN, UNTURNED, UNSCALED] = [[0, 0, 0], [0, 0, 0, 1], [1, 1, 1]] as const;
const NOTHING: readonly never[] = Object.freeze([]);

/**
 * A place in a scene, which may draw meshes and hold other nodes. Transforms are set whole, as in Unity.
 *
 * ```ts
 * import { box, Material, Standard } from "@backlot/backlot";
 *
 * const crate = new Node({ mesh: box(), material: new Material(Standard), position: [0, 0.5, 0] });
 * crate.position = [1, 0.5, 0];
 * ```
 */
export class Node {
  /** For `find`, and for the names of ids. */
  name: string;
  /** False hides it with everything below it, lights too. */
  visible: boolean;
  /** Whether lights that make shadows see it. */
  castShadow: boolean;
  /** Draws its parts many times. */
  instances: Instances | undefined;
  /** Deforms its parts. */
  skin: Skin | undefined;
  /** Plain data for plugins, each under a name of its own, such as `class`. A model's clones share it, so replace it whole. */
  declare extras?: Readonly<Record<string, unknown>>;

  #parent: Node | undefined;
  #children = NO_CHILDREN;
  #parts: readonly Part[] = NOTHING;
  #morphWeights: readonly number[] = NOTHING;
  #position: Vec3 = ORIGIN;
  #rotation: Quaternion = UNTURNED;
  #scale: Vec3 = UNSCALED;
  /** Undefined while out of date, and then so is that of every node below. */
  #worldMatrix: Matrix | undefined;

  /** Makes a node with no parent. */
  constructor(options: NodeOptions = {}) {
    checkKeys("a Node", options, OPTIONS);
    const { name = "", visible = true, castShadow = true, mesh, material, position, rotation, scale, target } = options;
    this.name = name;
    this.visible = visible;
    this.castShadow = castShadow;
    this.instances = options.instances;
    if (mesh || material) this.parts = [{ mesh: mesh!, material: material! }];
    if (position) this.position = position;
    if (rotation) this.rotation = rotation;
    if (scale !== undefined) this.scale = scale;
    if (target) this.lookAt(target);
  }

  /** Relative to its parent. */
  get position(): Vec3 {
    return Object.freeze(this.#position);
  }
  set position(position: Vec3) {
    this.#position = finiteNumbers("position", position, 3);
    this.#invalidate();
  }

  /** Relative to its parent. */
  get rotation(): Quaternion {
    return Object.freeze(this.#rotation);
  }
  set rotation(rotation: Quaternion) {
    const copy = finiteNumbers("rotation (a quaternion; `euler` makes one from angles)", rotation, 4);
    this.#rotation = toQuaternion(quat.length(copy) > 0 ? quat.normalize(copy, copy) : quat.identity(copy));
    this.#invalidate();
  }

  /** Relative to its parent. One number scales all three axes. */
  get scale(): Vec3 {
    return Object.freeze(this.#scale);
  }
  set scale(scale: Vec3 | number) {
    this.#scale = finiteNumbers("scale", typeof scale === "number" ? [scale, scale, scale] : scale, 3);
    this.#invalidate();
  }

  /** From its own space to the world's, in float64. To be read only; a different array after any move. */
  get worldMatrix(): Matrix {
    if (this.#worldMatrix) return this.#worldMatrix;
    const matrix = mat4.fromRotationTranslationScale(identity(), this.#rotation, this.#position, this.#scale);
    if (this.#parent) mat4.multiply(matrix, this.#parent.worldMatrix, matrix);
    return this.#worldMatrix = matrix as number[];
  }

  /** Where it is in the world. */
  get worldPosition(): Vec3 {
    return translationOf(this.worldMatrix);
  }

  /** What it draws. A glTF mesh has a part for each primitive. */
  get parts(): readonly Part[] {
    return this.#parts;
  }
  set parts(parts: readonly Part[]) {
    this.#parts = parts.length === 0 ? NOTHING : Object.freeze(parts.map(({ mesh, material }) => {
      checkArgument(
        mesh instanceof Mesh && material instanceof Material,
        "a node draws with both a Mesh and a Material. Give them together: `node.parts = [{ mesh, material }]`.",
      );
      const { kind, name } = material.shader.data;
      if (kind === "compute" || kind === "feedback") {
        checkArgument(false, `shader ${quote(name)} writes buffers, and cannot draw`);
      }
      return Object.freeze({ mesh, material });
    }));
  }

  /** Whether it has anything to draw. */
  get hasParts(): boolean {
    // Comparing references spares a trip to memory, which is most of the cost of a node in each frame.
    return this.#parts !== NOTHING;
  }

  /** The mesh of its first part. Setting it leaves that one part. */
  get mesh(): Mesh | undefined {
    return this.#parts[0]?.mesh;
  }
  set mesh(mesh: Mesh | undefined) {
    this.parts = mesh ? [{ mesh, material: this.material! }] : [];
  }

  /** The material of its first part. Setting it sets that of every part. */
  get material(): Material | undefined {
    return this.#parts[0]?.material;
  }
  set material(material: Material) {
    this.parts = this.#parts.map(({ mesh }) => ({ mesh, material }));
  }

  /** How much of each of its meshes' morph targets is blended in. */
  get morphWeights(): readonly number[] {
    return this.#morphWeights;
  }
  set morphWeights(weights: readonly number[]) {
    this.#morphWeights = Object.freeze(finiteNumbers("morphWeights", weights));
  }

  /** The node that holds it. */
  get parent(): Node | undefined {
    return this.#parent;
  }

  /** The nodes that it holds. */
  get children(): readonly Node[] {
    return this.#children;
  }

  /** Takes a node from wherever it was and holds it. Returns that node. */
  add<Child extends Node>(child: Child): Child {
    checkArgument(
      child instanceof Node,
      "only a Node can be added. Await `load`; put a Mesh in `new Node({ mesh, material })`.",
    );
    checkArgument(!child.#holds(this), `node ${quote(child.name)} cannot be added below itself`);
    child.remove();
    child.#parent = this;
    if (this.#children === NO_CHILDREN) this.#children = [];
    this.#children.push(child);
    child.#invalidate();
    return child;
  }

  /** Takes it out of its parent. */
  remove(): void {
    if (!this.#parent) return;
    this.#parent.#children = this.#parent.#children.filter((child) => child !== this);
    this.#parent = undefined;
    this.#invalidate();
  }

  /** Itself and every node below it, parents first. */
  *walk(): Generator<Node, void> {
    for (const stack: Node[] = [this]; stack.length > 0;) {
      const node = stack.pop()!;
      yield node;
      for (let i = node.#children.length - 1; i >= 0; i--) stack.push(node.#children[i]);
    }
  }

  /** The first node of that name at or below it, if any. */
  find(name: string): Node | undefined {
    return this.walk().find((node) => node.name === name);
  }

  /** Like `find`, but a missing name is an error that suggests the nearest. */
  get(name: string): Node {
    const node = this.find(name);
    if (node) return node;
    const names = this.walk().map((node) => node.name).filter(Boolean);
    checkArgument(false, `there is no node ${quote(name)}. ${suggest(name, names)}`);
  }

  /** Turns it so that its -Z, along which cameras look and lights shine, points at a place in the world. */
  lookAt(target: Vec3, up: Vec3 = [0, 1, 0]): this {
    const toParent = this.#parent ? invert(this.#parent.worldMatrix) : identity();
    const backTo = (point: Vec3): Vec3 => {
      const offset = vec3.transformMat4([0, 0, 0], point, toParent);
      return toVec3(vec3.subtract(offset, this.#position, offset));
    };
    const back = backTo(finiteNumbers("a target", target, 3));
    checkArgument(vec3.length(back) > 0, `node ${quote(this.name)} cannot look at its own position`);
    const linear = [...toParent.slice(0, 12), 0, 0, 0, 1];
    this.rotation = lookRotation(back, transformPoint(finiteNumbers("up", up, 3), linear));
    return this;
  }

  /** The world-space box around all that it and the nodes below it now show, as posed. */
  bounds(): Box {
    const box = new Box();
    forEachVertex(this, (x, y, z) => box.addPoint(x, y, z), { outlines: false });
    return box;
  }

  #holds(node: Node | undefined): boolean {
    while (node && node !== this) node = node.#parent;
    return node === this;
  }

  #invalidate(): void {
    if (!this.#worldMatrix) return;
    this.#worldMatrix = undefined;
    for (const child of this.#children) child.#invalidate();
  }
}
