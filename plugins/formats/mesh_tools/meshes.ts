// From faces as files list them, with an index per attribute, to meshes with one index for all.
import type { MeshData, Topology } from "../../../plugin.ts";
import { allocate, type Budget, NONE } from "./list.ts";
import { dot, type Facets, facetsOf, normalize, smoothNormals } from "./normals.ts";
import { triangulate } from "./polygons.ts";
import { type Attribute, groupBy, weld } from "./weld.ts";

/** What the corners of some primitives have. */
export interface Corners {
  positions: Attribute;
  normals?: Attribute;
  uvs?: Attribute;
  colors?: Attribute;
}

/** Polygons, whose corners follow one another. */
export interface Faces {
  corners: Corners;
  /** How many corners each has; three by default. */
  sizes?: Uint32Array;
  /** The smoothing group of each. */
  smoothing?: Uint32Array;
  /** Which mesh each goes into; the first by default. */
  parts?: Uint32Array;
}

/** What a corner has where others in its mesh have a value and it has none. */
const FALLBACKS: Record<string, number> = { uvs: 0, colors: 1, normals: 0 };

const attributesOf = (corners: Corners): [string, Attribute][] =>
  Object.entries(corners).filter(([, attribute]) => attribute);

/** The runs of `width` entries at some places. */
function gather(entries: Uint32Array, places: Uint32Array, width: number, budget: Budget): Uint32Array {
  const picked = allocate(Uint32Array, width * places.length, budget);
  for (let i = 0; i < places.length; i++) {
    for (let j = 0; j < width; j++) picked[width * i + j] = entries[width * places[i] + j];
  }
  return picked;
}

function select(corners: Corners, places: Uint32Array, width: number, budget: Budget): Corners {
  const selected = attributesOf(corners).map(([name, attribute]) => [
    name,
    { ...attribute, indices: gather(attribute.indices, places, width, budget) },
  ]);
  return Object.fromEntries(selected);
}

function buildMesh(corners: Corners, topology: Topology, budget: Budget): MeshData {
  const used = attributesOf(corners).filter(([, { indices }]) => indices.some((index) => index !== NONE));
  const { ids, firsts } = weld(used.map(([, attribute]) => attribute), budget);
  const arrays = used.map(([name, { values, size, indices }]) => {
    const array = allocate(Float32Array, size * firsts.length, budget);
    for (let vertex = 0; vertex < firsts.length; vertex++) {
      const index = indices[firsts[vertex]];
      for (let i = 0; i < size; i++) {
        array[size * vertex + i] = index === NONE ? FALLBACKS[name] : values[size * index + i];
      }
    }
    return [name, array];
  });
  return { ...Object.fromEntries(arrays), topology, indices: ids, uvOrigin: "bottom-left" };
}

/** A mesh for each part that has any of the primitives, by the part's number. */
export function buildMeshes(
  corners: Corners,
  topology: Topology,
  parts: Uint32Array | undefined,
  budget: Budget,
): Map<number, MeshData> {
  const meshes = new Map<number, MeshData>();
  if (corners.positions.indices.length === 0) return meshes;
  if (!parts || parts.every((part) => part === parts[0])) {
    return meshes.set(parts?.[0] ?? 0, buildMesh(corners, topology, budget));
  }
  const width = corners.positions.indices.length / parts.length;
  const { members, starts } = groupBy(parts, parts.reduce((a, b) => Math.max(a, b)) + 1, budget);
  for (let part = 0; part + 1 < starts.length; part++) {
    const places = members.subarray(starts[part], starts[part + 1]);
    if (places.length > 0) meshes.set(part, buildMesh(select(corners, places, width, budget), topology, budget));
  }
  return meshes;
}

function toTriangles(faces: Faces, budget: Budget): Faces {
  const { corners: { positions }, sizes, smoothing, parts } = faces;
  if (!sizes || sizes.every((size) => size === 3)) return faces;
  const { corners, polygons } = triangulate(positions.values, positions.indices, sizes, budget);
  return {
    corners: select(faces.corners, corners, 1, budget),
    smoothing: smoothing && gather(smoothing, polygons, 1, budget),
    parts: parts && gather(parts, polygons, 1, budget),
  };
}

/** The file's normals, on the side that each triangle faces, and generated ones where it has none. */
function completeNormals({ corners: { positions, normals }, smoothing }: Faces, budget: Budget): Attribute {
  const facets = facetsOf(positions, budget);
  if (!normals || normalize(normals.values) === 0) return smoothNormals(positions, facets, smoothing, budget);
  const { values: given, indices } = normals;
  const isUsable = (index: number): boolean => index !== NONE && dot(given, index, given, index) > 0;
  const generated = indices.every(isUsable) ? undefined : smoothNormals(positions, facets, smoothing, budget);

  // The file's normals, then their reverses, then the generated ones.
  const count = given.length / 3;
  const values = allocate(Float32Array, 2 * given.length + (generated?.values.length ?? 0), budget);
  values.set(given);
  for (let i = 0; i < given.length; i++) values[given.length + i] = -given[i];
  values.set(generated?.values ?? [], 2 * given.length);
  const chosen = allocate(Uint32Array, indices.length, budget);
  for (let triangle = 0; triangle < indices.length / 3; triangle++) {
    const shift = windsAgainst(normals, facets, triangle) ? count : 0;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      chosen[corner] = isUsable(indices[corner]) ? indices[corner] + shift : 2 * count + generated!.indices[corner];
    }
  }
  return { values, size: 3, indices: chosen };
}

/** A back face is lit with its normals reversed, so a triangle that disagrees with them would be dark from both sides. */
function windsAgainst({ values, indices }: Attribute, facets: Facets, triangle: number): boolean {
  let agreement = 0;
  for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
    if (indices[corner] !== NONE) agreement += dot(values, indices[corner], facets.normals, triangle);
  }
  return agreement < 0;
}

/** Triangle meshes with normals, by part. Normals are found before faces are parted, so no seam shows between parts. */
export function buildSurfaces(faces: Faces, budget: Budget): Map<number, MeshData> {
  const triangles = toTriangles(faces, budget);
  const normals = completeNormals(triangles, budget);
  return buildMeshes({ ...triangles.corners, normals }, "triangles", triangles.parts, budget);
}
