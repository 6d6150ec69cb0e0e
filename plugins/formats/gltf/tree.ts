// glTF asks for a tree, but exporters of assemblies list one node under several parents. It is copied for each.
import type { GLTF } from "@gltf-transform/core";
import { invalid } from "../../../plugin.ts";
import { at, type Gltf, item } from "./json.ts";

/** The copies made below one repeated node, by the index of their originals. */
interface Scope {
  copies: Map<number, number>;
  outer?: Scope;
}

function parentCounts(nodes: GLTF.INode[]): Uint32Array {
  const counts = new Uint32Array(nodes.length);
  for (const { children = [] } of nodes) for (const child of children) counts[child]++;
  return counts;
}

/** The roots that lie below no other, since some exporters list children too. A file with no scenes shows all. */
export function topsOf(nodes: GLTF.INode[], roots: number[] | undefined): number[] {
  const below = new Set((roots ?? [...nodes.keys()]).flatMap((root) => item(nodes, root, "node").children ?? []));
  if (roots) { for (const index of below) for (const child of nodes[index]?.children ?? []) below.add(child); }
  return [...new Set(roots ?? nodes.keys())].filter((root) => !below.has(root));
}

/** Tiles of a map lie about a centre, which is given with Z up. Gives the new roots. */
export function placeAtCentre(json: Gltf, roots: number[]): number[] {
  const centre = at<number[]>(json, "extensions/CESIUM_RTC/center");
  if (!centre) return roots;
  const [x, y, z] = centre;
  return [(json.nodes ??= []).push({ name: "CESIUM_RTC", translation: [x, z, -y], children: roots }) - 1];
}

/** How many times each node is in the tree, without making any copy. A child that one parent repeats counts once. */
export function countAppearances(nodes: GLTF.INode[]): Float64Array {
  nodes.forEach((node, index) => {
    const stray = node.children?.find((child) => child >= nodes.length);
    if (stray !== undefined) invalid(`node ${index} names child ${stray}, but there are ${nodes.length}`);
    node.children &&= [...new Set(node.children)];
  });
  const waiting = parentCounts(nodes);
  const counts = Float64Array.from(waiting, (parents) => Number(parents === 0));
  const ready = [...nodes.keys()].filter((index) => waiting[index] === 0);
  for (const index of ready) {
    for (const child of nodes[index].children ?? []) {
      counts[child] = Math.min(counts[child] + counts[index], Number.MAX_SAFE_INTEGER);
      if (--waiting[child] === 0) ready.push(child);
    }
  }
  if (ready.length < nodes.length) invalid(`node ${waiting.findIndex(Boolean)} is in a cycle of nodes, or below one`);
  return counts;
}

function copyIn(scope: Scope | undefined, original: number): number {
  for (; scope; scope = scope.outer) if (scope.copies.has(original)) return scope.copies.get(original)!;
  return original;
}

/** Gives every node one parent, in place. Gives the copies of each repeated node, which keeps its first place itself. */
export function unfold(json: Gltf, roots: number[]): Map<number, number[]> {
  const { nodes = [], skins = [] } = json;
  const parents = parentCounts(nodes);
  const copies = new Map<number, number[]>();
  if (parents.every((count) => count <= 1)) return copies;
  const originals = nodes.map((node) => ({ ...node }));
  const placed = new Uint8Array(nodes.length);
  const skinned: [GLTF.INode, Scope | undefined][] = [];
  // The scene that is shown comes first, so that its nodes keep their indices.
  for (const top of [...roots, ...parents.keys().filter((index) => parents[index] === 0)]) {
    if (placed[top]) continue;
    placed[top] = 1;
    const queue: { original: number; node: GLTF.INode; scope?: Scope }[] = [{ original: top, node: nodes[top] }];
    for (const { original, node, scope: outer } of queue) {
      node.children = originals[original].children?.map((child) => {
        let index = child;
        let scope = outer;
        if (placed[child]) {
          index = nodes.push({ ...originals[child] }) - 1;
          copies.getOrInsert(child, []).push(index);
          if (parents[child] > 1 || !scope) scope = { copies: new Map(), outer };
          scope.copies.set(child, index);
          if (nodes[index].skin !== undefined) skinned.push([nodes[index], scope]);
        }
        placed[child] = 1;
        queue.push({ original: child, node: nodes[index], scope });
        return index;
      });
    }
  }
  // A skinned mesh goes where its joints are, so a copy follows the joints that were copied with it.
  for (const [node, scope] of skinned) {
    const skin = item(skins, node.skin, "skin");
    node.skin = skins.push({ ...skin, joints: skin.joints.map((joint) => copyIn(scope, joint)) }) - 1;
  }
  return copies;
}
