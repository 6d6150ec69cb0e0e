/**
 * Everything that a plugin needs. The default plugins import nothing else of Backlot.
 *
 * @module
 */
export { Box } from "./src/base/box.ts";
export { type Color, linearToSrgb, parseColor, premultiplied, type Rgba, srgbToLinear } from "./src/base/color.ts";
export { about, BacklotError, invalid } from "./src/base/errors.ts";
export { filesBelow } from "./src/base/files.ts";
export { identity, invert, type Matrix, multiply, type Quaternion, type Size, type Vec3 } from "./src/base/math.ts";
export { checkChoice, checkKeys, quote, suggest } from "./src/base/names.ts";
export { decodeText } from "./src/base/decode.ts";
export { parseJson, readJson } from "./src/base/json.ts";
export type { Plugin } from "./src/channel/protocol.ts";
export type {
  AssetData,
  AssetImage,
  AssetLight,
  AssetMaterial,
  AssetNode,
  AssetOptions,
  AssetPart,
  Track,
  TrackTarget,
} from "./src/data/asset.ts";
export { checkLimit, type Limits } from "./src/data/limits.ts";
export type { Filter, Pixels, Sampling, Voxels, Wrap } from "./src/data/image.ts";
export type { RenderMode, ShaderData } from "./src/data/material.ts";
export type { MeshData, MorphTarget, Topology } from "./src/data/mesh.ts";
export type { Region, Samples } from "./src/data/output.ts";
export { type FileSpace, type UpAxis, uprightNode, uprightRotation } from "./src/data/space.ts";
export type { Lens, LightState, LightType, Pose, Viewpoint } from "./src/data/view.ts";
export { createViewpoint } from "./src/data/viewpoint.ts";
export type { GpuBuffer } from "./src/gpu/buffer.ts";
export type { GpuTexture } from "./src/gpu/texture.ts";
export { includedFiles } from "./src/material/glsl.ts";
export { Material } from "./src/material/material.ts";
export type { PropertyOptions } from "./src/material/properties.ts";
export { Shader } from "./src/material/shader.ts";
export { Texture } from "./src/material/texture.ts";
export type { AssetParser, DecodeContext, ImageDecoder, LoadContext, VideoReader } from "./src/plugin/assets.ts";
export { type Assigned, type Assignment, type Assignments, listAssignments } from "./src/plugin/assignments.ts";
export { definePlugin } from "./src/plugin/define.ts";
export type {
  DrawableValue,
  Gpu,
  Graph,
  Pass,
  PassContext,
  SceneDrawing,
  SceneSelection,
  Technique,
  Tile,
  UniformValue,
  View,
} from "./src/plugin/graph.ts";
export type { Drawable, Geometry, Shape } from "./src/plugin/drawable.ts";
export type {
  CameraFile,
  Dataset,
  DatasetFrame,
  DatasetPiece,
  JobFeature,
  JobValues,
  PosedFrame,
  Shot,
  VideoJoiner,
} from "./src/plugin/jobs.ts";
export type { Option, Options } from "./src/plugin/options.ts";
export { sample as sampleTrack } from "./src/scene/animation.ts";
export { Camera } from "./src/scene/camera.ts";
export type { OpenCvCamera } from "./src/scene/opencv.ts";
export { Environment, STUDIOS } from "./src/scene/environment.ts";
export type { ByteWriter, OutputFormat, Picture, Sink, SinkContext } from "./src/plugin/sinks.ts";
export { Light } from "./src/scene/light.ts";
export { Mesh } from "./src/scene/mesh.ts";
export { Model, pick } from "./src/scene/model.ts";
export { idsOf, Node, type Part } from "./src/scene/node.ts";
export { type PosedPart, posedParts } from "./src/scene/vertices.ts";
export { box, cone, cylinder, plane, quad, sphere, torus } from "./src/scene/primitives.ts";
export { euler } from "./src/scene/rotation.ts";
export { drawnParts, forEachVertex, primitivesOf } from "./src/scene/vertices.ts";
