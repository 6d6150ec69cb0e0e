import { type AssetNode, checkLimit } from "../../../../plugin.ts";
import { type Motion, POSE_PARTS } from "./operations.ts";
import type { Timeline } from "./timeline.ts";

const NODE_BYTES = 500;

/** The asset's nodes, as they are made. */
export class Tree {
  readonly nodes: AssetNode[] = [];
  /** How many copies its nodes draw as instances. */
  instanceCount = 0;

  constructor(readonly timeline: Timeline) {}

  /** Adds a chain of nodes, one for each motion or else a still one. Gives the last, which has the name. */
  add(parent: number | undefined, name: string, motions: Motion[] = []): number {
    const { nodes, timeline } = this;
    for (const motion of motions.length > 0 ? motions : [{}]) {
      const index = nodes.length;
      const node: AssetNode = {};
      checkLimit(timeline.context.limits, "nodes", nodes.push(node));
      timeline.context.spend(NODE_BYTES);
      for (const property of POSE_PARTS) {
        const curve = motion[property];
        if (curve) Object.assign(node, { [property]: timeline.play({ kind: "node", index, property }, curve) });
      }
      if (parent !== undefined) (nodes[parent].children ??= []).push(index);
      parent = index;
    }
    nodes[parent!].name = name;
    return parent!;
  }
}
