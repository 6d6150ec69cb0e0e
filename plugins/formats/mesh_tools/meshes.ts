// From faces as files list them, with an index per attribute, to meshes with one index for all.
import type { MeshData, Topology } from "../../../plugin.ts";
import { findBacked } from "./backing.ts";
import { dot, type Facets, facetsOf } from "./facets.ts";
import { allocate, type Budget, NO_INDEX } from "./list.ts";
import { normalize, smoothNormals } from "./normals.ts";
import { triangulate } from "./polygons.ts";
import { type Attribute, groupBy, weld } from "./weld.ts";

/** What the corners of some primitives have. */
export interface Corners {
  /** x, y, z. Every corner needs one, and all must be finite. */
  positions: Attribute;
  /** x, y, z, of any length. */
  normals?: Attribute;
  /** u, v, from a picture's bottom left. */
  uvs?: Attribute;
  /** The second set of texture coordinates. */
  uvs1?: Attribute;
  /** The third. */
  uvs2?: Attribute;
  /** The fourth. */
  uvs3?: Attribute;
  /** Linear red, green and blue. */
  colors?: Attribute;
  /** One number that keeps vertices apart and comes back as the mesh's `origins`, to find their skin or morphs by. */
  origins?: Attribute;
}

/** Polygons, whose corners follow one another. */
export interface Faces {
  /** The corners of all of them. */
  corners: Corners;
  /** How many corners each has; three by default. */
  sizes?: Uint32Array;
  /** The smoothing group of each. Group 0 is shaded flat. With `NO_INDEX`, the default, each edge's angle decides. */
  smoothing?: Uint32Array;
  /** Whether each bit of `smoothing` is a group, so that a face can be in several, as in 3ds Max. */
  hasSmoothingMasks?: boolean;
  /** The number of the part, such as a group or a material, that each belongs to; 0 by default. */
  parts?: Uint32Array;
}

/** A mesh that was made from a part of a file. */
export interface Piece {
  /** The number of that part. */
  part: number;
  /** The mesh, with one index for all attributes. */
  mesh: MeshData & { origins?: Float32Array };
  /** Whether other faces lie against the backs of its faces, so that only their fronts must be drawn. */
  oneSided?: boolean;
}

/** What a corner has where others in its mesh have a value and it has none. */
const FALLBACKS: Record<string, number> = { uvs: 0, uvs1: 0, uvs2: 0, uvs3: 0, colors: 1, normals: 0 };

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
  const used = attributesOf(corners).filter(([, { indices }]) => indices.some((index) => index !== NO_INDEX));
  const { ids, firsts } = weld(used.map(([, attribute]) => attribute), budget);
  const arrays = used.map(([name, { values, size, indices }]) => {
    const array = allocate(Float32Array, size * firsts.length, budget);
    for (let vertex = 0; vertex < firsts.length; vertex++) {
      const index = indices[firsts[vertex]];
      for (let i = 0; i < size; i++) {
        array[size * vertex + i] = index === NO_INDEX ? FALLBACKS[name] : values[size * index + i];
      }
    }
    return [name, array];
  });
  return { ...Object.fromEntries(arrays), topology, indices: ids, uvOrigin: "bottom-left" };
}

/** A piece for each part, in order, from the corners of lines, points or triangles. `parts` has one entry for each. */
export function buildMeshes(
  corners: Corners,
  topology: Topology,
  parts: Uint32Array | undefined,
  budget: Budget,
): Piece[] {
  if (corners.positions.indices.length === 0) return [];
  if (!parts || parts.every((part) => part === parts[0])) {
    return [{ part: parts?.[0] ?? 0, mesh: buildMesh(corners, topology, budget) }];
  }
  const pieces: Piece[] = [];
  const width = corners.positions.indices.length / parts.length;
  const { members, starts } = groupBy(parts, parts.reduce((a, b) => Math.max(a, b)) + 1, budget);
  for (let part = 0; part + 1 < starts.length; part++) {
    const places = members.subarray(starts[part], starts[part + 1]);
    if (places.length > 0) {
      pieces.push({ part, mesh: buildMesh(select(corners, places, width, budget), topology, budget) });
    }
  }
  return pieces;
}

function toTriangles(faces: Faces, budget: Budget): Faces {
  const { corners: { positions }, sizes, smoothing, hasSmoothingMasks, parts } = faces;
  if (!sizes || sizes.every((size) => size === 3)) return faces;
  const { corners, polygons } = triangulate(positions.values, positions.indices, sizes, budget);
  return {
    corners: select(faces.corners, corners, 1, budget),
    smoothing: smoothing && gather(smoothing, polygons, 1, budget),
    hasSmoothingMasks,
    parts: parts && gather(parts, polygons, 1, budget),
  };
}

/** The file's normals, on the side that each triangle faces, and generated ones where it has none. */
function completeNormals(
  { corners: { normals }, smoothing, hasSmoothingMasks }: Faces,
  facets: Facets,
  backed: Uint8Array | undefined,
  budget: Budget,
): Attribute {
  const generate = (): Attribute => smoothNormals(facets, backed, smoothing, budget, hasSmoothingMasks);
  if (!normals || normalize(normals.values) === 0) return generate();
  const { values: given, indices } = normals;
  const isUsable = (index: number): boolean => index !== NO_INDEX && dot(given, index, given, index) > 0;
  const generated = indices.every(isUsable) ? undefined : generate();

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
    if (indices[corner] !== NO_INDEX) agreement += dot(values, indices[corner], facets.normals, triangle);
  }
  return agreement < 0;
}

/**
 * Cuts polygons, concave ones too, into triangle meshes with normals: a piece for each part, in order, and another for
 * those of its faces that lie back to back. Normals are found before faces are parted, so no seam shows between parts.
 */
export function buildSurfaces(faces: Faces, budget: Budget): Piece[] {
  const triangles = toTriangles(faces, budget);
  const { corners, parts } = triangles;
  const facets = facetsOf(corners.positions, budget);
  const backed = findBacked(facets, budget);
  const shaded = { ...corners, normals: completeNormals(triangles, facets, backed, budget) };
  if (!backed) return buildMeshes(shaded, "triangles", parts, budget);
  const sides = allocate(Uint32Array, backed.length, budget);
  for (let i = 0; i < sides.length; i++) sides[i] = 2 * (parts?.[i] ?? 0) + backed[i];
  return buildMeshes(shaded, "triangles", sides, budget)
    .map(({ part: side, mesh }) => ({ part: side >> 1, mesh, oneSided: side % 2 === 1 }));
}
