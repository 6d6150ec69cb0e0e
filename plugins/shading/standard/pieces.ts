// Finds the separate objects in a mesh, since exporters often join all that share a material.
import { Box, type Geometry } from "../../../plugin.ts";

/** The sets of a mesh's triangles that hang together. */
export interface Pieces {
  /** Each piece's box, in the mesh's own space. */
  boxes: Box[];
  /** Each triangle's piece. */
  ofTriangle: Int32Array;
}

const known = new WeakMap<Geometry, Pieces | undefined>();

/** Vertices in sets that can be joined. */
class Groups {
  readonly #parents: Int32Array;

  constructor(count: number) {
    this.#parents = new Int32Array(count).map((_, vertex) => vertex);
  }

  rootOf(vertex: number): number {
    const parents = this.#parents;
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  }

  join(a: number, b: number): void {
    this.#parents[this.rootOf(b)] = this.rootOf(a);
  }
}

/** Joins the copies of a vertex that hard edges and texture seams make, allowing for rounding. */
function weld(positions: Float32Array, groups: Groups): void {
  const { min, size } = Box.around(positions);
  const scale = 2 ** 16 / (Math.max(...size) || 1);
  // A seam often lies on a round fraction of the box, which must not be the border between two cells.
  const cells = new Int32Array(positions.length).map((_, i) => (positions[i] - min[i % 3]) * scale + 0.382);
  const bits = 33 - Math.clz32(positions.length / 3);
  const table = new Int32Array(2 ** bits).fill(-1);
  for (let at = 0; at < cells.length; at += 3) {
    const x = cells[at];
    const y = cells[at + 1];
    const z = cells[at + 2];
    let slot = (Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b) ^ Math.imul(z, 0xc2b2ae35)) >>> 32 - bits;
    let other: number;
    while ((other = table[slot]) >= 0 && (cells[other] !== x || cells[other + 1] !== y || cells[other + 2] !== z)) {
      slot = (slot + 1) % table.length;
    }
    if (other < 0) table[slot] = at;
    else groups.join(other / 3, at / 3);
  }
}

/** For each vertex, the one that stands for all at its place. */
export function weldedVertices(positions: Float32Array): Int32Array {
  const groups = new Groups(positions.length / 3);
  weld(positions, groups);
  return new Int32Array(positions.length / 3).map((_, vertex) => groups.rootOf(vertex));
}

function findPieces(mesh: Geometry): Pieces | undefined {
  const triangles = mesh.readTriangles();
  if (!triangles) return undefined;
  const { positions, indices } = triangles;
  const groups = new Groups(positions.length / 3);
  indices.forEach((vertex, at) => groups.join(indices[at - at % 3], vertex));
  const isWhole = (): boolean => indices.every((vertex) => groups.rootOf(vertex) === groups.rootOf(indices[0]));
  if (isWhole()) return undefined;
  weld(positions, groups);
  if (isWhole()) return undefined;

  const boxes: Box[] = [];
  const numbers = new Map<number, number>();
  const ofTriangle = new Int32Array(indices.length / 3).map((_, triangle) =>
    numbers.getOrInsertComputed(groups.rootOf(indices[3 * triangle]), () => boxes.push(new Box()) - 1)
  );
  indices.forEach((vertex, at) => {
    const box = boxes[ofTriangle[Math.floor(at / 3)]];
    box.addPoint(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
  });
  return { boxes, ofTriangle };
}

/** Undefined for a mesh that is all one piece. It is worked out once. */
export function piecesOf(mesh: Geometry): Pieces | undefined {
  return known.getOrInsertComputed(mesh, findPieces);
}
