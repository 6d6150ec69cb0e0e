// The triangles that a scatter's models fall on.
import { drawnParts, type Matrix, type Node, primitivesOf, vec3 } from "../../../../plugin.ts";
import { HULL_ERROR } from "./hulls.ts";

/** Every triangle under a model costs time in each step, so a surface with more is simplified. */
const MOST_UNSIMPLIFIED = 1000;

export interface Surface {
  vertices: Float32Array;
  indices: Uint32Array;
}

/** What is left of a polygon where its coordinate on an axis, times a sign, is at most `reach`. */
function clip(polygon: number[][], axis: number, sign: number, reach: number): number[][] {
  return polygon.flatMap((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const [a, b] = [from, to].map((point) => sign * point[axis] - reach);
    const crossing = a * b < 0 ? [from.map((value, i) => value + (to[i] - value) * a / (a - b))] : [];
    return a <= 0 ? [from, ...crossing] : crossing;
  });
}

async function simplified({ vertices, indices }: Surface): Promise<Surface> {
  const { MeshoptSimplifier: simplifier } = await import("meshoptimizer/simplifier");
  await simplifier.ready;
  const [fewer] = simplifier.simplify(indices, vertices, 3, 0, HULL_ERROR / 2, ["ErrorAbsolute"]);
  const [places, count] = simplifier.compactMesh(fewer);
  const kept = new Float32Array(3 * count);
  places.forEach((place, vertex) =>
    place < count && kept.set(vertices.subarray(3 * vertex, 3 * vertex + 3), 3 * place)
  );
  return { vertices: kept, indices: fewer };
}

/**
 * What a node now shows within a reach along X and Z, after `toUnits`. Cutting it keeps the solver's numbers small,
 * and lets a model that strays fall out of the world.
 */
export async function surfaceOf(node: Node, toUnits: Matrix, [x, z]: number[]): Promise<Surface | undefined> {
  const numbers = new Map<string, number>();
  const vertices: number[] = [];
  const indices: number[] = [];
  const numberOf = (point: number[]): number =>
    numbers.getOrInsertComputed(String(point.map(Math.fround)), () => vertices.push(...point) / 3 - 1);
  for (const part of drawnParts(node)) {
    const { topology = "triangles", outline } = part.mesh.data;
    if (topology !== "triangles" || outline || part.material.shader.data.kind === "screen") continue;
    for (const corners of primitivesOf(part)) {
      let polygon = [0, 3, 6].map((at) => vec3.transformMat4([0, 0, 0], corners.subarray(at), toUnits) as number[]);
      if (polygon.some((point) => Math.abs(point[0]) > x || Math.abs(point[2]) > z)) {
        for (const sign of [-1, 1]) polygon = clip(clip(polygon, 0, sign, x), 2, sign, z);
      }
      for (let corner = 2; corner < polygon.length; corner++) {
        const triangle = [0, corner - 1, corner].map((index) => numberOf(polygon[index]));
        if (new Set(triangle).size === 3) indices.push(...triangle);
      }
    }
  }
  if (indices.length === 0) return undefined;
  const surface = { vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) };
  return indices.length > 3 * MOST_UNSIMPLIFIED ? await simplified(surface) : surface;
}
