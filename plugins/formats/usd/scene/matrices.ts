// A node has a position, a rotation and a scale, and USD has matrices. Their numbers are in the same order as here.
import { type AssetNode, decompose, isSheared, type Matrix } from "../../../../plugin.ts";
import { addPlaced } from "../../mesh_tools/mod.ts";

/** As the cosine between two axes. Matrices that were written with few digits are a little off too. */
export const LEAST_SHEAR = 1e-4;

/** One transform, or for a shear a parent's and a child's. */
export function posesOf(matrix: Matrix): AssetNode[] {
  if (!isSheared(matrix, LEAST_SHEAR)) return [decompose(matrix)];
  const nodes: AssetNode[] = [];
  const { children: _, ...outer } = nodes[addPlaced(nodes, {}, matrix)];
  return [outer, ...nodes.slice(0, -1)];
}
