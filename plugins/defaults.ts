import type { Plugin } from "../plugin.ts";
import bop, { type BOP_OPTIONS } from "./datasets/bop/mod.ts";
import coco, { type COCO_OPTIONS } from "./datasets/coco/mod.ts";
import colmap, { type COLMAP_OPTIONS } from "./datasets/colmap/mod.ts";
import frames, { type FRAMES_OPTIONS } from "./datasets/frames/mod.ts";
import nerf, { type NERF_OPTIONS } from "./datasets/nerf/mod.ts";
import bloom, { type BLOOM_OPTIONS } from "./effects/bloom/mod.ts";
import edges, { type EDGES_OPTIONS } from "./effects/edges/mod.ts";
import groundShadow, { type SHADOW_OPTIONS } from "./effects/ground_shadow/mod.ts";
import occlusion, { type OCCLUSION_OPTIONS } from "./effects/occlusion/mod.ts";
import sensor, { type SENSOR_OPTIONS } from "./effects/sensor/mod.ts";
import threeDs from "./formats/3ds/mod.ts";
import threeMf from "./formats/3mf/mod.ts";
import bitmaps from "./formats/bitmaps/mod.ts";
import cad from "./formats/cad/mod.ts";
import collada from "./formats/collada/mod.ts";
import dds from "./formats/bitmaps/dds/mod.ts";
import exr from "./formats/exr/mod.ts";
import fbx from "./formats/fbx/mod.ts";
import gcode from "./formats/gcode/mod.ts";
import gltf from "./formats/gltf/mod.ts";
import images from "./formats/images/mod.ts";
import ktx2 from "./formats/ktx2/mod.ts";
import npy from "./formats/npy/mod.ts";
import obj from "./formats/obj/mod.ts";
import ply from "./formats/ply/mod.ts";
import type { SHADER_OPTIONS } from "./formats/shadertoy/job.ts";
import shadertoy from "./formats/shadertoy/mod.ts";
import splats from "./formats/splats/mod.ts";
import stl from "./formats/stl/mod.ts";
import urdf from "./formats/urdf/mod.ts";
import usd from "./formats/usd/mod.ts";
import video from "./formats/video/mod.ts";
import type { VOLUME_OPTIONS } from "./formats/volume/job.ts";
import volume from "./formats/volume/mod.ts";
import zip, { type ZIP_OPTIONS } from "./formats/zip/mod.ts";
import objects, { type OBJECT_OPTIONS } from "./datasets/objects/mod.ts";
import surface from "./datasets/surface/mod.ts";
import tracks, { type TRACKS_OPTIONS } from "./datasets/tracks/mod.ts";
import yolo, { type YOLO_OPTIONS } from "./datasets/yolo/mod.ts";
import type { ENVIRONMENT_OPTIONS } from "./shading/environment/job.ts";
import environment from "./shading/environment/mod.ts";
import path from "./shading/path/mod.ts";
import type { PATH_OPTIONS } from "./shading/path/options.ts";
import sampling, { type SAMPLING_OPTIONS } from "./shading/sampling/mod.ts";
import backdrop from "./staging/backdrop/mod.ts";
import calibrated, { type CALIBRATED_OPTIONS } from "./staging/calibrated/mod.ts";
import shadows from "./shading/shadows/mod.ts";
import standard from "./shading/standard/mod.ts";
import toneMapping from "./shading/tone_mapping/mod.ts";
import edits, { type EDIT_OPTIONS } from "./staging/scene/edits/mod.ts";
import normalize, { type NORMALIZE_OPTIONS } from "./staging/normalize/mod.ts";
import scatter from "./staging/scene/scatter/mod.ts";
import sceneFile from "./staging/scene/file/mod.ts";
import stage, { type STAGE_OPTIONS } from "./staging/scene/stage/mod.ts";
import film, { type FILM_OPTIONS } from "./staging/scene/film/mod.ts";
import joints, { type JOINT_OPTIONS } from "./staging/scene/joints/mod.ts";
import overlays, { type OVERLAY_OPTIONS } from "./staging/scene/overlays/mod.ts";
import technical, { type TECHNICAL_OPTIONS } from "./staging/technical/mod.ts";
import rigs, { type RIG_OPTIONS } from "./staging/rigs/mod.ts";
import views from "./staging/views/mod.ts";
import type { VIEWS_OPTIONS } from "./staging/views/options.ts";

/** What every renderer starts with, by the names that `without` takes. A later one takes precedence. */
export const DEFAULT_PLUGINS: Readonly<Record<string, Plugin>> = {
  rigs: rigs(),
  // Before normalize, which measures the model as it then is.
  edits: edits(),
  joints: joints(),
  normalize: normalize(),
  stage: stage(),
  film: film(),
  // Before technical, since dimensions are those of the model when it is whole.
  overlays: overlays(),
  technical: technical(),
  standard: standard(),
  scatter: scatter(),
  shadows: shadows(),
  path: path(),
  sampling: sampling(),
  backdrop: backdrop(),
  "tone-mapping": toneMapping(),
  surface: surface(),
  bitmaps: bitmaps(),
  ktx2: ktx2(),
  dds: dds(),
  environment: environment(),
  // The last of those that decode pictures, so that it is asked first.
  images: images(),
  video: video(),
  npy: npy(),
  exr: exr(),
  // Before the formats that are kinds of zip, which then have the first say.
  zip: zip(),
  gltf: gltf(),
  obj: obj(),
  stl: stl(),
  ply: ply(),
  fbx: fbx(),
  collada: collada(),
  "3ds": threeDs(),
  usd: usd(),
  "3mf": threeMf(),
  gcode: gcode(),
  cad: cad(),
  urdf: urdf(),
  splats: splats(),
  "scene-file": sceneFile(),
  shadertoy: shadertoy(),
  volume: volume(),
  occlusion: occlusion(),
  "ground-shadow": groundShadow(),
  bloom: bloom({ intensity: 0 }),
  edges: edges(),
  views: views(),
  // After every other rig, since it builds on their cameras.
  calibrated: calibrated(),
  // After views, whose light it exposes for.
  sensor: sensor(),
  objects: objects(),
  frames: frames(),
  coco: coco(),
  yolo: yolo(),
  bop: bop(),
  tracks: tracks(),
  // Before nerf, which then has the first say on a folder of cameras.
  colmap: colmap(),
  nerf: nerf(),
};

/**
 * Their options, for the type of a job.
 * @internal
 */
export type DefaultOptions =
  & typeof RIG_OPTIONS
  & typeof ENVIRONMENT_OPTIONS
  & typeof EDIT_OPTIONS
  & typeof JOINT_OPTIONS
  & typeof NORMALIZE_OPTIONS
  & typeof STAGE_OPTIONS
  & typeof FILM_OPTIONS
  & typeof OVERLAY_OPTIONS
  & typeof TECHNICAL_OPTIONS
  & typeof SHADER_OPTIONS
  & typeof VOLUME_OPTIONS
  & typeof ZIP_OPTIONS
  & typeof OCCLUSION_OPTIONS
  & typeof SHADOW_OPTIONS
  & typeof PATH_OPTIONS
  & typeof SAMPLING_OPTIONS
  & typeof BLOOM_OPTIONS
  & typeof EDGES_OPTIONS
  & typeof VIEWS_OPTIONS
  & typeof CALIBRATED_OPTIONS
  & typeof SENSOR_OPTIONS
  & typeof OBJECT_OPTIONS
  & typeof COCO_OPTIONS
  & typeof YOLO_OPTIONS
  & typeof TRACKS_OPTIONS
  & typeof BOP_OPTIONS
  & typeof COLMAP_OPTIONS
  & typeof NERF_OPTIONS
  & typeof FRAMES_OPTIONS;
