// The keypoints that a job has chosen of a scene, and how a frame shows them.
import { type Node, type Samples, transformPoint, type Vec3 } from "../../../../plugin.ts";
import type { Sighting } from "../labels/sight.ts";
import type { SceneObject } from "../objects.ts";

/** A node's origin, or a point in its object's own frame. */
export type Anchor = Node | Vec3;

/** The keypoints that all objects of a class have. */
export interface Skeleton {
  /** In their order. */
  names: string[];
  /** Pairs of places in that order, from 0. */
  skeleton: number[][];
}

export interface Figure {
  /** By each object's node, and then by name. */
  anchors: Map<Node, Map<string, Anchor>>;
  classes: Map<number, Skeleton>;
}

/** One keypoint in one frame. */
export interface Keypoint {
  /** With (0, 0) at the centre of the top left pixel. Null where the lens cannot see, or the object lacks it. */
  pixel: [number, number] | null;
  /** In the camera's axes. */
  position: Vec3 | null;
  /** As COCO has it: 2 if it shows, 1 if it is hidden, and 0 outside the picture. */
  visibility: 0 | 1 | 2;
}

/** By scene. */
export const figures = new WeakMap<Node, Figure>();

/** A node, such as a joint, lies inside its object. It shows up to this deep, as a part of the object's longest side. */
const DEEPEST = 0.1;
const DEEPEST_IN_LINK = 0.5;

/** A class's keypoints, if the job asks for any. */
export function skeletonOf(scene: Node, classId: number): Skeleton | undefined {
  return figures.get(scene)?.classes.get(classId);
}

/** Call it while the scene is posed, and what it gives once the frame is drawn. */
export function sightKeypoints(
  { anchors, classes }: Figure,
  { node, classId, ids }: SceneObject,
  longestSide: number,
  sight: (point: Vec3) => Sighting,
): (arrays: { id: Samples; depth: Samples }) => Keypoint[] {
  // A link's joint lies within its neighbour as well.
  const [around, deepest] = node.extras?.ofLink ? [[1, Infinity] as const, DEEPEST_IN_LINK] : [ids, DEEPEST];
  const sightings = classes.get(classId)!.names.map((name) => {
    const anchor = anchors.get(node)?.get(name);
    if (!anchor) return undefined;
    if ("worldPosition" in anchor) return { ...sight(anchor.worldPosition), within: deepest * longestSide };
    return { ...sight(transformPoint(anchor, node.worldMatrix)), within: 0 };
  });
  return (arrays) =>
    sightings.map((each) => ({
      pixel: each?.pixel ?? null,
      position: each?.position ?? null,
      visibility: !each?.isInView ? 0 : each.isSeen(arrays, each.within ? around : ids, each.within) ? 2 : 1,
    }));
}
