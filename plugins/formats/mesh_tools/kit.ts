/**
 * The import kit, which goes with the mesh tools: what the built-in formats share beyond geometry. It turns separate
 * grey maps and Phong's values into Standard's, skins and morphs control points, and bakes curves into tracks.
 *
 * ```ts
 * import type { AssetParser } from "@backlot/backlot/plugin";
 * import { Pictures, toStandard } from "@backlot/backlot/import-kit";
 *
 * const parse: AssetParser = async (_bytes, context) => {
 *   const pictures = new Pictures(context);
 *   const maps = { color: { file: { paths: ["leaf.jpg"] } }, opacity: { file: { paths: ["leaf_mask.png"] } } };
 *   const { material } = await toStandard({ name: "leaf", color: [1, 1, 1], opacity: 1, values: {}, maps }, pictures);
 *   return { nodes: [], meshes: [], materials: [material], images: pictures.finish() };
 * };
 * ```
 *
 * @module
 */
export { Assembly, type Wearing } from "./kit/assembly.ts";
export { Baker, type Samples, type Span, spanOf } from "./kit/baking.ts";
export { type Coverage, coverageOf, guessCoverage } from "./kit/coverage.ts";
export { Influences } from "./kit/deform.ts";
export {
  type GreyMap,
  maskedMap,
  metallicRoughnessMap,
  normalMap,
  opaqueMap,
  plainMap,
  specularGlossMap,
} from "./kit/maps.ts";
export {
  type ChannelSource,
  type CombineOptions,
  type ListedPicture,
  type Picture,
  type PictureFile,
  Pictures,
} from "./kit/pictures.ts";
export { ALPHA, type Recipe } from "./kit/pixels.ts";
export {
  type PlyElement,
  type PlyHeader,
  type PlyNumberType,
  type PlyProperty,
  readPlyHeader,
} from "./kit/ply_header.ts";
export { matrixOf, mixPoses, type Pose, poseOf, transformOf } from "./kit/poses.ts";
export { buildPieces, finiteFloats, type Outline, UV_SLOTS, vertexColors } from "./kit/shapes.ts";
export { combine, constant, curve, type Ease, locate, type Signal, STEP_TIME, withSteps } from "./kit/signals.ts";
export {
  type ConvertedSurface,
  type MapName,
  phongValues,
  saturate,
  type Surface,
  type SurfaceMap,
  toStandard,
  WHITE,
} from "./kit/surfaces.ts";
export { isInGazeboModel } from "./upright.ts";
