// Nodes have a position, a rotation and a scale, and files often have a matrix.
import { mat4, quat, vec3 } from "../../gl_matrix.ts";
import { type AssetNode, type Matrix, type Quaternion, uprightRotation, type Vec3 } from "../../../plugin.ts";

/** The rotation that stands a model upright whose Z points up. */
export const Z_UP: Quaternion = uprightRotation("z");

/** Of the angle between two axes. Less than this is a file's rounding. */
const LEAST_SHEAR = 1e-5;
const MOST_SWEEPS = 12;
const PAIRS = [[0, 1], [1, 2], [2, 0]];

const rotationOf = (axes: number[][]): Quaternion => {
  const rotation = quat.fromMat3([0, 0, 0, 1], axes.flat());
  return quat.normalize(rotation, rotation) as unknown as Quaternion;
};

/** Turns pairs of axes in their planes until all are square to one another. Gives the whole turn, if any. */
function squareUp(axes: number[][]): number[][] | undefined {
  const isSheared = ([i, j]: number[]): boolean =>
    Math.abs(vec3.dot(axes[i], axes[j])) > LEAST_SHEAR * vec3.length(axes[i]) * vec3.length(axes[j]);
  if (!PAIRS.some(isSheared)) return undefined;
  const turn = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    for (const [i, j] of PAIRS) {
      const angle = Math.atan(2 * vec3.dot(axes[i], axes[j]) / (vec3.sqrLen(axes[i]) - vec3.sqrLen(axes[j]))) / 2 || 0;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      for (const list of [axes, turn]) {
        const [a, b] = [list[i], list[j]];
        [list[i], list[j]] = [a.map((x, k) => cos * x + sin * b[k]), a.map((x, k) => cos * b[k] - sin * x)];
      }
    }
  }
  return turn;
}

/**
 * Adds a node that a column-major matrix places, and gives the index to use as a child or a root. A matrix that shears
 * takes two nodes: the one given, turned, below one that stretches it.
 */
export function addPlaced(nodes: AssetNode[], node: AssetNode, matrix: Matrix): number {
  const columns = [0, 4, 8].map((start) => matrix.slice(start, start + 3)), turn = squareUp(columns);
  const scale = columns.map((column) => vec3.length(column));
  if (mat4.determinant(matrix as number[]) < 0) scale[0] *= -1;
  const axes = columns.map((column, axis) => column.map((value) => value / scale[axis] || 0));
  axes.forEach((axis, i) => scale[i] || vec3.cross(axis, axes[(i + 1) % 3], axes[(i + 2) % 3]));
  const placed = {
    position: matrix.slice(12, 15) as unknown as Vec3,
    rotation: rotationOf(axes),
    scale: scale as unknown as Vec3,
  };
  if (!turn) return nodes.push({ ...node, ...placed }) - 1;
  const [x, y, z, w] = rotationOf(turn);
  return nodes.push({ ...placed, children: [nodes.push({ ...node, rotation: [-x, -y, -z, w] }) - 1] }) - 1;
}
