/**
 * Everything that a plugin needs. The default plugins import nothing else of Backlot.
 *
 * @module
 */
export { Box } from "./src/base/box.ts";
export { type Color, linearToSrgb, parseColor, premultiplied, type Rgba, srgbToLinear } from "./src/base/color.ts";
export { BacklotError, type ErrorCode, invalid, type StageName } from "./src/base/errors.ts";
export { identity, invert, type Matrix, multiply, type Quaternion, type Size, type Vec3 } from "./src/base/math.ts";
export { checkChoice, quote, suggest } from "./src/base/names.ts";
export { Resource } from "./src/base/resource.ts";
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
export type { Filter, ImageRecipe, Pixels, Sampling, VideoRecipe, Voxels, Wrap } from "./src/data/image.ts";
export type {
  MaterialState,
  Property,
  PropertyType,
  RenderMode,
  ShaderData,
  TextureBinding,
} from "./src/data/material.ts";
export type { InstanceData, MeshData, MorphTarget, Topology } from "./src/data/mesh.ts";
export type {
  Channels,
  OutputFormatInfo,
  OutputSettings,
  PixelFormat,
  Samples,
  SampleType,
} from "./src/data/output.ts";
export type { EnvironmentState, Lens, LightState, LightType, ShadowSettings, Viewpoint } from "./src/data/view.ts";
export { createViewpoint } from "./src/data/viewpoint.ts";
export type { GpuBuffer } from "./src/gpu/buffer.ts";
export type { GpuTexture, TextureDescriptor, TextureFormat } from "./src/gpu/texture.ts";
export { includedFiles } from "./src/material/glsl.ts";
export { Material, type MaterialOptions, type MaterialSnapshot, type PropertyValue } from "./src/material/material.ts";
export type { PropertyOptions } from "./src/material/properties.ts";
export type { TextureOptions } from "./src/material/sampling.ts";
export { Shader, type ShaderOptions } from "./src/material/shader.ts";
export { type PixelSource, Texture, type TextureSource } from "./src/material/texture.ts";
export type {
  AssetParser,
  Assets,
  DecodeContext,
  ImageDecoder,
  ImageGenerator,
  LoadContext,
  VideoOpener,
  VideoReader,
} from "./src/plugin/assets.ts";
export { definePlugin, type Host, type PluginHooks } from "./src/plugin/define.ts";
export type {
  BlitOptions,
  Drawable,
  DrawableValue,
  Geometry,
  Gpu,
  Graph,
  Pass,
  PassContext,
  SceneDrawing,
  SceneSelection,
  UniformValue,
  View,
} from "./src/plugin/graph.ts";
export type { OutputFormat, Picture, Sink, SinkContext, Sinks } from "./src/plugin/sinks.ts";
export { Mesh, type MeshInput } from "./src/scene/mesh.ts";
export { Node, type NodeOptions, type Part, type Skin } from "./src/scene/node.ts";
export { box, cone, cylinder, plane, quad, type RoundOptions, sphere, torus } from "./src/scene/primitives.ts";
