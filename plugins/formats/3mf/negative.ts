// Cuts a slicer's negative parts out of the others, with the Manifold library.
import startManifold, { type Manifold, type ManifoldToplevel, type Mat4 } from "manifold-3d";
import { type Budget, NumberList } from "../mesh_tools/mod.ts";
import type { Triangles } from "./document.ts";

/** A run of a mesh's triangles, and the matrix that places them. */
export interface Solid {
  triangles: Triangles;
  first: number;
  last: number;
  matrix: number[];
}

/** Gives what is left of a solid, or undefined if it cannot be cut. */
export type Subtract = (solid: Solid, negatives: Solid[], budget: Budget) => Triangles | undefined;

/** For all the cuts of one file, each of which takes about a second for 100,000. */
const MOST_TRIANGLES = 2_000_000;

/** Throws unless the triangles are closed. */
function toManifold(library: ManifoldToplevel, { triangles, first, last }: Solid): Manifold {
  const coordinates = triangles.coordinates.view();
  const used = new Map<number, number>();
  const triVerts = triangles.corners.view().subarray(3 * first, 3 * last + 3)
    .map((vertex) => used.getOrInsert(vertex, used.size));
  const vertProperties = new Float32Array(3 * used.size);
  for (const [vertex, index] of used) vertProperties.set(coordinates.subarray(3 * vertex, 3 * vertex + 3), 3 * index);
  const mesh = new library.Mesh({ numProp: 3, vertProperties, triVerts });
  mesh.merge();
  return new library.Manifold(mesh);
}

function difference(
  library: ManifoldToplevel,
  solids: Solid[],
): { vertProperties: Float32Array; triVerts: Uint32Array } {
  const made: Manifold[] = [];
  const keep = (manifold: Manifold): Manifold => {
    made.push(manifold);
    return manifold;
  };
  try {
    const placed = solids.map((solid) => keep(keep(toManifold(library, solid)).transform(solid.matrix as Mat4)));
    return keep(library.Manifold.difference(placed)).getMesh();
  } finally {
    for (const manifold of made) manifold.delete();
  }
}

/** Each file has an instance of its own, since the library's memory never shrinks. */
export async function startSubtracting(): Promise<Subtract> {
  const library = await startManifold();
  library.setup();
  let total = 0;
  return (solid, negatives, budget) => {
    const solids = [solid, ...negatives];
    total += solids.reduce((sum, { first, last }) => sum + last - first + 1, 0);
    if (total > MOST_TRIANGLES) return undefined;
    let mesh;
    try {
      mesh = difference(library, solids);
    } catch {
      return undefined;
    }
    const coordinates = new NumberList(Float64Array, budget);
    const corners = new NumberList(Uint32Array, budget);
    for (const value of mesh.vertProperties) coordinates.push(value);
    for (const corner of mesh.triVerts) corners.push(corner);
    return { coordinates, corners, properties: new NumberList(Uint32Array, budget), paint: new Map() };
  };
}
