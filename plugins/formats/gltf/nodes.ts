import type { GLTF } from "@gltf-transform/core";
import {
  type AssetData,
  type AssetLight,
  type AssetNode,
  decompose,
  identity,
  invalid,
  type Lens,
  type LightType,
  mat4,
  type MeshData,
  quat,
  quote,
} from "../../../plugin.ts";
import type { Accessors } from "./accessors.ts";
import { at, DEGREES_PER_RADIAN, type Gltf, INSTANCING, item, LIGHT_OF_NODE, LIGHTS } from "./json.ts";
import type { Meshes } from "./meshes.ts";

interface GltfLight extends Omit<AssetLight, "type"> {
  type: LightType;
  spot?: { innerConeAngle?: number; outerConeAngle?: number };
}

function lensOf({ perspective, orthographic, type }: GLTF.ICamera): Lens {
  // The picture's own shape decides the width, so that nothing is stretched and nothing that the camera saw is lost.
  if (type === "orthographic" && orthographic) {
    const { xmag, ymag, znear: near, zfar: far } = orthographic;
    return { type, height: 2 * Math.abs(ymag), aspect: Math.abs(xmag / ymag), near, far };
  }
  const { yfov, aspectRatio: aspect, znear, zfar } = perspective ?? invalid("a camera has no projection");
  return {
    type: "perspective",
    fov: yfov * DEGREES_PER_RADIAN,
    aspect,
    near: znear || undefined,
    far: zfar || undefined,
  };
}

function lightOf({ name, type, color, intensity, range, spot = {} }: GltfLight): AssetLight {
  const { innerConeAngle = 0, outerConeAngle = Math.PI / 4 } = spot;
  const [innerAngle, outerAngle] = [innerConeAngle, outerConeAngle].map((angle) =>
    Math.min(90, angle * DEGREES_PER_RADIAN)
  );
  return { name, type, color, intensity, range: range || undefined, innerAngle, outerAngle };
}

function instancesOf(
  attributes: Record<string, number>,
  accessors: Accessors,
  { context }: Meshes,
): Float64Array | undefined {
  const parts = [["TRANSLATION", [0, 0, 0]], ["ROTATION", [0, 0, 0, 1]], ["SCALE", [1, 1, 1]]] as const;
  const arrays = parts.map(([name, { length }]) =>
    name in attributes ? accessors.floats(accessors.ofType(attributes[name], `VEC${length}`, name)) : undefined
  );
  const counts = new Set(arrays.flatMap((values, part) => values ? values.length / parts[part][1].length : []));
  if (counts.size > 1) invalid("the attributes of a node's instances differ in length");
  const [count] = counts;
  if (count === undefined) return undefined;
  context.reserve(16 * Float64Array.BYTES_PER_ELEMENT * count);
  const matrices = new Float64Array(16 * count);
  for (let i = 0; i < count; i++) {
    const [position, rotation, scale] = parts.map((
      [, rest],
      part,
    ) => [...arrays[part]?.subarray(i * rest.length, (i + 1) * rest.length) ?? rest]);
    mat4.fromRotationTranslationScale(
      matrices.subarray(16 * i, 16 * i + 16),
      quat.normalize(rotation, rotation),
      position,
      scale,
    );
  }
  return matrices;
}

function skinOf({ joints, inverseBindMatrices: index }: GLTF.ISkin, accessors: Accessors): AssetNode["skin"] {
  const matrices = index === undefined ? Float32Array.from(joints.flatMap(identity)) : accessors.floats(index);
  return { joints, inverseBindMatrices: matrices.subarray(0, 16 * joints.length) };
}

/** An influence with no weight may name any joint. */
function checkJoints({ name, joints, weights }: MeshData, count: number): void {
  const stray = joints?.find((joint, i) => joint >= count && weights![i] > 0);
  if (stray !== undefined) invalid(`mesh ${quote(name)} follows joint ${stray}, but its skin has ${count}`);
}

export function readNode(node: GLTF.INode, json: Gltf, accessors: Accessors, meshes: Meshes): AssetNode {
  const { name, children, translation: position, rotation, scale, matrix } = node;
  const result: AssetNode = {
    name,
    children,
    ...matrix ? decompose(matrix) : { position, rotation, scale } as AssetNode,
  };
  result.visible = at<boolean>(node, "extensions/KHR_node_visibility/visible");
  const label = at<unknown>(node, "extras/class");
  // A custom property in Blender is as often a number as it is text.
  if (label !== "" && (typeof label === "string" || typeof label === "number")) result.extras = { class: `${label}` };
  const light = at<number>(node, LIGHT_OF_NODE);
  if (light !== undefined) {
    result.light = lightOf(item(at<GltfLight[]>(json, LIGHTS), light, "light"));
  }
  if (node.camera !== undefined) {
    const camera = item(json.cameras, node.camera, "camera");
    result.camera = { name: camera.name ?? name, lens: lensOf(camera) };
  }
  if (node.mesh === undefined) return result;

  result.parts = meshes.partsOf(node.mesh);
  const { weights, primitives } = json.meshes![node.mesh];
  const length = primitives.reduce((most, { targets = [] }) => Math.max(most, targets.length), 0);
  // Nodes may share a mesh or a skin, but each has its own weights and matrices.
  meshes.context.reserve(length * Float64Array.BYTES_PER_ELEMENT);
  if (length > 0) result.morphWeights = Array.from({ length }, (_, target) => (node.weights ?? weights)?.[target] ?? 0);
  const morphs = at<unknown>(json.meshes![node.mesh], "extras/targetNames");
  if (Array.isArray(morphs)) result.extras = { ...result.extras, morphs: morphs.slice(0, length).map(String) };
  if (node.skin !== undefined) {
    const skin = item(json.skins, node.skin, "skin");
    for (const { mesh } of result.parts) checkJoints(meshes.list[mesh], skin.joints.length);
    meshes.context.reserve(16 * Float64Array.BYTES_PER_ELEMENT * skin.joints.length);
    result.skin = skinOf(skin, accessors);
  }
  const instanced = at<Record<string, number>>(node, INSTANCING);
  if (instanced) result.instances = instancesOf(instanced, accessors, meshes);
  return result;
}

/** By node, for those that are shown. */
export function worldMatrices({ nodes, roots }: AssetData): Map<number, number[]> {
  const matrices = new Map(roots!.map((root) => [root, identity()]));
  for (const [index, matrix] of matrices) {
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], children = [] } = nodes[index];
    mat4.multiply(matrix, matrix, mat4.fromRotationTranslationScale(identity(), rotation, position, scale));
    for (const child of children) matrices.set(child, [...matrix]);
  }
  return matrices;
}
