// A model as BOP has it: text PLY, with normals.
import { Box, mat4, type Matrix, type Vec3, vec3 } from "../../../plugin.ts";
import type { Triangles } from "./shapes.ts";

export type PlyMesh = Omit<Triangles, "positions"> & { positions: Float64Array };

const LINES_AT_ONCE = 2 ** 14;

const short = (value: number): number => Number(value.toPrecision(7));
const triple = (
  values: ArrayLike<number>,
  index: number,
): number[] => [values[3 * index], values[3 * index + 1], values[3 * index + 2]];

/** The positions are rounded as they will be written, so that what is measured of them holds for the file. */
export function transformed({ positions, indices, ...rest }: Triangles, center: Vec3, matrix: Matrix): PlyMesh {
  const moved = new Float64Array(positions.length);
  for (let i = 0; i < moved.length / 3; i++) {
    const position = vec3.add([0, 0, 0], triple(positions, i), center);
    moved.set(vec3.transformMat4(position, position, matrix), 3 * i);
  }
  const turned = mat4.determinant(matrix) < 0 ? indices.map((_, i) => indices[i + 2 - 2 * (i % 3)]) : indices;
  // A turn leaves 1e-15 where 0 is meant.
  const least = 1e-12 * Math.max(...Box.around(moved).size);
  return { positions: moved.map((value) => Math.abs(value) < least ? 0 : short(value)), indices: turned, ...rest };
}

/** At each vertex, the sum of its faces' normals, each weighted by its angle there. */
function normalSums({ positions, indices }: PlyMesh): Float64Array {
  const sums = new Float64Array(positions.length);
  for (let face = 0; face < indices.length; face += 3) {
    const corners = [0, 1, 2].map((corner) => triple(positions, indices[face + corner]));
    const edges = corners.map((from, corner) => vec3.subtract([0, 0, 0], corners[(corner + 1) % 3], from));
    const normal = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], edges[0], edges[1]));
    for (let corner = 0; corner < 3; corner++) {
      const angle = Math.PI - vec3.angle(edges[corner], edges[(corner + 2) % 3]);
      for (let axis = 0; axis < 3; axis++) sums[3 * indices[face + corner] + axis] += angle * normal[axis];
    }
  }
  return sums;
}

function* lines(count: number, numbersOf: (index: number) => number[]): Generator<string> {
  for (let start = 0; start < count; start += LINES_AT_ONCE) {
    const length = Math.min(LINES_AT_ONCE, count - start);
    yield Array.from({ length }, (_, index) => `${numbersOf(start + index).join(" ")}\n`).join("");
  }
}

export function* plyText(mesh: PlyMesh, textureFile: string | undefined): Generator<string> {
  const { positions, indices, colors, uvs } = mesh;
  const sums = normalSums(mesh);
  yield [
    "ply",
    "format ascii 1.0",
    ...textureFile ? [`comment TextureFile ${textureFile}`] : [],
    `element vertex ${positions.length / 3}`,
    ...["x", "y", "z", "nx", "ny", "nz"].map((name) => `property float ${name}`),
    ...colors.length > 0 ? ["red", "green", "blue"].map((name) => `property uchar ${name}`) : [],
    ...uvs.length > 0 ? ["texture_u", "texture_v"].map((name) => `property float ${name}`) : [],
    `element face ${indices.length / 3}`,
    "property list uchar int vertex_indices",
    "end_header\n",
  ].join("\n");
  yield* lines(positions.length / 3, (vertex) => [
    ...triple(positions, vertex),
    ...Array.from(vec3.normalize([0, 0, 0], triple(sums, vertex)), (value) => Math.round(1e5 * value) / 1e5),
    ...colors.subarray(3 * vertex, 3 * vertex + 3),
    ...Array.from(uvs.subarray(2 * vertex, 2 * vertex + 2), short),
  ]);
  yield* lines(indices.length / 3, (face) => [3, ...triple(indices, face)]);
}
