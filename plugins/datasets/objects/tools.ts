/**
 * What the built-in datasets are made of, for any other: a scene's objects and classes, and each frame's masks, boxes
 * and poses.
 *
 * ```ts
 * import type { DatasetWriter, JobValues } from "@backlot/backlot/plugin";
 * import { describe, observe, type Observed } from "@backlot/backlot/dataset-tools";
 *
 * const boxes: DatasetWriter<JobValues, Observed> = {
 *   observe: (frame, _, draw) => observe(frame, draw),
 *   record: ({ observed, arrays }) => `${JSON.stringify(observed.label(arrays.id).map(describe))}\n`,
 *   write: (lines) => lines,
 * };
 * ```
 *
 * @module
 */
export { whitenBackground } from "./background.ts";
export { eyeCount, openCvOf } from "./cameras.ts";
export { type Mask, type PixelBox, pixelsOf } from "./labels/mask.ts";
export { joined, outlinesOf, type Polygon, polygonsOf } from "./labels/outlines.ts";
export { type Keypoint, type Skeleton, skeletonOf } from "./keypoints/figures.ts";
export { type Sighting, sightsOf } from "./labels/sight.ts";
export { colorOf, cornersOf, maskMark, masksIn, recordsIn } from "./sketch.ts";
export {
  describe,
  type Description,
  type Labelled,
  observe,
  type Observed,
  type Placed,
  rotationOf,
} from "./labels/observe.ts";
export { areNear, isShown, partsOf, type Shape, shapeOf, turnWithin } from "./labels/shape.ts";
export type { Silhouette } from "./labels/silhouette.ts";
export { type Labels, labelsOf, nameOf, type SceneObject } from "./objects.ts";
export type { LabelledScene } from "./objects.ts";
