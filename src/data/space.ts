// A file's axes and unit, and the one turn that brings them into Backlot's, which has Y up and is in metres.
import { isMirrored, quat, type Quaternion, type Vec3 } from "../base/math.ts";
import type { AssetData, AssetNode, AssetOptions } from "./asset.ts";

/** The axis of a file that points up. */
export type UpAxis = "y" | "-y" | "z";

/** The axes and the unit that a file states. */
export interface FileSpace {
  /** Its up axis, or else the directions in it of right, up and front. Y is up by default. */
  axes?: UpAxis | readonly [right: Vec3, up: Vec3, front: Vec3];
  /** How long its unit is; 1 by default. */
  metres?: number;
}

const TURNS: Record<UpAxis, Quaternion> = {
  "y": [0, 0, 0, 1],
  "-y": [1, 0, 0, 0],
  "z": [-Math.SQRT1_2, 0, 0, Math.SQRT1_2],
};

/** The rotation that stands a model upright. */
export const uprightRotation = (up: UpAxis): Quaternion => TURNS[up];

/** A node that holds a file's nodes, and brings them upright and into metres. Its `extras.upright` says so. */
export function uprightNode({ axes = "y", metres = 1 }: FileSpace, children: number[]): AssetNode {
  const node = { children, extras: { upright: true } };
  if (typeof axes === "string") return { ...node, rotation: TURNS[axes], scale: [metres, metres, metres] };
  const columns = [0, 1, 2].map((column) => axes.map((direction) => direction[column]));
  const sign = isMirrored(columns.flatMap((column) => [...column, 0])) ? -1 : 1;
  columns[0] = columns[0].map((value) => sign * value);
  const [x, y, z, w] = quat.fromMat3([0, 0, 0, 1], columns.flat());
  return { ...node, rotation: [x, y, z, w], scale: [sign * metres, metres, metres] };
}

/** An asset below the node that its `space` calls for. */
export function inBacklotsSpace({ space, ...asset }: AssetData, { keepAxes }: AssetOptions): AssetData {
  if (!space) return asset;
  const children = new Set(asset.nodes.flatMap(({ children = [] }) => children));
  const roots = (asset.roots ?? [...asset.nodes.keys()]).filter((index) => !children.has(index));
  const top = uprightNode(keepAxes ? { metres: space.metres } : space, roots);
  return { ...asset, nodes: [...asset.nodes, top], roots: [asset.nodes.length] };
}
