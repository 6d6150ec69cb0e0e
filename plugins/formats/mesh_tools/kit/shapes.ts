// From a file's polygons and lines to meshes that are skinned and morphed.
import { BacklotError, invalid, quote } from "../../../../plugin.ts";
import {
  allocate,
  type Attribute,
  type Budget,
  buildMeshes,
  buildSurfaces,
  type Corners,
  decodeColors,
  type Faces,
  isColorless,
  type Piece,
} from "../mod.ts";
import { type Influences, morphTargets } from "./deform.ts";

/** The fields of a mesh that hold texture coordinates, in order. */
export const UV_SLOTS = ["uvs", "uvs1", "uvs2", "uvs3"] as const;
/** Single precision counts no further. */
const MOST_DEFORMED_POINTS = 2 ** 24;

/** A geometry as its file has it. */
export interface Outline {
  /** For its meshes, and for messages. */
  name: string;
  /** Its polygons. */
  faces: Faces;
  /** Its segments, with the part that each belongs to. */
  lines?: { corners: Corners; parts: Uint32Array };
  /** Its skin. */
  influences?: Influences;
  /** How far each morph target moves each control point. */
  morphs?: Float32Array[];
}

/** Single precision, with zero for what is not a number. */
export function finiteFloats(values: ArrayLike<number>, budget: Budget): Float32Array {
  const floats = allocate(Float32Array, values.length, budget);
  floats.set(values);
  for (let i = 0; i < floats.length; i++) if (!Number.isFinite(floats[i])) floats[i] = 0;
  return floats;
}

/** Linear colours from sRGB ones of three or four numbers, unless they are blank. Alpha is mostly a mask for shaders. */
export function vertexColors({ values, size, indices }: Attribute, budget: Budget): Attribute | undefined {
  const rgb = allocate(Float32Array, 3 * Math.floor(values.length / size), budget);
  for (let i = 0; i < rgb.length; i++) rgb[i] = values[size * Math.floor(i / 3) + i % 3];
  return isColorless(decodeColors(rgb, 1)) ? undefined : { values: rgb, size: 3, indices };
}

function checkCorners(name: string, { values, indices }: Attribute): void {
  const stray = indices.find((index) => index >= values.length / 3);
  if (stray !== undefined) invalid(`${quote(name)} uses vertex ${stray | 0}, but has ${values.length / 3}`);
}

/** The meshes of a geometry, skinned and morphed: one for each of its parts. */
export function buildPieces({ name, faces, lines, influences, morphs = [] }: Outline, budget: Budget): Piece[] {
  const isDeformed = influences !== undefined || morphs.length > 0;
  const count = faces.corners.positions.values.length / 3;
  if (isDeformed && count > MOST_DEFORMED_POINTS) {
    throw new BacklotError("UNSUPPORTED", `${quote(name)} deforms more than ${MOST_DEFORMED_POINTS} vertices`);
  }
  const numbers = allocate(Float32Array, isDeformed ? count : 0, budget).map((_, i) => i);
  const traced = (corners: Corners): Corners => {
    checkCorners(name, corners.positions);
    return isDeformed ? { ...corners, origins: { ...corners.positions, values: numbers, size: 1 } } : corners;
  };
  const pieces = [
    ...buildSurfaces({ ...faces, corners: traced(faces.corners) }, budget),
    ...lines ? buildMeshes(traced(lines.corners), "lines", lines.parts, budget) : [],
  ];
  return pieces.map((piece) => {
    const { origins, ...mesh } = piece.mesh;
    const targets = morphs.length > 0 ? morphTargets(mesh, origins!, morphs, budget) : undefined;
    return { ...piece, mesh: { ...mesh, name, ...influences?.of(origins!), targets } };
  });
}
