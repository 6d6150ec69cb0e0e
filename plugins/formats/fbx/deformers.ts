// Skins and blend shapes.
import { identity, invalid, type Matrix, quote } from "../../../plugin.ts";
import { combine, finiteFloats, Influences, locate, saturate, type Signal } from "../mesh_tools/kit.ts";
import { allocate, type Budget } from "../mesh_tools/mod.ts";
import { type FbxObject, nameOf } from "./document.ts";
import { childrenOf, type FbxRecord, numbersOf, textOf } from "./records.ts";
import type { Take } from "./takes.ts";

export interface Skin {
  influences: Influences;
  /** Each joint's model, and the matrix from the skinned model's space to its own when it was bound. */
  joints: { bone: FbxObject; inverseBind: Matrix }[];
}

/** A slider, in percent. It passes through its shapes in turn, each of which is whole at its own percentage. */
export interface Slider {
  owner: FbxObject;
  property: string;
  shapes: FbxRecord[];
  wholeAt: number[];
  /** Where it stands if the property does not say. */
  usual?: number;
  /** How much of its move each point of the shape makes, in percent. */
  mask?: number[];
}

/** A skin is linear, or of dual quaternions, or a blend of the two that is painted on its points. */
function readDualShares({ record }: FbxObject, pointCount: number, budget: Budget): Float32Array | undefined {
  const type = textOf(record, "SkinningType");
  if (type === "DualQuaternion") return allocate(Float32Array, pointCount, budget).fill(1);
  if (type !== "Blend") return undefined;
  const shares = allocate(Float32Array, pointCount, budget);
  const painted = numbersOf(record, "BlendWeights");
  numbersOf(record, "Indexes").forEach((point, i) => shares[point] = saturate(painted[i]));
  return shares.some((share) => share > 0) ? shares : undefined;
}

export function readSkin(deformer: FbxObject, pointCount: number, budget: Budget): Skin | undefined {
  const clusters = [...new Set(deformer.linked("Deformer", "Cluster"))].filter((cluster) => cluster.linked("Model")[0]);
  if (clusters.length === 0) return undefined;
  const influences = new Influences(pointCount, clusters.length, budget);
  influences.dualShares = readDualShares(deformer, pointCount, budget);
  const joints = clusters.map((cluster, joint) => {
    const weights = numbersOf(cluster.record, "Weights");
    const matrix = numbersOf(cluster.record, "Transform");
    numbersOf(cluster.record, "Indexes").forEach((point, i) => influences.add(point, joint, weights[i]));
    const inverseBind = matrix.length === 16 ? [...matrix] : identity();
    if (!inverseBind.every(Number.isFinite)) invalid(`the skin ${quote(deformer.name)} has a damaged matrix`);
    return { bone: cluster.linked("Model")[0], inverseBind };
  });
  return { influences, joints };
}

export function readSliders(geometry: FbxObject, model: FbxObject, budget: Budget): Slider[] {
  const channels = geometry.linked("Deformer", "BlendShape").flatMap((blend) => blend.linked("Deformer"));
  const linked = [...new Set(channels)].map((owner) => {
    const shapes = owner.linked("Geometry", "Shape").map(({ record }) => record);
    const stated = [...numbersOf(owner.record, "FullWeights")];

    const isUsable = stated.length === shapes.length &&
      stated.every((at, i) => at && at > (stated[i - 1] ?? -Infinity));
    const wholeAt = isUsable ? stated : shapes.map((_, i) => 100 * (i + 1) / shapes.length);
    // Blender keeps the weights of a shape's vertex group in the same place.
    const mask = shapes.length === 1 && stated.length > 1 ? stated : undefined;
    const usual = finiteFloats(numbersOf(owner.record, "DeformPercent"), budget)[0];
    return { owner, property: "DeformPercent", shapes, wholeAt, usual, mask };
  });
  // Before version 7, the mesh holds its shapes and the model has a property for each.
  const held = childrenOf(geometry.record, "Shape").map((shape) => ({
    owner: model,
    property: nameOf(shape.values[0]),
    shapes: [shape],
    wholeAt: [100],
  }));
  return [...linked, ...held].filter(({ shapes }) => shapes.length > 0);
}

export function offsetsOf(shape: FbxRecord, mask: Slider["mask"], pointCount: number, budget: Budget): Float32Array {
  const offsets = allocate(Float32Array, 3 * pointCount, budget);
  const moves = finiteFloats(numbersOf(shape, "Vertices"), budget);
  numbersOf(shape, "Indexes").forEach((point, i) => {
    const share = saturate((mask?.[i] ?? 100) / 100);
    for (let axis = 0; axis < 3; axis++) offsets[3 * point + axis] = share * moves[3 * i + axis] || 0;
  });
  return offsets;
}

/** The weight of each of a slider's shapes. Past either end it goes on as it was going. */
export function weightsOf({ owner, property, wholeAt, usual = 0 }: Slider, take: Take): Signal {
  const stops = [0, ...wholeAt].sort((a, b) => a - b);
  return combine([take.signal(owner, property, [usual])], ([percent]) => {
    const from = Math.min(locate(stops, percent)[0], stops.length - 2);
    const share = (percent - stops[from]) / (stops[from + 1] - stops[from]);
    return wholeAt.map((stop) => stop === stops[from] ? 1 - share : stop === stops[from + 1] ? share : 0);
  });
}
