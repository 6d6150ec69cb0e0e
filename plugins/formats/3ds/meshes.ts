// Triangle meshes. Their vertices are stored where they stood in the world when the file was saved.
import { identity, invalid, type Matrix, quote } from "../../../plugin.ts";
import { buildPieces } from "../mesh_tools/kit.ts";
import { allocate, type Budget, type Faces, NO_INDEX, type Piece } from "../mesh_tools/mod.ts";
import type { Chunk } from "./chunks.ts";

const MESH = { vertices: 0x4110, faces: 0x4120, uvs: 0x4140, matrix: 0x4160 };
const FACES = { materialGroup: 0x4130, smoothingGroups: 0x4150 };
const FACE_BYTES = 8;

export interface TriangleMesh {
  name: string;
  isHidden: boolean;
  pieces: Piece[];
  /** The name of each part's material. The first part has none. */
  materials: (string | undefined)[];
  /** From the object's own space to the world, when it was saved. */
  matrix: Matrix;
}

function readFloats(list: Chunk | undefined, size: number, budget: Budget): Float32Array {
  const values = allocate(Float32Array, size * (list?.short() ?? 0), budget);
  for (let i = 0; i < values.length; i++) values[i] = list!.float();
  return values;
}

function readCorners(faces: Chunk, budget: Budget): Uint32Array {
  const corners = allocate(Uint32Array, 3 * faces.short(), budget);
  for (let at = 0; at < corners.length; at += 3) {
    for (let corner = at; corner < at + 3; corner++) corners[corner] = faces.short();
    // Which of its edges the editor shows.
    faces.skip(FACE_BYTES - 6);
  }
  return corners;
}

function readParts(faces: Chunk, count: number, budget: Budget): { parts: Uint32Array; materials: string[] } {
  const parts = allocate(Uint32Array, count, budget);
  const partOf = new Map<string, number>();
  for (const group of faces.childrenOf(FACES.materialGroup)) {
    const part = partOf.getOrInsert(group.text(), partOf.size + 1);
    for (let left = group.short(); left > 0; left--) parts[group.short()] = part;
  }
  return { parts, materials: [...partOf.keys()] };
}

function readSmoothing(faces: Chunk, count: number, budget: Budget): Uint32Array | undefined {
  const groups = faces.child(FACES.smoothingGroups);
  if (!groups || groups.bytesLeft < 4 * count) return undefined;
  return allocate(Uint32Array, count, budget).map(() => groups.long());
}

function readMatrix(matrix: Chunk | undefined): Matrix {
  if (!matrix) return identity();
  return [...matrix.vector(), 0, ...matrix.vector(), 0, ...matrix.vector(), 0, ...matrix.vector(), 1];
}

/** Undefined if it has no faces. */
export function readMesh(name: string, isHidden: boolean, mesh: Chunk, budget: Budget): TriangleMesh | undefined {
  const list = mesh.child(MESH.faces);
  const indices = list && readCorners(list, budget);
  if (!list || !indices?.length) return undefined;
  const vertices = readFloats(mesh.child(MESH.vertices), 3, budget);
  if (vertices.length === 0) invalid(`${quote(name)} has faces but no vertices`);
  const uvs = readFloats(mesh.child(MESH.uvs), 2, budget);
  const count = indices.length / 3;
  const { parts, materials } = readParts(list, count, budget);
  const faces: Faces = {
    corners: {
      positions: { values: vertices, size: 3, indices },
      uvs: { values: uvs, size: 2, indices: indices.map((index) => 2 * index < uvs.length ? index : NO_INDEX) },
    },
    parts,
    smoothing: readSmoothing(list, count, budget),
    hasSmoothingMasks: true,
  };
  return {
    name,
    isHidden,
    pieces: buildPieces({ name, faces }, budget),
    materials: [undefined, ...materials],
    matrix: readMatrix(mesh.child(MESH.matrix)),
  };
}
