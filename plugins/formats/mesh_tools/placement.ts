// Nodes have a position, a rotation and a scale, and files often have a matrix.
import {
  type AssetNode,
  decompose,
  isSheared,
  type Matrix,
  type Quaternion,
  uprightRotation,
  vec3,
} from "../../../plugin.ts";

/** The rotation that stands a model upright whose Z points up. */
export const Z_UP: Quaternion = uprightRotation("z");

/** As the cosine between two axes. Less than this is a file's rounding. */
const LEAST_SHEAR = 1e-5;
const MOST_SWEEPS = 12;
const PAIRS = [[0, 1], [1, 2], [2, 0]];

const matrixFrom = (
  axes: number[][],
  origin: Matrix,
): Matrix => [...axes.flatMap((axis) => [...axis, 0]), ...origin, 1];

/** One-sided Jacobi rotations: turns pairs of axes in their planes until all are square. Gives the whole turn. */
function squareUp(axes: number[][]): number[][] {
  const turn = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    for (const [i, j] of PAIRS) {
      const angle = Math.atan(2 * vec3.dot(axes[i], axes[j]) / (vec3.sqrLen(axes[i]) - vec3.sqrLen(axes[j]))) / 2 || 0;
      const cos = Math.cos(angle);
      const sin = Math.sin(angle);
      for (const list of [axes, turn]) {
        const a = list[i];
        const b = list[j];
        list[i] = a.map((x, k) => cos * x + sin * b[k]);
        list[j] = a.map((x, k) => cos * b[k] - sin * x);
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
  if (!isSheared(matrix, LEAST_SHEAR)) return nodes.push({ ...node, ...decompose(matrix) }) - 1;
  const axes = [0, 4, 8].map((start) => matrix.slice(start, start + 3));
  const [x, y, z, w] = decompose(matrixFrom(squareUp(axes), [0, 0, 0])).rotation;
  const turned = nodes.push({ ...node, rotation: [-x, -y, -z, w] }) - 1;
  return nodes.push({ ...decompose(matrixFrom(axes, matrix.slice(12, 15))), children: [turned] }) - 1;
}
