// Puts meshes on nodes: below the keyframer's where those place them, and otherwise where they were saved.
import { identity, type Matrix, multiply, quote, type Track } from "../../../plugin.ts";
import { type Assembly, type Baker, matrixOf, type Span, type Surface, transformOf } from "../mesh_tools/kit.ts";
import { addPlaced } from "../mesh_tools/mod.ts";
import { type Convention, toNodeSpace } from "./conventions.ts";
import type { KeyframerNode } from "./keyframer.ts";
import type { TriangleMesh } from "./meshes.ts";

/** Names are cut to ten letters, so several meshes may have one. Their nodes then come in the same order. */
function matchByName(meshes: TriangleMesh[], nodes: KeyframerNode[]): Map<KeyframerNode, TriangleMesh> {
  const nodesByName = Map.groupBy(nodes.toSorted((a, b) => a.index - b.index), ({ object }) => object);
  const meshOf = new Map<KeyframerNode, TriangleMesh>();
  for (const [name, namesakes] of Map.groupBy(meshes, (mesh) => mesh.name)) {
    nodesByName.get(name)?.forEach((node, turn) => meshOf.set(node, namesakes[turn] ?? namesakes[0]));
  }
  return meshOf;
}

export class Scene {
  readonly tracks: Track[] = [];
  readonly root: number;
  readonly #placed = new Set<TriangleMesh>();

  constructor(
    readonly meshes: TriangleMesh[],
    readonly convention: Convention,
    readonly surfaces: Map<string, Surface>,
    readonly assembly: Assembly,
  ) {
    this.root = assembly.add({});
  }

  /** Parents come before their children. */
  addHierarchy(parents: Map<KeyframerNode, KeyframerNode | undefined>, span: Span, baker: Baker): void {
    const indices = new Map<KeyframerNode | undefined, number>();
    const worlds = new Map<KeyframerNode | undefined, Matrix>();
    const meshOf = matchByName(this.meshes, [...parents.keys()]);
    for (const [node, parent] of parents) {
      const rest = node.pose?.at(span.start);
      const above = indices.get(parent) ?? this.root;
      const index = this.assembly.add({ name: node.name, ...rest && transformOf(rest) }, above);
      const world = multiply(worlds.get(parent) ?? identity(), rest ? matrixOf(rest) : identity());
      indices.set(node, index);
      worlds.set(node, world);
      if (node.pose && rest) this.tracks.push(...baker.poseTracks(index, baker.sample(node.pose, span, 3), rest));

      const mesh = meshOf.get(node);
      const matrix = mesh && toNodeSpace(this.convention, mesh, node, world);
      if (matrix) this.#add(mesh, matrix, index);
    }
  }

  /** Adds the meshes that no node has placed. */
  addRest(): void {
    for (const mesh of this.meshes) if (!this.#placed.has(mesh)) this.#add(mesh, identity(), this.root, mesh.name);
  }

  #add(mesh: TriangleMesh, matrix: Matrix, parent: number, name?: string): void {
    const { assembly } = this;
    const index = assembly.nodes.length;
    const top = addPlaced(assembly.nodes, { name, visible: !mesh.isHidden }, matrix);
    (assembly.nodes[parent].children ??= []).push(top);
    for (const piece of mesh.pieces) {
      assembly.wear(index, { piece, surface: this.#surface(mesh.materials[piece.part]) });
    }
    this.#placed.add(mesh);
  }

  #surface(name: string | undefined): Surface | undefined {
    if (!name) return undefined;
    if (!this.surfaces.has(name)) this.assembly.warn(`it lacks material ${quote(name)}, so a plain one stands in`);
    return this.surfaces.get(name);
  }
}
