// Finds parts that share a node: all of an STL's, or the two wheels of an axle.
import { Box, drawnParts, Mesh, type MeshData, Node, type Part, type Shot } from "../../../plugin.ts";
import { mapVertices } from "./vertices.ts";

/** With more, they are loose faces and not parts. */
const MOST_PIECES = 500;
/** A node is a pair if this part of its length, about its middle, is empty. */
const PAIR_GAP = 1 / 3;
/** Pairs of pairs are found this deep, which is once along each axis. */
const PAIR_DEPTH = 3;

const indicesOf = ({ indices, positions }: MeshData): ArrayLike<number> & Iterable<number> =>
  indices ?? new Uint32Array(positions.length / 3).map((_, vertex) => vertex);

/** For each mesh, the piece that each vertex is in. Vertices at one place are joined, whichever mesh they are of. */
function piecesOf(meshes: MeshData[]): number[][] {
  const places = new Map<string, number>();
  const welded = meshes.map(({ positions }) =>
    Array.from(
      { length: positions.length / 3 },
      (_, vertex) => places.getOrInsert(positions.subarray(3 * vertex, 3 * vertex + 3).join(), places.size),
    )
  );
  const parents = new Uint32Array(places.size).map((_, place) => place);
  function rootOf(place: number): number {
    while (parents[place] !== place) place = parents[place] = parents[parents[place]];
    return place;
  }
  meshes.forEach((mesh, index) => {
    const corners = indicesOf(mesh);
    for (let at = 0; at < corners.length; at++) {
      parents[rootOf(welded[index][corners[at]])] = rootOf(welded[index][corners[at - at % 3]]);
    }
  });
  return welded.map((some) => some.map(rootOf));
}

function subsetOf(mesh: MeshData, corners: number[]): MeshData {
  const kept = new Map<number, number>();
  const indices = Uint32Array.from(corners, (vertex) => kept.getOrInsert(vertex, kept.size));
  const subset = mapVertices(mesh, (values) => {
    const width = 3 * values.length / mesh.positions.length;
    const picked = values.slice(0, width * kept.size);
    for (const [from, to] of kept) picked.set(values.subarray(width * from, width * (from + 1)), width * to);
    return picked as typeof values;
  });
  return { ...subset, indices };
}

/** Gives a node a child that draws in its place, for as long as the shot lasts. */
export function addPiece({ use }: Shot, node: Node, parts: readonly Part[]): Node {
  const { name, castShadow, morphWeights } = node;
  const piece = node.add(Object.assign(new Node({ name, castShadow }), { parts, morphWeights }));
  use({ [Symbol.dispose]: () => piece.remove() });
  return piece;
}

/** `pieceOf` has, for each of the node's meshes, the piece that each vertex is in. Gives the new nodes. */
function split(shot: Shot, node: Node, pieceOf: ArrayLike<number>[]): Node[] {
  const meshes = node.parts.map(({ mesh }) => mesh.data);
  const grouped = meshes.map((mesh, index) => Map.groupBy(indicesOf(mesh), (vertex) => pieceOf[index][vertex]));
  const pieces = new Set(grouped.flatMap((groups) => [...groups.keys()]));
  if (pieces.size < 2 || pieces.size > MOST_PIECES) return [];
  const nodes = Array.from(pieces, (piece) => {
    const parts = node.parts.flatMap(({ material }, index) => {
      const corners = grouped[index].get(piece);
      return corners ? { material, mesh: shot.use(new Mesh(subsetOf(meshes[index], corners), { copy: false })) } : [];
    });
    return addPiece(shot, node, parts);
  });
  node.parts = [];
  return nodes;
}

function canBeSplit({ skin, instances, parts }: Node): boolean {
  const isTriangles = ({ topology = "triangles", outline }: MeshData): boolean => topology === "triangles" && !outline;
  return !skin && !instances && parts.every(({ mesh }) => !mesh.source && isTriangles(mesh.data));
}

/** Whether no triangle reaches between two places along an axis. */
function isEmptyBetween(mesh: MeshData, axis: number, low: number, high: number): boolean {
  const corners = indicesOf(mesh);
  for (let at = 0; at + 2 < corners.length; at += 3) {
    const a = mesh.positions[3 * corners[at] + axis];
    const b = mesh.positions[3 * corners[at + 1] + axis];
    const c = mesh.positions[3 * corners[at + 2] + axis];
    if (Math.max(a, b, c) > low && Math.min(a, b, c) < high) return false;
  }
  return true;
}

/** The halves of a pair belong on opposite sides, and no one way leads both there. */
function splitPair(shot: Shot, node: Node, depth: number): void {
  const meshes = node.parts.map(({ mesh }) => mesh.data);
  const { center, size } = node.parts.reduce((all, { mesh }) => all.addBox(mesh.bounds), new Box());
  const axis = [0, 1, 2].find((axis) => {
    // The two faces of a sheet are no pair.
    if (size[axis] < Math.max(...size) / 2) return false;
    const reach = PAIR_GAP * size[axis] / 2;
    return meshes.every((mesh) => isEmptyBetween(mesh, axis, center[axis] - reach, center[axis] + reach));
  });
  if (axis === undefined) return;
  const sides = meshes.map(({ positions }) =>
    new Uint8Array(positions.length / 3).map((_, vertex) => Number(positions[3 * vertex + axis] > center[axis]))
  );
  const halves = split(shot, node, sides);
  for (const half of depth > 1 ? halves : []) splitPair(shot, half, depth - 1);
}

/** Gives a node to each connected piece if only one node draws, and otherwise to each half of a pair. */
export function splitParts(shot: Shot): void {
  const nodes = [...new Set(drawnParts(shot.model).map(({ node }) => node))];
  for (const node of nodes.filter(canBeSplit)) {
    // A piece would not follow its node's morphs, or a change of variant.
    const mayChange = node.morphWeights.length > 0 || shot.model.variants.length > 0;
    if (nodes.length === 1) split(shot, node, piecesOf(node.parts.map(({ mesh }) => mesh.data)));
    else if (!mayChange) splitPair(shot, node, PAIR_DEPTH);
  }
}
