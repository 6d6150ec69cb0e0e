// Puts an instance of a geometry or a controller on a node.
import { identity, mat4, type Matrix, multiply, type Vec3 } from "../../../plugin.ts";
import { type Assembly, buildPieces } from "../mesh_tools/kit.ts";
import type { Piece } from "../mesh_tools/mod.ts";
import { type Morph, readMorph, readSkin, type Skin, unwrap } from "./controllers.ts";
import type { Document } from "./document.ts";
import { type Group, positionsOf, readGeometry } from "./geometry.ts";
import { Materials } from "./materials.ts";
import { child, childrenOf, type Element } from "../mesh_tools/xml.ts";

export interface Shape {
  pieces: Piece[];
  groups: Group[];
  origin: Vec3;
  skin?: Skin;
  morph?: Morph;
}

/** Where a node of the scene is at rest. */
export interface Place {
  node: number;
  local: Matrix;
  world: Matrix;
}

/** Files round their matrices. */
const isAlike = (a: Matrix, b: Matrix): boolean =>
  a.every((value, i) => Math.abs(value - b[i]) < 1e-4 * (1 + Math.abs(value)));

export class Meshes {
  readonly materials: Materials;
  readonly #shapes = new Map<Element, Shape | undefined>();
  readonly #bindings = new Map<Element, Map<string | undefined, Element>>();
  /** By geometry. Blender writes a morph, and then an instance of the geometry and not of that. */
  readonly #morphs = new Map<Element | undefined, Element>();

  constructor(readonly document: Document, readonly assembly: Assembly) {
    this.materials = new Materials(document, (message) => assembly.warn(message));
    for (const controller of document.tool.includes("Blender") ? document.library("controllers", "controller") : []) {
      const morph = child(controller, "morph");
      if (morph) this.#morphs.set(document.find(morph.attributes.source, "geometry"), morph);
    }
  }

  shapeOf(source: Element): Shape | undefined {
    return this.#shapes.getOrInsertComputed(source, () => {
      const { document } = this;
      const { geometry, ...controllers } = unwrap(source, document);
      if (!child(geometry, "mesh")) {
        this.assembly.warn("geometry other than meshes is left out");
        return undefined;
      }
      if (child(geometry, "mesh")!.children.every(({ tag }) => /^(source|vertices|extra)$/.test(tag))) return undefined;
      const { outline, groups, origin } = readGeometry(geometry!, document);
      const base = positionsOf(geometry!, document);
      const morphing = controllers.morph ?? this.#morphs.get(geometry);
      const skin = controllers.skin && readSkin(controllers.skin, base.length / 3, document);
      const morph = morphing && readMorph(morphing, base, document);
      const pieces = buildPieces({ ...outline, influences: skin?.influences, morphs: morph?.offsets }, document.budget);
      return { pieces, groups, origin, skin, morph };
    });
  }

  /** Dresses a node in a shape, with the materials that an instance binds. */
  wear(node: number, { pieces, groups, morph }: Shape, instance: Element): void {
    const { document } = this;
    const bindings = this.#bindings.getOrInsertComputed(instance, () => {
      const bound = childrenOf(child(instance, "bind_material", "technique_common"), "instance_material");
      return new Map(bound.map((binding) => [binding.attributes.symbol, binding]));
    });
    for (const piece of pieces) {
      const { symbol, uvSets } = groups[piece.part];
      const binding = bindings.get(symbol) ?? (bindings.size === 1 ? [...bindings.values()][0] : undefined);
      const material = document.find(binding?.attributes.target ?? symbol, "material");
      const slotOf = (name: string): number => {
        const input = childrenOf(binding, "bind_vertex_input").find(({ attributes }) => attributes.semantic === name);
        return uvSets.indexOf(Number(input?.attributes.input_set));
      };
      this.assembly.wear(node, { piece, surface: material && this.materials.surfaceOf(material), slotOf });
    }
    document.budget.reserve(Float64Array.BYTES_PER_ELEMENT * (morph?.weights.length ?? 0));
    if (morph?.weights.length) this.assembly.nodes[node].morphWeights = [...morph.weights];
  }

  /** `jointNamed` finds a joint's node. What no joint holds stays as it was bound, below `parent`. */
  bind(node: number, parent: Place, { skin, origin }: Shape, jointNamed: (name: string) => number | undefined): void {
    const { joints, bindShape } = skin!;
    this.document.budget.reserve(32 * Float64Array.BYTES_PER_ELEMENT * joints.length);
    const found = joints.map(({ name }) => jointNamed(name));
    if (found.includes(undefined)) this.assembly.warn("a skin names joints that the scene lacks");
    // Blender gives the mesh's place below its parent, which is mostly its armature, for its place in the world.
    const isLocal = this.document.tool.includes("Blender") && isAlike(bindShape, parent.local);
    const toWorld = isLocal ? parent.world : bindShape;
    const unheld = isLocal ? identity() : bindShape;
    const matrices = [
      ...joints.map(({ inverseBind }, i) => found[i] === undefined ? unheld : multiply(inverseBind, toWorld)),
      unheld,
    ];
    const shift = mat4.fromTranslation([], origin) as Matrix;
    this.assembly.nodes[node].skin = {
      joints: [...found, undefined].map((joint) => joint ?? parent.node),
      inverseBindMatrices: Float32Array.from(matrices.flatMap((matrix) => multiply(matrix, shift))),
    };
  }
}
