// The labels of a frame's objects, which are worked out once however many datasets want them.
import {
  type Box,
  type DrawExtra,
  type Matrix,
  multiply,
  type PosedFrame,
  type Samples,
  transformPoint,
  type Vec3,
} from "../../../../plugin.ts";
import { figures, type Keypoint, sightKeypoints } from "../keypoints/figures.ts";
import { labelsOf, type SceneObject } from "../objects.ts";
import { type Mask, maskOf } from "./mask.ts";
import { isShown, scaledBox, type Shape, shapeOf, splitTransform } from "./shape.ts";
import { sightsOf } from "./sight.ts";
import { drawSilhouette, type Silhouette } from "./silhouette.ts";

/** An object that the scene shows in a frame, in view or not. */
export interface Placed {
  /** Which it is. */
  object: SceneObject;
  /** In its own frame. */
  shape: Shape;
  /** From its own frame, after `scaling`, to OpenCV's axes of the camera. */
  pose: Matrix;
  /** What its node stretches it by. */
  scaling: Matrix;
  /** Around it, after `scaling`. */
  box: Box;
}

/** An object that reaches into the picture, though it may be wholly hidden. */
export interface Labelled extends Placed, Silhouette {
  /** What nothing hides of it. */
  visible: Mask;
  /** In the order of its class's, if the job asks for any. */
  keypoints?: Keypoint[];
}

/** A frame's objects, as they were when it was posed. */
export interface Observed {
  /** All that are shown. */
  placed: Placed[];
  /** Takes the frame's id pass. */
  label(ids: Samples): Labelled[];
}

/** All the datasets of a frame are given the same `draw`. */
const observed = new WeakMap<DrawExtra, Promise<Observed>>();

const moved = (point: Vec3, matrix: Matrix): Vec3 => transformPoint(point, matrix);

async function observeOnce(frame: PosedFrame, draw: DrawExtra): Promise<Observed> {
  const { size, camera, shot } = frame;
  const { R, t } = camera.toOpenCV(size);
  const toCamera = [0, 1, 2].flatMap((column) => [...R.map((row) => row[column]), 0]).concat(t, 1);
  const placed = labelsOf(shot.scene).objects.filter(({ node }) => isShown(node)).map((object) => {
    const { rigid, scaling } = splitTransform(object.node.worldMatrix);
    const shape = shapeOf(object.node);
    return { object, shape, pose: multiply(toCamera, rigid), scaling, box: scaledBox(object.node, shape, scaling) };
  }).filter(({ shape }) => !shape.box.isEmpty);
  const figure = figures.get(shot.scene);
  const sight = sightsOf(frame);
  const sighted = figure &&
    placed.map(({ object, box }) => sightKeypoints(figure, object, Math.max(...box.size), sight));
  const measuring = figure && draw({ passes: ["depth"] });
  measuring?.catch(() => {}); // It is awaited after the silhouettes.
  const silhouettes = await Promise.all(placed.map(({ object, shape, pose, box }) => {
    const corners = shape.bounded ? box.corners.map((corner) => moved(corner, pose)) : undefined;
    return drawSilhouette(frame, object, corners, draw);
  }));
  const { depth } = await measuring ?? {};
  const whole = { x: 0, y: 0, width: size[0], height: size[1] };
  let labelled: Labelled[] | undefined;
  return {
    placed,
    label: (ids) =>
      labelled ??= placed.flatMap((each, index) => {
        const silhouette = silhouettes[index];
        if (!silhouette) return [];
        const visible = maskOf(ids, whole, silhouette.region, each.object.ids, size);
        return { ...each, ...silhouette, visible, keypoints: sighted?.[index]({ id: ids, depth: depth! }) };
      }),
  };
}

/** Takes a frame's objects, and draws each alone. Call it from a dataset's `observe`. */
export function observe(frame: PosedFrame, draw: DrawExtra): Promise<Observed> {
  return observed.getOrInsertComputed(draw, () => observeOnce(frame, draw));
}

/** Lists of rows. Adding 0 turns -0 into 0. */
export const rotationOf = (matrix: Matrix): number[][] =>
  [0, 1, 2].map((row) => [0, 4, 8].map((column) => matrix[column + row] + 0));

/** An object's entry in a frame of frames.json. */
export interface Description {
  /** Its value in the object pass. */
  id: number;
  /** Its value in the class pass. */
  class: number;
  /** Around what is visible. */
  box: Mask["box"];
  /** How many are visible. */
  pixels: number;
  /** Around what would be visible if nothing hid it. */
  amodalBox: Mask["box"];
  /** How many pixels that is. */
  amodalPixels: number;
  /** The same with what lies outside the picture. */
  fullBox: Mask["box"];
  /** How many pixels that is. */
  fullPixels: number;
  /** `pixels` over `fullPixels`. */
  visibleFraction: number;
  /** Its rotation into the camera's axes, as rows. */
  R: number[][];
  /** Its origin in the camera's axes. */
  t: number[];
  /** Along its own axes. */
  scale: number[];
  /** Around it, along its own axes, with the centre in the camera's. */
  box3d: { center: Vec3; size: Vec3 };
  /** In the order of its class's, if the job asks for any. */
  keypoints?: Keypoint[];
}

/** An object's labels as JSON. */
export function describe({ object, box, pose, scaling, visible, amodal, full, keypoints }: Labelled): Description {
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
    keypoints,
  };
}
