// Finds the parts of a file that has them all in one mesh, as an STL does.
import { drawnParts, Mesh, type MeshData, Node, type Shot } from "../../../plugin.ts";
import { mapVertices } from "./vertices.ts";

/** With more, they are loose faces and not parts. */
const MOST_PIECES = 500;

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

/** Gives each connected piece a node, if the model has only one that draws. */
export function splitLonePart({ model, use }: Shot): void {
  const [node, other] = new Set(drawnParts(model).map(({ node }) => node));
  if (!node || other || node.skin || node.instances) return;
  const meshes = node.parts.map(({ mesh }) => mesh.data);
  if (meshes.some(({ topology = "triangles", outline }) => topology !== "triangles" || outline)) return;
  const grouped = piecesOf(meshes).map((pieces, index) =>
    Map.groupBy(indicesOf(meshes[index]), (vertex) => pieces[vertex])
  );
  const pieces = new Set(grouped.flatMap((groups) => [...groups.keys()]));
  if (pieces.size < 2 || pieces.size > MOST_PIECES) return;
  for (const piece of pieces) {
    const parts = node.parts.flatMap(({ material }, index) => {
      const corners = grouped[index].get(piece);
      return corners ? { material, mesh: use(new Mesh(subsetOf(meshes[index], corners), { copy: false })) } : [];
    });
    node.add(Object.assign(new Node({ castShadow: node.castShadow }), { parts, morphWeights: node.morphWeights }));
  }
  node.parts = [];
}
