// Poses vertices on the CPU as the vertex shader does, for bounds and framing.
import { Box } from "../base/box.ts";
import { isMirrored, type Matrix, multiply, type Vec3, vec3 } from "../base/math.ts";
import { type MeshData, normalizedWeights } from "../data/mesh.ts";
import { dualSkinned } from "./dual_skin.ts";
import type { Node, Part, Skin } from "./node.ts";

/** Is given each vertex, in the world. */
export type VertexVisitor = (x: number, y: number, z: number) => void;

/** Past this many vertices over all of a node's instances, each copy counts as the corners of its box. */
const MOST_INSTANCED_VERTICES = 4_000_000;

const inWorld = ({ worldMatrix }: Node): Matrix => worldMatrix;

/** For each joint, the transform from the mesh at rest to the world. */
export function jointMatrices({ joints, inverseBindMatrices }: Skin, matrixOf = inWorld): Matrix[] {
  return joints.map((joint, index) => multiply(matrixOf(joint), inverseBindMatrices[index]));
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
    const x = positions[3 * vertices[i]];
    const y = positions[3 * vertices[i] + 1];
    const z = positions[3 * vertices[i] + 2];
    visit(
      m[0] * x + m[4] * y + m[8] * z + m[12],
      m[1] * x + m[5] * y + m[9] * z + m[13],
      m[2] * x + m[6] * y + m[10] * z + m[14],
    );
  }
}

const weightCache = new WeakMap<MeshData, ArrayLike<number>>();

function visitSkinned(
  mesh: MeshData,
  positions: Float32Array,
  vertices: Uint32Array,
  matrices: Matrix[],
  visit: VertexVisitor,
): void {
  const influences = 3 * mesh.joints!.length / positions.length;
  const weights = weightCache.getOrInsertComputed(mesh, () => normalizedWeights(mesh.weights!, influences));
  function influencesAt(vertex: number): [Matrix, number][] {
    const found: [Matrix, number][] = [];
    for (let i = vertex * influences; i < (vertex + 1) * influences; i++) {
      if (weights[i] > 0 && matrices[mesh.joints![i]]) found.push([matrices[mesh.joints![i]], weights[i]]);
    }
    return found;
  }
  for (const vertex of vertices) {
    const x = positions[3 * vertex];
    const y = positions[3 * vertex + 1];
    const z = positions[3 * vertex + 2];
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    let total = 0;
    for (let i = vertex * influences; i < (vertex + 1) * influences; i++) {
      const weight = weights[i];
      const m = matrices[mesh.joints![i]];
      if (weight === 0 || !m) continue;
      sumX += weight * (m[0] * x + m[4] * y + m[8] * z + m[12]);
      sumY += weight * (m[1] * x + m[5] * y + m[9] * z + m[13]);
      sumZ += weight * (m[2] * x + m[6] * y + m[10] * z + m[14]);
      total += weight;
    }
    // The float32 weights miss one by a rounding, which matters far from the origin.
    if (total > 0 && mesh.dualShares?.[vertex]) {
      const linear = [sumX / total, sumY / total, sumZ / total];
      vec3.lerp(linear, linear, dualSkinned([x, y, z], influencesAt(vertex)), mesh.dualShares[vertex]);
      visit(linear[0], linear[1], linear[2]);
    } else if (total > 0) visit(sumX / total, sumY / total, sumZ / total);
    else visit(x, y, z);
  }
}

/** One appearance of a mesh. */
interface Placing {
  mirrored: boolean;
  visit(vertices: Uint32Array, visit: VertexVisitor): void;
}

/** A part, with the node that draws it. */
export interface DrawnPart extends Part {
  /** The one that draws it. */
  node: Node;
}

function* placingsOf(
  node: Node,
  mesh: MeshData,
  positions = morphed(mesh, node.morphWeights),
  matrixOf = inWorld,
): Generator<Placing> {
  const rigid = (m: Matrix): Placing => ({
    mirrored: isMirrored(m),
    visit: (vertices, visit) => visitRigid(positions, vertices, m, visit),
  });
  if (node.skin && mesh.joints) {
    const joints = jointMatrices(node.skin, matrixOf);
    yield {
      mirrored: isMirrored(joints[0] ?? matrixOf(node)),
      visit: (vertices, visit) => visitSkinned(mesh, positions, vertices, joints, visit),
    };
  } else if (!node.instances) yield rigid(matrixOf(node));
  else {
    const { count, matrices } = node.instances.snapshot();
    for (let i = 0; i < count; i++) {
      yield rigid(multiply(matrixOf(node), [...matrices.subarray(16 * i, 16 * i + 16)]));
    }
  }
}

/** The parts that are now drawn at or below a node. */
export function* drawnParts(root: Node): Generator<DrawnPart> {
  for (const stack = [root]; stack.length > 0;) {
    const node = stack.pop()!;
    if (!node.visible) continue;
    for (const part of node.parts) yield { mesh: part.mesh, material: part.material, node };
    for (const child of node.children) stack.push(child);
  }
}

/** Around a part at rest, which costs nothing for each vertex. */
export function boxOf({ node, mesh }: DrawnPart): Box {
  return new Box().addBox(mesh.bounds, node.skin && mesh.data.joints ? jointMatrices(node.skin)[0] : node.worldMatrix);
}

/** The middle of the boxes of some nodes' meshes, or else where the first is. */
export function middleOf(nodes: readonly Node[]): Vec3 {
  const box = new Box();
  for (const part of nodes.flatMap((root) => [...drawnParts(root)])) box.addBox(boxOf(part));
  return box.isEmpty ? nodes[0].worldPosition : box.center;
}

/** Visits each of a part's vertices in world space, or its mesh's outline where it has one. */
export function visitVertices(
  { node, mesh: { data }, material }: DrawnPart,
  visit: VertexVisitor,
  outlines = true,
): void {
  if (material.shader.data.kind === "screen") return;
  let mesh = outlines && data.outline?.length ? { positions: data.outline } : data;
  let positions = morphed(mesh, node.morphWeights);
  if (usedVertices(mesh).length === 0) return;
  if (!node.skin && (node.instances?.count ?? 0) * usedVertices(mesh).length > MOST_INSTANCED_VERTICES) {
    mesh = { positions: positions = Float32Array.from(Box.around(positions).corners.flat()) };
  }
  for (const placing of placingsOf(node, mesh, positions)) placing.visit(usedVertices(mesh), visit);
}

/** Visits, in the world, every vertex that a node and those below it draw. */
export function forEachVertex(node: Node, visit: VertexVisitor, { outlines = true } = {}): void {
  for (const part of drawnParts(node)) visitVertices(part, visit, outlines);
}

/** One appearance of a mesh, after its morphs and its skin. */
export interface PosedPart {
  /** The mesh at rest, or its outline where it has one. */
  mesh: MeshData;
  /** Which of its vertices are drawn. */
  vertices: Uint32Array;
  /** Three numbers for each of those. */
  positions: Float64Array;
  /** Whether its triangles now run clockwise from the front. */
  mirrored: boolean;
  /** Whether this is what is drawn, with no shader to move it. */
  plain: boolean;
}

/**
 * What a node draws itself, whether or not it is visible: each part, once for each instance. `matrixOf` places the node
 * and its joints, by default in the world.
 */
export function* posedParts(node: Node, matrixOf?: (node: Node) => Matrix): Generator<PosedPart> {
  for (const part of node.parts.filter(({ material }) => material.shader.data.kind !== "screen")) {
    const { data } = part.mesh;
    const mesh = data.outline?.length ? { positions: data.outline } : data;
    const vertices = usedVertices(mesh);
    const plain = isPlain({ ...part, node });
    for (const { mirrored, visit } of placingsOf(node, mesh, undefined, matrixOf)) {
      const positions = new Float64Array(3 * vertices.length);
      let at = 0;
      visit(vertices, (x, y, z) => {
        positions[at++] = x;
        positions[at++] = y;
        positions[at++] = z;
      });
      yield { mesh, vertices, positions, mirrored, plain };
    }
  }
}

const CORNERS = { points: 1, lines: 2, triangles: 3 };
const RUN_LENGTH = 256;

const cornersOf = ({ topology = "triangles" }: MeshData): number => CORNERS[topology];
const lengthOf = (mesh: MeshData): number =>
  Math.floor((mesh.indices?.length ?? mesh.positions.length / 3) / cornersOf(mesh));

/** How many points, lines or triangles a part draws. */
export function countPrimitives({ node, mesh }: DrawnPart): number {
  return lengthOf(mesh.data) * (node.instances?.count ?? 1);
}

/**
 * Gives every `stride`th primitive of a part as three corners in world space, anticlockwise from the front. A point or
 * a line repeats its last corner. The array is reused.
 */
export function* primitivesOf({ node, mesh: { data } }: DrawnPart, stride = 1): Generator<Float64Array> {
  const size = cornersOf(data);
  const length = lengthOf(data);
  const run = Math.min(RUN_LENGTH, Math.ceil(length / stride));
  const vertices = new Uint32Array(3 * run);
  const world = new Float64Array(9 * run);
  const corners = new Float64Array(9);
  let next = 0;
  for (const { mirrored, visit } of placingsOf(node, data)) {
    while (next < length) {
      let count = 0;
      let at = 0;
      for (; count < vertices.length && next < length; next += stride) {
        for (let corner = 0; corner < 3; corner++) {
          const index = size * next + Math.min(size - 1, mirrored ? 2 - corner : corner);
          vertices[count++] = data.indices ? data.indices[index] : index;
        }
      }
      visit(vertices.subarray(0, count), (x, y, z) => {
        world[at++] = x;
        world[at++] = y;
        world[at++] = z;
      });
      for (let from = 0; from < at; from += 9) {
        for (let i = 0; i < 9; i++) corners[i] = world[from + i];
        yield corners;
      }
    }
    next -= length;
  }
}

/** A triangle's normal, with twice its area as its length. */
export function areaVector(c: Float64Array): [number, number, number] {
  const ax = c[3] - c[0];
  const ay = c[4] - c[1];
  const az = c[5] - c[2];
  const bx = c[6] - c[0];
  const by = c[7] - c[1];
  const bz = c[8] - c[2];
  return [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
}

/** Whether what a part shows can be told from its mesh's data. */
export function isPlain({ mesh, material: { shader } }: DrawnPart): boolean {
  return shader.data.kind === "surface" && !shader.data.vertex && !mesh.data.outline && !mesh.source;
}

export function isOneSided({ mesh, material }: DrawnPart): boolean {
  return !material.doubleSided && cornersOf(mesh.data) === 3;
}
