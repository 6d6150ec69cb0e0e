/**
 * Headless 3D rendering: pictures, videos and training data from a script.
 *
 * ```ts
 * import { render } from "@backlot/backlot";
 *
 * await render({ input: "chair.glb", output: "chair.png" });
 * ```
 *
 * @module
 */
export { type BloomOptions, default as bloom } from "./plugins/effects/bloom/mod.ts";
export { groundShadow, type GroundShadowOptions } from "./plugins/effects/ground_shadow/ground.ts";
export { Standard, Unlit } from "./plugins/shading/standard/shaders.ts";
export type {
  OverlayOptions,
  SlicePlane,
  TransferPoint,
  TransferPreset,
  VolumeMode,
  VolumeOptions,
  VoxelKind,
  VoxelOptions,
} from "./plugins/formats/volume/options.ts";
export { styleVolume } from "./plugins/formats/volume/style.ts";
export { Box } from "./src/base/box.ts";
export type { Color } from "./src/base/color.ts";
export { BacklotError, type ErrorCode, type StageName } from "./src/base/errors.ts";
export type { Matrix, Quaternion, Size, Vec3 } from "./src/base/math.ts";
export { Resource } from "./src/base/resource.ts";
export type { FrameCounters, Plugin, StageCounters } from "./src/channel/protocol.ts";
export type { AssetOptions } from "./src/data/asset.ts";
export type { Limits } from "./src/data/limits.ts";
export type { Filter, ImageRecipe, Pixels, Sampling, VideoRecipe, Voxels, Wrap } from "./src/data/image.ts";
export type {
  MaterialState,
  Property,
  PropertyType,
  RenderMode,
  ShaderData,
  TextureBinding,
} from "./src/data/material.ts";
export type { BufferLayout, InstanceData, MeshData, MorphTarget, Topology } from "./src/data/mesh.ts";
export type { Channels, OutputFormatInfo, PixelFormat, Region, SampleType } from "./src/data/output.ts";
export type { Lens, LightType, NormalSpace, ShadowSettings } from "./src/data/view.ts";
export type { Device, DeviceChoice } from "./src/gpu/devices.ts";
export type { Job } from "./src/job/job.ts";
export { createRenderer, loadPreset } from "./src/job/renderer.ts";
export type { InputResult } from "./src/runner/runner.ts";
export { type JobHooks, type JobProgress, type JobResult, render } from "./src/batch/run.ts";
export { Material, type MaterialOptions, type MaterialSnapshot, type PropertyValue } from "./src/material/material.ts";
export { savePreset } from "./src/material/preset.ts";
export type { PropertyOptions } from "./src/material/properties.ts";
export type { TextureOptions } from "./src/material/sampling.ts";
export { Shader, type ShaderOptions } from "./src/material/shader.ts";
export { StorageBuffer } from "./src/material/storage_buffer.ts";
export type { MovingSource } from "./src/material/moving_texture.ts";
export type { Hit } from "./src/renderer/pick.ts";
export type { OpenCvCamera } from "./src/scene/opencv.ts";
export { type PixelSource, Texture, type TextureSource } from "./src/material/texture.ts";
export type { RendererOptions } from "./src/renderer/start.ts";
export type { OutputPath, SaveOptions } from "./src/renderer/files.ts";
export type {
  ColorType,
  DrawOptions,
  Frame,
  FrameInfo,
  Moment,
  PassArrays,
  PassName,
  ReadOptions,
  RunOptions,
} from "./src/renderer/frame.ts";
export type { Formats, Renderer, Stats } from "./src/renderer/renderer.ts";
export type { LoadOptions } from "./src/renderer/load.ts";
export type { IdRange } from "./src/renderer/scene_mirror.ts";
export { Camera, type CameraOptions, type FramingOptions } from "./src/scene/camera.ts";
export { Environment, type EnvironmentOptions } from "./src/scene/environment.ts";
export type { ViewAngles } from "./src/scene/framing.ts";
export { type Instance, Instances } from "./src/scene/instances.ts";
export { Light, type LightOptions } from "./src/scene/light.ts";
export { Mesh, type MeshInput } from "./src/scene/mesh.ts";
export type { Clip, Model } from "./src/scene/model.ts";
export { Node, type NodeOptions, type Part, type Skin } from "./src/scene/node.ts";
export { box, cone, cylinder, plane, quad, type RoundOptions, sphere, torus } from "./src/scene/primitives.ts";
export { euler } from "./src/scene/rotation.ts";
export { Orbit } from "./src/window/orbit.ts";
export type { Drag, LiveWindow, ShownFrame, WindowEvents } from "./src/window/types.ts";
export { Scene, type SceneOptions } from "./src/scene/scene.ts";
