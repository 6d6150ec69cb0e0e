import { type Size, toVec3, type Vec3 } from "../base/math.ts";
import type { Camera } from "../scene/camera.ts";
import type { Node } from "../scene/node.ts";
import type { Frame } from "./frame.ts";

/** What lies under a pixel. */
export interface Hit {
  /** The node that drew it. */
  node: Node;
  /** Which of the node's instances, or 0. */
  instance: number;
  /** In the world. */
  position: Vec3;
  /** In the world. */
  normal: Vec3;
  /** Along the camera's axis. */
  depth: number;
}

/** Takes the camera as it is now, and gives what reads a frame of that one pixel. */
export function hitReader(
  camera: Camera,
  size: Size,
  x: number,
  y: number,
): (pixel: Frame<"depth" | "normal" | "id">) => Hit | undefined {
  const { toWorld } = camera.projector(size);
  return ({ id: [id], depth: [depth], normal, ids }) => {
    const range = ids.findLast((range) => range.id <= id);
    if (!range) return undefined;
    return {
      node: range.node,
      instance: id - range.id,
      position: toWorld(x, y, depth)!,
      normal: toVec3(normal),
      depth,
    };
  };
}
