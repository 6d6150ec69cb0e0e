// A converter may mark every material of a model as double-sided, though the model lists each face twice, back to back.
// The two would fight. Such materials become one-sided, which changes nothing else in the picture.
import { type AssetData, type LoadContext, mat4, type MeshData, vec3 } from "../../../plugin.ts";
import { buildSurfaces, NumberList, sequence } from "../mesh_tools/mod.ts";
import { worldMatrices } from "./nodes.ts";

/** Above it, the search would take seconds. */
const MOST_TRIANGLES = 2_000_000;
/** A place that no model's plane is likely to pass through. */
const APEX = [0.137, 0.291, 0.419];
const LEAST_NET_VOLUME = 1e-3;

const cornersOf = ({ indices, positions }: MeshData): number => indices?.length ?? positions.length / 3;

/** A quick test that other models fail: the volumes between a point and two faces that lie back to back cancel. */
function enclosesNothing(meshes: MeshData[]): boolean {
  const [x, y, z] = APEX;
  let net = 0;
  let gross = 0;
  for (const mesh of meshes) {
    const { positions: p, indices } = mesh;
    for (let i = 0, end = cornersOf(mesh); i < end; i += 3) {
      const a = 3 * (indices?.[i] ?? i);
      const b = 3 * (indices?.[i + 1] ?? i + 1);
      const c = 3 * (indices?.[i + 2] ?? i + 2);
      const bx = p[b] - x;
      const by = p[b + 1] - y;
      const bz = p[b + 2] - z;
      const cx = p[c] - x;
      const cy = p[c + 1] - y;
      const cz = p[c + 2] - z;
      const volume = (p[a] - x) * (by * cz - bz * cy) + (p[a + 1] - y) * (bz * cx - bx * cz) +
        (p[a + 2] - z) * (bx * cy - by * cx);
      net += volume;
      gross += Math.abs(volume);
    }
  }
  return Math.abs(net) < LEAST_NET_VOLUME * gross;
}

/** Calls `add` with the corners of each triangle that has an area, anticlockwise from its front. */
function forEachTriangle(mesh: MeshData, matrix: number[], add: (corners: number[][]) => void): void {
  const order = mat4.determinant(matrix) < 0 ? [2, 1, 0] : [0, 1, 2];
  for (let i = 0; i < cornersOf(mesh); i += 3) {
    const [a, b, c] = order.map((corner) => 3 * (mesh.indices?.[i + corner] ?? i + corner))
      .map((at) => vec3.transformMat4([0, 0, 0], mesh.positions.subarray(at, at + 3), matrix) as number[]);
    const normal = vec3.cross([0, 0, 0], vec3.subtract([0, 0, 0], b, a), vec3.subtract([0, 0, 0], c, a));
    if (vec3.squaredLength(normal) > 0) add([a, b, c]);
  }
}

/** Only in a model that stands still, since what moves may come apart, and has no variants. */
export function hideCoveredBacks(asset: AssetData, context: LoadContext): void {
  const { nodes, meshes, materials, clips = [], variants = [] } = asset;
  if (
    clips.length + variants.length > 0 ||
    nodes.some((node) => node.skin || node.morphWeights || node.instances || node.visible === false)
  ) return;
  const drawn = nodes.flatMap(({ parts = [] }, node) =>
    parts.map(({ mesh, material }) => ({ node, mesh: meshes[mesh], material }))
  )
    .filter(({ mesh, material }) => materials[material].doubleSided && mesh.topology === "triangles");
  if (drawn.length < 2 || drawn.reduce((sum, { mesh }) => sum + cornersOf(mesh), 0) > 3 * MOST_TRIANGLES) return;
  if (!enclosesNothing(drawn.map(({ mesh }) => mesh))) return;

  const matrices = worldMatrices(asset);
  const values = new NumberList(Float32Array, context);
  const parts = new NumberList(Uint32Array, context);
  for (const { node, mesh, material } of drawn.filter(({ node }) => matrices.has(node))) {
    forEachTriangle(mesh, matrices.get(node)!, (corners) => {
      // Adding zero turns -0 into 0, so that equal positions have equal bits.
      for (const corner of corners) for (const value of corner) values.push(value + 0);
      parts.push(material);
    });
  }
  const positions = { values: values.view(), size: 3, indices: sequence(3 * parts.length, context) };
  const pieces = buildSurfaces({ corners: { positions }, parts: parts.view() }, context);
  for (const [material, ofMaterial] of Map.groupBy(pieces, ({ part }) => part)) {
    materials[material].doubleSided = ofMaterial.some(({ oneSided }) => !oneSided);
  }
}
