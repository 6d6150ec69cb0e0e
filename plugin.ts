/**
 * Everything that a plugin needs, by the hook that it serves. The default plugins import nothing else of the core.
 *
 * @module
 */

// Declaring a plugin, and its `setup` hook.
export type { OutputDefinition, OutputKind } from "./src/data/output.ts";
export type { Plugin, Triggers } from "./src/data/plugin.ts";
export type { Neighbour } from "./src/data/view.ts";
export { definePlugin, type PluginHooks } from "./src/plugin/define.ts";
export {
  type Change,
  changed,
  type DescribedFiles,
  type Description,
  type SceneLook,
  valueIn,
  type ValuePath,
} from "./src/data/description.ts";
export type { Blended, Clip, ModelBody, ModelRecipe, PoseLayer } from "./src/scene/model.ts";
export type {
  Background,
  ComposeContext,
  Composer,
  Host,
  LazyShader,
  Requirement,
  Viewing,
} from "./src/plugin/host.ts";

// The `job` hook: options.
export {
  type Assigned,
  assignedValues,
  type Assignment,
  type Assignments,
  listAssignments,
} from "./src/plugin/assignments.ts";
export type { JobContext, JobFeature, Jobs, Phase, VideoJoiner } from "./src/plugin/jobs.ts";
export type { JobValues, Option, Options, OptionType, OptionValues } from "./src/plugin/options.ts";

// The `job` hook: shots and their cameras.
export {
  type FrameLayout,
  type FramePlace,
  joinFrame,
  numberedViews,
  statedFrames,
  viewCount,
} from "./src/data/frames.ts";
export { WIDEST_FOV } from "./src/data/optics.ts";
export type { CameraFile, CameraReader, GivenCamera } from "./src/plugin/jobs.ts";
export type { CameraPath, Framing, OrbitOptions, Rig, RigContext } from "./src/plugin/rigs.ts";
export type { FramePlan, Ground, PlannedFrame, Run, Shot, Take } from "./src/plugin/shot.ts";
export { type Points, reachOf, type ViewAngles } from "./src/scene/framing.ts";
export { USUAL_ANGLES } from "./src/scene/angles.ts";
export type { Subject } from "./src/scene/subject.ts";

// The `job` hook: datasets.
export type {
  Dataset,
  DatasetFrame,
  DatasetOutline,
  DatasetPiece,
  DatasetWriter,
  DrawExtra,
  ExtraDrawing,
  Mark,
  PosedFrame,
  Sketch,
} from "./src/plugin/datasets.ts";
export { needPictures } from "./src/plugin/need_pictures.ts";
export { type IdRange, idsOf } from "./src/scene/ids.ts";

// The `load` hook.
export {
  type Archive,
  type ArchiveFile,
  type AssetData,
  type AssetImage,
  type AssetLight,
  type AssetMaterial,
  type AssetNode,
  type AssetOptions,
  type AssetPart,
  CLAY,
  type Composition,
  type Track,
  type TrackTarget,
} from "./src/data/asset.ts";
export { isNpy, listsOf, npyHeader, type NumberArray, readNpy, type Tensor } from "./src/base/npy.ts";
export type { Filter, Pixels, PixelStrips, Sampling, Voxels, Wrap } from "./src/data/image.ts";
export { checkLimit, type Limits } from "./src/data/limits.ts";
export type { MeshData, MorphTarget, Topology } from "./src/data/mesh.ts";
export { type FileSpace, type UpAxis, uprightNode, uprightRotation } from "./src/data/space.ts";
export type {
  AssetParser,
  Assets,
  DecodeContext,
  ImageDecoder,
  ImageGenerator,
  LoadContext,
  NestedModel,
  PictureSearch,
  VideoOpener,
  VideoReader,
} from "./src/plugin/assets.ts";

// The `render` hook.
export type { Region } from "./src/data/output.ts";
export type { EnvironmentState, LightState, LightType, Pose, Viewpoint } from "./src/data/view.ts";
export { createViewpoint, resizedLens, thinLensOf } from "./src/data/viewpoint.ts";
export type { GpuBuffer } from "./src/gpu/buffer.ts";
export type { GpuTexture, TextureDescriptor, TextureFormat } from "./src/gpu/texture.ts";
export {
  boundsOf,
  catchesShadows,
  type Drawable,
  type DrawableMaterial,
  type Geometry,
  MIRROR_FLOOR,
  mirrorsScene,
  SHADOW_CATCHER,
  type Shape,
} from "./src/plugin/drawable.ts";
export type {
  BlitOptions,
  DrawableValue,
  FinishedPicture,
  Finisher,
  Gpu,
  Graph,
  OwnDrawing,
  Pass,
  PassContext,
  Piece,
  Pieces,
  SceneDrawing,
  SceneSelection,
  ShaderChoice,
  Technique,
  Tile,
  UniformValue,
  View,
} from "./src/plugin/graph.ts";

export { PerScene } from "./src/plugin/per_scene.ts";

// The `output` hook.
export type {
  OutputFormatInfo,
  OutputSettings,
  PixelFormat,
  Samples,
  Sound,
  SoundTrack,
  VideoEncoder,
} from "./src/data/output.ts";
export type { ByteWriter, OutputFormat, Packing, Picture, Sink, SinkContext, Sinks } from "./src/plugin/sinks.ts";

// Scenes and materials, as the library has them.
export type { Deferrable, Property, PropertyType, RenderMode, ShaderData } from "./src/data/material.ts";
export type { Lens } from "./src/data/view.ts";
export { includedFiles } from "./src/material/glsl.ts";
export { Material } from "./src/material/material.ts";
export type { PropertyOptions } from "./src/material/properties.ts";
export { Shader, type ShaderOptions } from "./src/material/shader.ts";
export { materialOfPreset, parsePreset, type Preset, type PresetSources } from "./src/material/preset.ts";
export type { TextureOptions } from "./src/material/sampling.ts";
export { copyAsRgba, Texture } from "./src/material/texture.ts";
export { Instances } from "./src/scene/instances.ts";
export { Camera } from "./src/scene/camera.ts";
export { type Enclosure, enclosureOf } from "./src/scene/enclosure.ts";
export { Environment, STUDIOS } from "./src/scene/environment.ts";
export { Light } from "./src/scene/light.ts";
export { Mesh } from "./src/scene/mesh.ts";
export { Model, pick } from "./src/scene/model.ts";
export { Node, type Part } from "./src/scene/node.ts";
export type { OpenCvCamera } from "./src/scene/opencv.ts";
export { box, cone, cylinder, plane, quad, sphere, torus } from "./src/scene/primitives.ts";
export {
  type DrawnPart,
  drawnParts,
  forEachVertex,
  middleOf,
  type PosedPart,
  posedParts,
  primitivesOf,
  type VertexVisitor,
} from "./src/scene/vertices.ts";

// Numbers and colours.
export { Box } from "./src/base/box.ts";
export { type Color, linearToSrgb, parseColor, premultiplied, type Rgba, srgbToLinear } from "./src/base/color.ts";
export {
  addScaled,
  identity,
  invert,
  mat2d,
  mat3,
  mat4,
  type Matrix,
  multiply,
  quat,
  type Quaternion,
  RADIANS_PER_DEGREE,
  rotate,
  type Size,
  toQuaternion,
  toVec3,
  transformPoint,
  type Vec3,
  vec3,
  vec4,
} from "./src/base/math.ts";
export { noise } from "./src/base/random.ts";
export { compose, decompose, isSheared, type Transform } from "./src/base/transform.ts";
export { euler, lookRotation } from "./src/scene/rotation.ts";

// Errors, names and files.
export { decodeText } from "./src/base/decode.ts";
export { about, BacklotError, invalid, refuse } from "./src/base/errors.ts";
export { filesBelow, isWithin } from "./src/base/files.ts";
export { readTable, type TableRow } from "./src/base/csv.ts";
export { parseJson, readJson } from "./src/base/json.ts";
export { validate } from "./src/base/validate.ts";
export { checkNameOrFile } from "./src/plugin/name_or_file.ts";
export { readGiven } from "./src/plugin/given_file.ts";
export type { InMemory } from "./src/data/bytes.ts";
export { checkChoice, checkKeys, quote, suggest } from "./src/base/names.ts";
export { fits, matching } from "./src/base/patterns.ts";
