// The numbers of the id pass. They count from 1 through the tree, hidden nodes too, so those below a node are a run.
import type { Node } from "./node.ts";

/** The ids that a node has in the id pass, one for each of its instances. */
export interface IdRange {
  /** The first of them. */
  id: number;
  /** How many there are. */
  count: number;
  /** Whose they are. */
  node: Node;
}

/** `id` is undefined for a node that draws nothing. `visible` says that it and all above it are. */
export type NodeVisitor = (node: Node, id: number | undefined, visible: boolean) => void;

/** Visits every node with its first id, and gives the id that would come next. */
export function numberNodes(node: Node, visit: NodeVisitor, next = 1, parentVisible = true): number {
  const visible = parentVisible && node.visible;
  const { hasParts } = node;
  visit(node, hasParts ? next : undefined, visible);
  if (hasParts) next += node.instances?.count ?? 1;
  for (const child of node.children) next = numberNodes(child, visit, next, visible);
  return next;
}

/** The ids that drawing a scene gives. */
export function idsOf(scene: Node): IdRange[] {
  const ranges: IdRange[] = [];
  numberNodes(scene, (node, id) => {
    if (id !== undefined) ranges.push({ id, count: node.instances?.count ?? 1, node });
  });
  return ranges;
}
