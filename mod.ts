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
export { default as bloom } from "./plugins/effects/bloom/mod.ts";
export { groundShadow } from "./plugins/effects/ground_shadow/ground.ts";
export { floorReflection } from "./plugins/effects/ground_shadow/mirror.ts";
export { Standard, Unlit } from "./plugins/shading/standard/shaders.ts";
export type { TransferPoint, VolumeOptions } from "./plugins/formats/volume/options.ts";
export { styleVolume } from "./plugins/formats/volume/style.ts";
export { Box } from "./src/base/box.ts";
export type { Color } from "./src/base/color.ts";
export { BacklotError, type ErrorCode } from "./src/base/errors.ts";
export type { Matrix, Quaternion, Size, Vec3 } from "./src/base/math.ts";
export type { Plugin } from "./src/data/plugin.ts";
export type { Limits } from "./src/data/limits.ts";
export type { Pixels, Voxels } from "./src/data/image.ts";
export type { Channels } from "./src/data/output.ts";
export type { Lens } from "./src/data/view.ts";
export type { Device } from "./src/gpu/devices.ts";
export type { Job } from "./src/job/job.ts";
export { createRenderer, loadPreset } from "./src/library.ts";
export type { BytesResult, InputResult, JobHooks, JobResult } from "./src/batch/results.ts";
export { render } from "./src/batch/render.ts";
export { info } from "./src/batch/info.ts";
export type { Bytes, InlineArray, InMemory } from "./src/data/bytes.ts";
export type * from "./src/data/scene_description.ts";
export type { LiveClient, LiveOptions } from "./src/live/client.ts";
export type { LiveDrawing, LiveHit, LiveView, LiveViewing } from "./src/live/views.ts";
export { type JointValues, type LiveMaterial, LiveNode, LiveObject, type Settings } from "./src/live/objects.ts";
export type { ReadingOptions } from "./src/live/protocol.ts";
export { LiveRenderer } from "./src/live/renderer.ts";
export type { Bounds, Info, NodeInfo } from "./src/info/info.ts";
export { Material } from "./src/material/material.ts";
export { savePreset } from "./src/material/preset.ts";
export { Shader } from "./src/material/shader.ts";
export { StorageBuffer } from "./src/material/storage_buffer.ts";
export type { Hit } from "./src/renderer/pick.ts";
export type { OpenCvCamera } from "./src/scene/opencv.ts";
export { Texture } from "./src/material/texture.ts";
export type { RendererOptions } from "./src/renderer/start.ts";
export type { Frame, Moment, PassName, ReadOptions, SaveOptions } from "./src/renderer/frame.ts";
export type { Formats } from "./src/renderer/formats.ts";
export type { Renderer } from "./src/renderer/renderer.ts";
export type { Stats } from "./src/renderer/stats.ts";
export type { LoadOptions } from "./src/renderer/load.ts";
export { Camera, type FramingOptions } from "./src/scene/camera.ts";
export { Environment, STUDIOS } from "./src/scene/environment.ts";
export { Instances } from "./src/scene/instances.ts";
export { Light } from "./src/scene/light.ts";
export { Mesh, type MeshInput } from "./src/scene/mesh.ts";
export type { Model } from "./src/scene/model.ts";
export { Node } from "./src/scene/node.ts";
export { box, cone, cylinder, plane, quad, sphere, torus } from "./src/scene/primitives.ts";
export { euler } from "./src/scene/rotation.ts";
export { Orbit } from "./src/window/orbit.ts";
export type { Drag, LiveWindow, ShownFrame } from "./src/renderer/live_window.ts";
export { Scene } from "./src/scene/scene.ts";

// The types that those mention.
export type { BloomOptions } from "./plugins/effects/bloom/look.ts";
export type { FloorReflectionOptions } from "./plugins/effects/ground_shadow/mirror.ts";
export type { GroundShadowOptions } from "./plugins/effects/ground_shadow/ground.ts";
export type {
  OverlayOptions,
  SlicePlane,
  TransferPreset,
  VolumeMode,
  VoxelKind,
  VoxelOptions,
} from "./plugins/formats/volume/options.ts";
export type { StageName } from "./src/base/errors.ts";
export type { Resource } from "./src/base/resource.ts";
export type { InfoOptions, JobFields, WithPlugins } from "./src/batch/calls.ts";
export type { OutputFile } from "./src/batch/results.ts";
export type { FrameCounters, StageCounters } from "./src/channel/protocol.ts";
export type { ModelBytes } from "./src/data/asset.ts";
export type { ImageRecipe, VideoRecipe } from "./src/data/image.ts";
export type { MaterialState, TextureBinding } from "./src/data/material.ts";
export type { BufferLayout, InstanceData } from "./src/data/mesh.ts";
export type { SampleType, VideoEncoder } from "./src/data/output.ts";
export type { NormalSpace, ShadowSettings } from "./src/data/view.ts";
export type { DeviceChoice } from "./src/gpu/devices.ts";
export type { AllOptions } from "./src/job/job.ts";
export type { MaterialSnapshot, PropertyValue } from "./src/material/material.ts";
export type { MovingSource } from "./src/material/moving_texture.ts";
export type { TextureOptions } from "./src/material/sampling.ts";
export type { PixelSource, TextureSource } from "./src/material/texture.ts";
export type { Destination, FinishedFile, OutputPath } from "./src/renderer/destination.ts";
export type { ColorType, DrawOptions, FrameInfo, PassArrays, RunOptions, SizeOfFrame } from "./src/renderer/frame.ts";
export type { WindowEvents } from "./src/renderer/live_window.ts";
export type { Projector } from "./src/scene/camera.ts";
export type { Instance } from "./src/scene/instances.ts";
export type { Clip } from "./src/scene/model.ts";
export type { Skin } from "./src/scene/node.ts";
export type { RoundOptions } from "./src/scene/primitives.ts";
