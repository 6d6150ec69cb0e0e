// Poses vertices on the CPU as the vertex shader does, for bounds and framing.
import { Box } from "../base/box.ts";
import { type Matrix, multiply } from "../base/math.ts";
import { type MeshData, normalizedWeights } from "../data/mesh.ts";
import type { Node, Skin } from "./node.ts";

export type VertexVisitor = (x: number, y: number, z: number) => void;

/** Past this many vertices over all of a node's instances, each copy counts as the corners of its box. */
const MOST_INSTANCED_VERTICES = 4_000_000;

/** For each joint, the transform from the mesh at rest to the world. */
export function jointMatrices({ joints, inverseBindMatrices }: Skin): Matrix[] {
  return joints.map((joint, index) => multiply(joint.worldMatrix, inverseBindMatrices[index]));
}

const usedVertexCache = new WeakMap<MeshData, Uint32Array>();

/** Primitives often share one list of vertices, of which each draws a part. */
function usedVertices(mesh: MeshData): Uint32Array {
  return usedVertexCache.getOrInsertComputed(mesh, ({ positions, indices }) => {
    const used = new Uint8Array(positions.length / 3).fill(indices ? 0 : 1);
    for (let i = 0; indices && i < indices.length; i++) used[indices[i]] = 1;
    const vertices = new Uint32Array(used.length);
    let count = 0;
    for (let vertex = 0; vertex < used.length; vertex++) if (used[vertex]) vertices[count++] = vertex;
    return vertices.subarray(0, count);
  });
}

function morphed({ positions, targets = [] }: MeshData, weights: readonly number[]): Float32Array {
  let result = positions;
  targets.forEach(({ positions: offsets }, target) => {
    if (!offsets || !weights[target]) return;
    if (result === positions) result = positions.slice();
    for (let i = 0; i < offsets.length; i++) result[i] += weights[target] * offsets[i];
  });
  return result;
}

function visitRigid(positions: ArrayLike<number>, vertices: ArrayLike<number>, m: Matrix, visit: VertexVisitor): void {
  for (let i = 0; i < vertices.length; i++) {
    const x = positions[3 * vertices[i]], y = positions[3 * vertices[i] + 1], z = positions[3 * vertices[i] + 2];
    visit(
      m[0] * x + m[4] * y + m[8] * z + m[12],
      m[1] * x + m[5] * y + m[9] * z + m[13],
      m[2] * x + m[6] * y + m[10] * z + m[14],
    );
  }
}

function visitSkinned(mesh: MeshData, positions: Float32Array, matrices: Matrix[], visit: VertexVisitor): void {
  const influences = 3 * mesh.joints!.length / positions.length;
  const weights = normalizedWeights(mesh.weights!, influences);
  for (const vertex of usedVertices(mesh)) {
    const x = positions[3 * vertex], y = positions[3 * vertex + 1], z = positions[3 * vertex + 2];
    let sumX = 0, sumY = 0, sumZ = 0, total = 0;
    for (let i = vertex * influences; i < (vertex + 1) * influences; i++) {
      const weight = weights[i], m = matrices[mesh.joints![i]];
      if (weight === 0 || !m) continue;
      sumX += weight * (m[0] * x + m[4] * y + m[8] * z + m[12]);
      sumY += weight * (m[1] * x + m[5] * y + m[9] * z + m[13]);
      sumZ += weight * (m[2] * x + m[6] * y + m[10] * z + m[14]);
      total += weight;
    }
    // The float32 weights miss one by a rounding, which matters far from the origin.
    if (total > 0) visit(sumX / total, sumY / total, sumZ / total);
  }
}

function visitMesh(node: Node, mesh: MeshData, visit: VertexVisitor): void {
  let positions: ArrayLike<number> = morphed(mesh, node.morphWeights);
  let vertices: ArrayLike<number> = usedVertices(mesh);
  if (vertices.length === 0) return;
  if (node.skin && mesh.joints) return visitSkinned(mesh, positions as Float32Array, jointMatrices(node.skin), visit);
  if (!node.instances) return visitRigid(positions, vertices, node.worldMatrix, visit);
  const { count, matrices } = node.instances.snapshot();
  if (count * vertices.length > MOST_INSTANCED_VERTICES) {
    positions = Box.around(positions).corners.flat();
    vertices = [0, 1, 2, 3, 4, 5, 6, 7];
  }
  for (let i = 0; i < count; i++) {
    visitRigid(positions, vertices, multiply(node.worldMatrix, [...matrices.subarray(16 * i, 16 * i + 16)]), visit);
  }
}

/** Visits, in world space, each vertex that is now drawn at or below a node, or a mesh's outline where it has one. */
export function forEachVertex(node: Node, visit: VertexVisitor, { outlines = true } = {}): void {
  if (!node.visible) return;
  for (const { mesh, material } of node.parts) {
    if (material.shader.data.kind === "screen") continue;
    const { outline } = mesh.data;
    visitMesh(node, outlines && outline?.length ? { positions: outline } : mesh.data, visit);
  }
  for (const child of node.children) forEachVertex(child, visit, { outlines });
}
