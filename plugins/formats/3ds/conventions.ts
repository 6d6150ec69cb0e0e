// Writers disagree on the space that a mesh's vertices are in.
import { identity, mat4, type Matrix, multiply } from "../../../plugin.ts";
import type { KeyframerNode } from "./keyframer.ts";
import type { TriangleMesh } from "./meshes.ts";

/**
 * - `"studio"`: they are in the world, and the mesh's matrix tells how they got there, as in 3D Studio and 3ds Max.
 * - `"flattened"`: likewise, but a converter has cleared the matrices and kept the nodes, which no longer fit them.
 * - `"assimp"`: they are in the mesh's own space, and its matrix, by rows, places them. Its nodes have no keys, and Y is up.
 */
export type Convention = "studio" | "flattened" | "assimp";

export function conventionOf(meshes: TriangleMesh[], nodes: KeyframerNode[]): Convention {
  if (nodes.length > 0 && nodes.every(({ pose }) => !pose)) return "assimp";
  const names = new Set<string | undefined>(meshes.map(({ name }) => name));
  const drawing = nodes.filter(({ object }) => names.has(object));
  const isCleared = meshes.every(({ matrix }) => mat4.exactEquals(matrix, identity()));
  // A writer that means its nodes to place meshes from their own spaces repeats them, or has no use for pivots.
  const hasPivots = drawing.some(({ pivot }) => pivot.some((value) => value !== 0));
  return isCleared && hasPivots && drawing.length <= meshes.length ? "flattened" : "studio";
}

const inverseOf = (matrix: Matrix): Matrix | undefined => mat4.invert([], matrix) as Matrix | null ?? undefined;

const withAxesTransposed = (
  m: Matrix,
): Matrix => [m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0, m[12], m[13], m[14], 1];

/** From a mesh's vertices to the space of a node, which `world` places. Undefined if the node cannot place it. */
export function toNodeSpace(
  convention: Convention,
  { matrix }: TriangleMesh,
  { pose, pivot: [x, y, z] }: KeyframerNode,
  world: Matrix,
): Matrix | undefined {
  if (convention === "assimp") return withAxesTransposed(matrix);
  if (convention === "flattened" || !pose) return inverseOf(world);
  const inverse = inverseOf(matrix);
  // A mirrored object is saved as its mirror image in X, and its keys turn it back.
  const mirror = Math.sign(mat4.determinant(matrix));
  return inverse && multiply([mirror, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1], inverse);
}
