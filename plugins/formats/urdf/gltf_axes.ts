// RViz and Drake turn a glTF mesh from Y up to Z up, and SAPIEN does not. Robots are made for both.
import { type AssetData, type AssetNode, Box, compose, type Quaternion } from "../../../plugin.ts";
import { boundsOfNode } from "../mesh_tools/mod.ts";

const Y_TO_Z: Quaternion = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
/** The meshes stay unturned if that leaves the gaps between links this many times smaller. */
const LEAST_GAIN = 2;
/** Gaps of less than this part of the links' sizes say nothing. */
const LEAST_GAP = 0.02;

const isJoint = ({ extras }: AssetNode): boolean => Boolean(extras?.joint ?? extras?.fixedJoint);

const distanceBetween = (one: Box, other: Box): number =>
  Math.hypot(...[0, 1, 2].map((axis) => Math.max(one.min[axis] - other.max[axis], other.min[axis] - one.max[axis], 0)));

/** Sums over the joints: how far the shapes of the two links are from each other and from it, and their size. */
function measureGaps(asset: AssetData): { gap: number; size: number } {
  const { nodes } = asset;
  const boxes = new Map<AssetNode, Box>();
  for (const link of nodes.filter(({ extras }) => extras?.link !== undefined)) {
    const shapes = link.children!.filter((index) => !isJoint(nodes[index]));
    boxes.set(link, shapes.reduce((all, shape) => all.addBox(boundsOfNode(asset, shape)), new Box()));
  }
  let gap = 0;
  let size = 0;
  for (const [link, box] of boxes) {
    for (const joint of link.children!.map((index) => nodes[index]).filter(isJoint)) {
      const next = boxes.get(nodes[joint.children![0]])!;
      if (box.isEmpty || next.isEmpty) continue;
      const { position = [0, 0, 0], rotation = [0, 0, 0, 1] } = joint;
      const placed = new Box().addBox(next, compose({ position, rotation, scale: [1, 1, 1] }));
      const pivot = Box.around(position);
      gap += distanceBetween(box, placed) + Math.min(distanceBetween(pivot, box), distanceBetween(pivot, placed));
      size += Math.hypot(...box.size);
    }
  }
  return { gap, size };
}

/** Turns the nodes that hold a robot's glTF meshes, unless its links would then plainly come apart. */
export function turnGltfMeshes(asset: AssetData, turners: AssetNode[]): void {
  if (turners.length === 0) return;
  const unturned = measureGaps(asset);
  for (const node of turners) node.rotation = Y_TO_Z;
  const turned = measureGaps(asset);
  if (turned.gap <= LEAST_GAIN * unturned.gap + LEAST_GAP * turned.size) return;
  for (const node of turners) delete node.rotation;
}
