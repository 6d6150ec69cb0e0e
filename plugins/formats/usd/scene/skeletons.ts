// UsdSkel: a node for each joint, and skins that follow them.
import { type AssetNode, decompose, identity, invalid, invert, multiply, quote } from "../../../../plugin.ts";
import { allocate } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import type { Numbers } from "../layer/specs.ts";
import type { Prim } from "../stage/prim.ts";
import { elementCurves, type Motion, stillMotions } from "./operations.ts";
import { ancestry, findPrimvar, isConstant, type Lineage, type Primvar } from "./primvars.ts";
import type { Tree } from "./tree.ts";

/** A skeleton that has been given nodes. */
export interface Rig {
  /** By the joint's path. */
  joints: Map<string, { node: number; bind: number[] }>;
  animation?: Prim;
}

/** What says how a mesh follows a skeleton. */
export interface Influences {
  joints: Primvar;
  weights: Primvar;
}

const MOST_JOINTS = 2 ** 16;

/** What a relationship leads to, on the nearest prim that has it. */
export function inheritedTarget(lineage: Lineage, name: string): Prim | undefined {
  return ancestry(lineage).find(({ prim }) => prim.targets(name))?.prim.target(name);
}

const matrixAt = (matrices: Numbers | undefined, index: number): number[] | undefined =>
  matrices && matrices.length >= 16 * (index + 1) ? [...matrices.subarray(16 * index, 16 * index + 16)] : undefined;

export const placesOf = (names: string[] = []): Map<string, number> => new Map(names.map((name, i) => [name, i]));

export function addJoints(lineage: Lineage, node: number, tree: Tree): Rig {
  const { prim } = lineage;
  const animation = inheritedTarget(lineage, "skel:animationSource");
  const animated = placesOf(animation?.texts("joints"));
  const [positions, rotations, scales] = ["translations", "rotations", "scales"]
    .map((name) => elementCurves(animation?.attribute(name), tree.timeline));
  const binds = prim.numbers("bindTransforms");
  const rests = prim.numbers("restTransforms");
  const joints: Rig["joints"] = new Map();
  prim.texts("joints")?.forEach((path, index) => {
    // A joint's parent is the nearest of the paths above its own that is a joint too.
    let above = path;
    do above = above.slice(0, Math.max(0, above.lastIndexOf("/"))); while (above && !joints.has(above));
    const parent = joints.get(above);
    const bind = matrixAt(binds, index) ?? identity();
    const rest = matrixAt(rests, index) ?? multiply(invert(parent?.bind ?? identity()), bind);
    const { position, rotation, scale } = decompose(rest);
    const place = animated.get(path);
    const motions: Motion[] = place === undefined
      ? stillMotions(rest)
      : [{ position: positions(place, position), rotation: rotations(place, rotation), scale: scales(place, scale) }];
    joints.set(path, { node: tree.add(parent?.node ?? node, path.split("/").at(-1)!, motions), bind });
  });
  return { joints, animation };
}

export function influencesOf(lineage: Lineage): Influences | undefined {
  const [joints, weights] = ["skel:jointIndices", "skel:jointWeights"].map((name) => findPrimvar(lineage, name));
  return joints && weights && inheritedTarget(lineage, "skel:skeleton") ? { joints, weights } : undefined;
}

/** The joints and weights of some of a mesh's points. */
export function gatherInfluences(
  points: Float32Array | Uint32Array,
  { joints, weights }: Influences,
  prim: Prim,
  context: Context,
): { joints: Uint16Array; weights: Float32Array } {
  const { size } = joints;
  if (!Number.isInteger(size) || size < 1 || size > joints.values.length) {
    invalid(`the joint indices of ${quote(prim.path)} have an elementSize of ${size}`);
  }
  const gather = <Items extends Uint16Array | Float32Array>(primvar: Primvar, items: Items): Items => {
    const { values, indices } = primvar;
    const isShared = isConstant(primvar) || values.length === size && !indices;
    points.forEach((point: number, vertex: number) => {
      const place = isShared ? 0 : point;
      const start = size * (indices ? indices[place] : place);
      if (!(start >= 0 && start + size <= values.length)) {
        invalid(`${quote(primvar.name)} of ${quote(prim.path)} is too short`);
      }
      for (let i = 0; i < size; i++) {
        items[size * vertex + i] = Math.min(Math.max(values[start + i], 0), MOST_JOINTS - 1) || 0;
      }
    });
    return items;
  };
  const shares = gather(weights, allocate(Float32Array, size * points.length, context));
  const followed = gather(joints, allocate(Uint16Array, size * points.length, context));
  // An influence with no weight may name any joint.
  shares.forEach((weight, i) => weight === 0 && (followed[i] = 0));
  return { joints: followed, weights: shares };
}

/** `used` is how many joints the mesh's indices need. */
export function skinOf(lineage: Lineage, rig: Rig, used: number, context: Context): AssetNode["skin"] {
  const { path } = lineage;
  const names = ancestry(lineage).map(({ prim }) => prim.texts("skel:joints")).find(Boolean) ?? [...rig.joints.keys()];
  if (used > names.length) invalid(`${quote(path)} follows joint ${used - 1}, but has ${names.length}`);
  const isDual = ancestry(lineage).some(({ prim }) => prim.text("primvars:skel:skinningMethod") === "dualQuaternion");
  if (isDual) context.warn("its skins blend linearly, and not by dual quaternions");
  const placed = matrixAt(findPrimvar(lineage, "skel:geomBindTransform")?.values, 0) ?? identity();
  const inverseBindMatrices = allocate(Float32Array, 16 * used, context);
  const joints = names.slice(0, used).map((name, index) => {
    const { node, bind } = rig.joints.get(name) ??
      invalid(`${quote(path)} follows ${quote(name)}, which its skeleton lacks`);
    inverseBindMatrices.set(multiply(invert(bind), placed), 16 * index);
    return node;
  });
  return { joints, inverseBindMatrices };
}
