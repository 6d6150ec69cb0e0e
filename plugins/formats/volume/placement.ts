// Where a file's voxels lie in the scene.
import {
  BacklotError,
  box,
  invert,
  mat4,
  type Matrix,
  type MeshData,
  multiply,
  type Vec3,
  vec3,
} from "../../../plugin.ts";
import type { Header } from "./header.ts";

/** NIfTI counts from the middle of the first voxel, and a texture from its corner. */
const FROM_CORNER = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.5, -0.5, -0.5, 1];
/** The volume of a voxel over the product of its sides, below which it counts as flat. */
const FLAT = 1e-4;

/** Right is -X, anterior +Z and superior +Y: a rotation, so that the subject stands and faces the front. */
const rasToScene = (unit: number): Matrix => [-unit, 0, 0, 0, 0, 0, unit, 0, 0, unit, 0, 0, 0, 0, 0, 1];

const fromRows = (rows: number[]): Matrix => [0, 1, 2, 3].flatMap((i) => [rows[i], rows[4 + i], rows[8 + i], +(i > 2)]);

function fromQuaternion([b, c, d, x, y, z]: number[], [qfac, ...sides]: number[]): Matrix {
  // Rounding can leave a half turn's three parts a little longer or shorter than 1.
  const rest = 1 - (b * b + c * c + d * d);
  const parts = [b, c, d, rest < 1e-7 ? 0 : Math.sqrt(rest)];
  const rotation = parts.map((part) => part / Math.hypot(...parts));
  // Flat images leave their third side at zero.
  const [across, along, up] = sides.map((side) => Math.abs(side) || 1);
  return mat4.fromRotationTranslationScale([], rotation, [x, y, z], [across, along, qfac < 0 ? -up : up]) as Matrix;
}

function isUsable(matrix: Matrix): boolean {
  const sides = [0, 4, 8].reduce((product, at) => product * Math.hypot(...matrix.slice(at, at + 3)), 1);
  const fitsFloats = (values: Matrix): boolean => values.every((value) => Number.isFinite(Math.fround(value)));
  return Math.abs(mat4.determinant(matrix)) > FLAT * sides && fitsFloats(matrix) && fitsFloats(invert(matrix));
}

export interface Placement {
  /** From voxels, counted from the volume's corner, to metres in the scene. */
  toScene: Matrix;
  /** Whether the file says which way the subject lies. */
  oriented: boolean;
}

export function place({ sform, qform, pixdim, metresPerUnit }: Header, warn: (message: string) => void): Placement {
  const candidates = {
    sform: sform && fromRows(sform),
    qform: qform && fromQuaternion(qform, pixdim),
    pixdim: fromQuaternion([0, 0, 0, 0, 0, 0], pixdim.with(0, 1)),
  };
  for (const [name, toRas] of Object.entries(candidates)) {
    if (!toRas) continue;
    const matrix = multiply(rasToScene(metresPerUnit), multiply(toRas, FROM_CORNER));
    if (!isUsable(matrix)) {
      if (name !== "pixdim") warn(`going on without its ${name}, which is flat or not finite`);
      continue;
    }
    if (candidates.qform && mat4.determinant(candidates.qform) * mat4.determinant(toRas) < 0 && name === "sform") {
      warn("its sform and qform disagree on left and right. Going by the sform.");
    }
    return { toScene: matrix, oriented: name !== "pixdim" };
  }
  throw new BacklotError("INVALID_INPUT", `its header gives a voxel's size as ${pixdim.slice(1).join(" by ")}`);
}

/**
 * The volume's box, inside out: its far faces show even from within. The matrix is baked in, since a node cannot shear.
 */
export function boxAround(size: Vec3, matrix: Matrix): MeshData {
  const cube = box().data;
  const positions = new Float32Array(cube.positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    const corner = size.map((side, axis) => side * (cube.positions[at + axis] + 0.5));
    positions.set(vec3.transformMat4(corner, corner, matrix), at);
  }
  const mirrored = mat4.determinant(matrix) < 0;
  return { positions, indices: mirrored ? cube.indices!.slice() : cube.indices!.toReversed() };
}
