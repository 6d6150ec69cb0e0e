// The faces of a mesh or of one of USD's simple solids, and the triangles that they make.
import { invalid, quote } from "../../../../plugin.ts";
import {
  allocate,
  type Attribute,
  buildSurfaces,
  type Corners,
  NO_INDEX,
  type Piece,
  sequence,
} from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import type { Numbers } from "../layer/specs.ts";
import type { Prim } from "../stage/prim.ts";
import { atCorners, type CornerPlaces, floatsOf, type Primvar, readPrimvar } from "./primvars.ts";

export interface Polygons {
  points: Numbers;
  /** How many corners each face has. */
  counts: Numbers;
  /** The point at each corner. */
  indices: Numbers;
  holes?: Numbers;
  normals?: Primvar;
  leftHanded?: boolean;
  /** The smoothing group of every face, for where there are no normals. */
  smoothing: number;
}

/** What else decides a mesh's triangles. */
export interface Dressing {
  /** The faces of each part but the first, which has the rest. */
  subsets: Numbers[];
  uvs: (Primvar | undefined)[];
  colors?: Primvar;
  opacities?: Primvar;
  /** Whether each vertex must know its point, for a skin or a blend shape. */
  deforms: boolean;
}

/** A piece, with the point that each of its vertices came from if it deforms. */
export type Patch = Piece & { points?: Float32Array };

const FLAT = 0;
const SMOOTH = 1;
const UV_NAMES = ["uvs", "uvs1", "uvs2", "uvs3"];

export function polygonsOf(prim: Prim): Polygons | undefined {
  const [points, counts, indices] = ["points", "faceVertexCounts", "faceVertexIndices"].map((name) =>
    prim.numbers(name)
  );
  if (!points?.length || !counts?.length || !indices?.length) return undefined;
  const normals = readPrimvar(prim, "primvars:normals") ?? readPrimvar(prim, "normals");
  const scheme = prim.text("subdivisionScheme");
  const isFaceted = scheme === "none" || scheme === "bilinear";
  return {
    points,
    counts,
    indices,
    normals,
    holes: prim.numbers("holeIndices"),
    leftHanded: prim.text("orientation") === "leftHanded",
    // A mesh that says nothing is a subdivision surface by default, but is more often a box that did not mean to be.
    smoothing: isFaceted ? FLAT : scheme ? SMOOTH : NO_INDEX,
  };
}

/** The faces that are drawn, running anticlockwise. */
export function listFaces(
  { points, counts, indices, holes, leftHanded }: Polygons,
  { path }: Prim,
  context: Context,
): { faces: Uint32Array; places: CornerPlaces } {
  const pointCount = Math.floor(points.length / 3);
  const list = (length: number): Uint32Array => allocate(Uint32Array, length, context);
  const [uniform, vertex, faceVarying] = [0, 1, 2].map(() => list(indices.length));
  const faces = list(counts.length);
  const isHole = list(counts.length);
  context.reserve(holes?.byteLength ?? 0);
  for (const hole of holes ?? []) isHole[hole] = 1;
  let drawn = 0;
  let corner = 0;
  for (let face = 0, start = 0; face < counts.length; start += counts[face++]) {
    const size = counts[face];
    if (!Number.isInteger(size) || size < 0 || start + size > indices.length) {
      invalid(`the faceVertexCounts of ${quote(path)} do not fit its ${indices.length} faceVertexIndices`);
    }
    if (size < 3 || isHole[face]) continue;
    faces[drawn++] = face;
    for (let i = 0; i < size; i++, corner++) {
      const place = start + (leftHanded ? (size - i) % size : i);
      const point = indices[place];
      if (!(point >= 0 && point < pointCount)) invalid(`${quote(path)} names point ${point}, but has ${pointCount}`);
      uniform[corner] = face;
      vertex[corner] = point;
      faceVarying[corner] = place;
    }
  }
  if (drawn > 0 && !points.every(Number.isFinite)) invalid(`${quote(path)} has a point that is not finite`);
  const places = {
    uniform: uniform.subarray(0, corner),
    vertex: vertex.subarray(0, corner),
    faceVarying: faceVarying.subarray(0, corner),
    counts: { uniform: counts.length, vertex: pointCount, faceVarying: indices.length },
  };
  return { faces: faces.subarray(0, drawn), places };
}

/** Colours and opacities need not vary in the same way, so together they are given for each corner. */
function withOpacity(colors: Attribute | undefined, opacities: Attribute, context: Context): Attribute {
  const values = allocate(Float32Array, 4 * opacities.indices.length, context);
  opacities.indices.forEach((index, corner) => {
    for (let i = 0; i < 3; i++) values[4 * corner + i] = colors?.values[3 * colors.indices[corner] + i] ?? 1;
    values[4 * corner + 3] = opacities.values[index] ?? 1;
  });
  return { values, size: 4, indices: sequence(opacities.indices.length, context) };
}

export function buildPatches(polygons: Polygons, dressing: Dressing, prim: Prim, context: Context): Patch[] {
  const { points, counts, normals, smoothing } = polygons;
  const { faces, places } = listFaces(polygons, prim, context);
  if (faces.length === 0) return [];
  const read = (primvar: Primvar | undefined, size: number): Attribute | undefined =>
    atCorners(primvar, size, places, prim, context);
  const colors = read(dressing.colors, 3);
  const opacities = read(dressing.opacities, 1);
  const corners: Corners = {
    positions: { values: floatsOf({ values: points, size: 3 }, 3, context), size: 3, indices: places.vertex },
    normals: read(normals, 3),
    colors: opacities ? withOpacity(colors, opacities, context) : colors,
    ...Object.fromEntries(dressing.uvs.map((primvar, set) => [UV_NAMES[set], read(primvar, 2)])),
  };
  if (dressing.deforms) {
    corners.origins = {
      values: new Float32Array(sequence(places.counts.vertex, context)),
      size: 1,
      indices: places.vertex,
    };
  }
  // Any number of subsets may share one long list.
  for (const members of dressing.subsets) context.reserve(members.byteLength);
  const parts = allocate(Uint32Array, counts.length, context);
  dressing.subsets.forEach((members, subset) => members.forEach((face: number) => parts[face] = subset + 1));
  return buildSurfaces({
    corners,
    sizes: faces.map((face) => counts[face]),
    smoothing: faces.map(() => smoothing),
    parts: faces.map((face) => parts[face]),
  }, context).map((piece) => {
    const { origins: points, ...mesh } = piece.mesh;
    return { ...piece, points, mesh: { ...mesh, name: prim.name } };
  });
}
