// The labels of a frame's objects, which are worked out once however many datasets want them.
import { vec3 } from "../../gl_matrix.ts";
import { type Box, type Matrix, multiply, type PosedFrame, type Samples, type Vec3 } from "../../../plugin.ts";
import { labelsOf, type SceneObject } from "../../outputs/objects/mod.ts";
import { type Mask, maskOf } from "./mask.ts";
import { isShown, scaledBox, type Shape, shapeOf, splitTransform } from "./shape.ts";
import { type Draw, drawSilhouette, type Silhouette } from "./silhouette.ts";

/** An object that the scene shows in a frame, in view or not. */
export interface Placed {
  object: SceneObject;
  shape: Shape;
  /** From its own frame, after `scaling`, to OpenCV's axes of the camera. */
  pose: Matrix;
  scaling: Matrix;
  /** Around it, after `scaling`. */
  box: Box;
}

/** An object that reaches into the picture, though it may be wholly hidden. */
export interface Labelled extends Placed, Silhouette {
  visible: Mask;
}

export interface Observed {
  placed: Placed[];
  /** Takes the frame's id pass. */
  label(ids: Samples): Labelled[];
}

/** All the datasets of a frame are given the same `draw`. */
const observed = new WeakMap<Draw, Promise<Observed>>();

const moved = (point: Vec3, matrix: Matrix): Vec3 => vec3.transformMat4([0, 0, 0], point, matrix) as never;

async function observeOnce(frame: PosedFrame, draw: Draw): Promise<Observed> {
  const { size, camera, shot } = frame, { R, t } = camera.toOpenCV(size);
  const toCamera = [0, 1, 2].flatMap((column) => [...R.map((row) => row[column]), 0]).concat(t, 1);
  const placed = labelsOf(shot.scene).objects.filter(({ node }) => isShown(node)).map((object) => {
    const { rigid, scaling } = splitTransform(object.node.worldMatrix);
    const shape = shapeOf(object.node);
    return { object, shape, pose: multiply(toCamera, rigid), scaling, box: scaledBox(object.node, shape, scaling) };
  }).filter(({ shape }) => !shape.box.isEmpty);
  const silhouettes = await Promise.all(placed.map(({ object, shape, pose, box }) => {
    const corners = shape.bounded ? box.corners.map((corner) => moved(corner, pose)) : undefined;
    return drawSilhouette(frame, object, corners, draw);
  }));
  const whole = { x: 0, y: 0, width: size[0], height: size[1] };
  let labelled: Labelled[] | undefined;
  return {
    placed,
    label: (ids) =>
      labelled ??= placed.flatMap((each, index) => {
        const silhouette = silhouettes[index];
        if (!silhouette) return [];
        return { ...each, ...silhouette, visible: maskOf(ids, whole, silhouette.region, each.object.ids, size) };
      }),
  };
}

export function observe(frame: PosedFrame, draw: Draw): Promise<Observed> {
  return observed.getOrInsertComputed(draw, () => observeOnce(frame, draw));
}

/** Lists of rows. Adding 0 turns -0 into 0. */
export const rotationOf = (matrix: Matrix): number[][] =>
  [0, 1, 2].map((row) => [0, 4, 8].map((column) => matrix[column + row] + 0));

/** An object's entry in a frame of frames.json. */
export interface Description {
  id: number;
  class: number;
  box: Mask["box"];
  pixels: number;
  amodalBox: Mask["box"];
  amodalPixels: number;
  fullBox: Mask["box"];
  fullPixels: number;
  visibleFraction: number;
  R: number[][];
  t: number[];
  scale: number[];
  box3d: { center: Vec3; size: Vec3 };
}

export function describe({ object, box, pose, scaling, visible, amodal, full }: Labelled): Description {
  return {
    id: object.id,
    class: object.classId,
    box: visible.box,
    pixels: visible.pixels,
    amodalBox: amodal.box,
    amodalPixels: amodal.pixels,
    fullBox: full.box,
    fullPixels: full.pixels,
    visibleFraction: visible.pixels / full.pixels,
    R: rotationOf(pose),
    t: pose.slice(12, 15),
    scale: [scaling[0], scaling[5], scaling[10]],
    box3d: { center: moved(box.center, pose), size: box.size },
  };
}
