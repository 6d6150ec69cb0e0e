import type { Plugin } from "../plugin.ts";
import bitmaps from "./formats/bitmaps/mod.ts";
import dds from "./formats/dds/mod.ts";
import environment from "./shading/environment/mod.ts";
import exr from "./formats/exr/mod.ts";
import gltf from "./formats/gltf/mod.ts";
import groundShadows from "./effects/ground_shadow/mod.ts";
import images from "./formats/images/mod.ts";
import ktx2 from "./formats/ktx2/mod.ts";
import npy from "./formats/npy/mod.ts";
import obj from "./formats/obj/mod.ts";
import ply from "./formats/ply/mod.ts";
import shadertoy from "./formats/shadertoy/mod.ts";
import shadows from "./shading/shadows/mod.ts";
import standard from "./shading/standard/mod.ts";
import stl from "./formats/stl/mod.ts";
import threeMf from "./formats/3mf/mod.ts";
import toneMapping from "./shading/tone_mapping/mod.ts";
import usd from "./formats/usd/mod.ts";
import volume from "./formats/volume/mod.ts";
import video from "./formats/video/mod.ts";

/** What every renderer starts with. */
export const DEFAULT_PLUGINS: readonly Plugin[] = [
  standard(),
  environment(),
  shadows(),
  groundShadows(),
  toneMapping(),
  bitmaps(),
  images(),
  ktx2(),
  dds(),
  video(),
  npy(),
  exr(),
  gltf(),
  obj(),
  stl(),
  ply(),
  usd(),
  threeMf(),
  shadertoy(),
  volume(),
];
