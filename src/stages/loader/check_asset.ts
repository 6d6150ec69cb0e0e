// Whatever format an asset came from, the caller and the render Worker rely on what is checked here.
import { BacklotError } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import type { AssetData, AssetNode, Track } from "../../data/asset.ts";
import { checkMesh } from "../../data/mesh.ts";
import { buffersIn } from "../../data/transfer.ts";
import { checkLimit, type Limits } from "../../data/limits.ts";

function check(valid: boolean, problem: () => string): void {
  if (!valid) throw new BacklotError("INVALID_INPUT", problem());
}

function checkIndex(owner: string, kind: string, index: number, list: unknown[] = []): void {
  check(
    Number.isInteger(index) && index in list,
    () => `${owner} names ${kind} ${index}, but there are ${list.length}`,
  );
}

function checkFinite(owner: string, what: string, values: ArrayLike<number> | undefined, length?: number): void {
  if (values === undefined) return;
  check(
    values.length === (length ?? values.length),
    () => `${owner} has ${values.length} numbers as its ${what}, not ${length}`,
  );
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) check(false, () => `${owner} has ${values[i]} in its ${what}`);
  }
}

function checkNode(node: AssetNode, owner: string, { nodes, meshes, materials }: AssetData): void {
  checkFinite(owner, "position", node.position, 3);
  checkFinite(owner, "rotation", node.rotation, 4);
  checkFinite(owner, "scale", node.scale, 3);
  checkFinite(owner, "morph weights", node.morphWeights);
  checkFinite(owner, "instances", node.instances);
  for (const child of node.children ?? []) checkIndex(owner, "child", child, nodes);
  for (const { mesh, material, variants = {} } of node.parts ?? []) {
    checkIndex(owner, "mesh", mesh, meshes);
    for (const index of [material, ...Object.values(variants)]) checkIndex(owner, "material", index, materials);
  }
  if (!node.skin) return;
  for (const joint of node.skin.joints) checkIndex(owner, "joint", joint, nodes);
  checkFinite(owner, "inverse bind matrices", node.skin.inverseBindMatrices, 16 * node.skin.joints.length);
}

function checkTrack({ target, times, values, interpolation }: Track, owner: string, asset: AssetData): void {
  checkIndex(owner, target.kind, target.index, target.kind === "material" ? asset.materials : asset.nodes);
  checkFinite(owner, "times", times);
  checkFinite(owner, "values", values);
  const width = values.length / times.length / (interpolation === "cubic" ? 3 : 1);
  const needed = target.kind === "node" ? { position: 3, rotation: 4, scale: 3, visible: 1 }[target.property] : width;
  const fits = Number.isInteger(width) && width > 0 && width === needed;
  check(fits, () => `${owner} has ${values.length} numbers for ${times.length} keyframes`);
  check(times.every((time, i) => i === 0 || time >= times[i - 1]), () => `${owner} has keyframes that go back in time`);
}

/** The nodes under some roots. Every node has at most one parent, so this ends. */
function descend(nodes: AssetNode[], roots: number[], limits: Limits): Set<number> {
  const reached = new Set<number>();
  for (let level = roots, depth = 1; level.length > 0; depth++) {
    checkLimit(limits, "depth", depth);
    for (const index of level) reached.add(index);
    level = level.flatMap((index) => nodes[index].children ?? []);
  }
  return reached;
}

/** Gives the roots, and all the nodes that are shown from them. */
export function checkAsset(asset: AssetData, limits: Limits): { roots: number[]; shown: Set<number> } {
  const { nodes, meshes, materials, images, clips = [] } = asset;
  const buffers = buffersIn([meshes, clips]);
  check(
    !buffers.some(({ detached }) => detached),
    () => "its format plugin gave arrays that an earlier load took over",
  );
  checkLimit(limits, "nodes", nodes.length);
  const total = (count: (node: AssetNode) => number): number => nodes.reduce((sum, node) => sum + count(node), 0);
  checkLimit(limits, "parts", total(({ parts = [] }) => parts.length));
  checkLimit(limits, "instances", total(({ parts = [], instances = [] }) => parts.length * instances.length / 16));
  const label = (index: number): string => `node ${index}${nodes[index].name ? ` (${quote(nodes[index].name)})` : ""}`;
  const children = new Set<number>();
  nodes.forEach((node, index) => {
    checkNode(node, label(index), asset);
    for (const child of node.children ?? []) {
      check(!children.has(child), () => `${label(child)} has more than one parent, or is its own ancestor`);
      children.add(child);
    }
  });
  const tops = [...nodes.keys()].filter((index) => !children.has(index));
  const acyclic = descend(nodes, tops, limits);
  check(
    acyclic.size === nodes.length,
    () => `${label(nodes.findIndex((_, i) => !acyclic.has(i)))} is in a cycle of nodes`,
  );

  for (const mesh of meshes) checkMesh(mesh, "INVALID_INPUT");
  for (const { name, textures = {} } of materials) {
    for (const { image } of Object.values(textures)) checkIndex(`material ${quote(name)}`, "image", image, images);
  }
  for (const { name, tracks } of clips) {
    for (const track of tracks) checkTrack(track, `animation ${quote(name)}`, asset);
  }

  const listed = [...new Set(asset.roots ?? tops)];
  for (const root of listed) checkIndex("the scene", "node", root, nodes);
  // Some exporters list every node in the scene, children too.
  const below = descend(nodes, listed.flatMap((root) => nodes[root].children ?? []), limits);
  return { roots: listed.filter((root) => !below.has(root)), shown: below.union(new Set(listed)) };
}
