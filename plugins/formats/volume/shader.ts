import { Shader } from "../../../plugin.ts";
import composite from "./composite.glsl" with { type: "text" };
import layer from "./layer.glsl" with { type: "text" };
import { VOLUME_SHADER } from "./name.ts";
import ray from "./ray.glsl" with { type: "text" };
import surface from "./volume.glsl" with { type: "text" };

/** These two are also in the GLSL. */
export const MOST_POINTS = 64;
export const BRICK = 8;
export const CLAMPED = { wrapU: "clamp", wrapV: "clamp" } as const;
/** A scan borrows these from the material of its overlay, which has them under the names on the right. */
export const OVERLAY_TEXTURES = { _OverlayVolume: "_Volume", _OverlayPeaks: "_Peaks", _OverlayPalette: "_Palette" };

const LAYER_KEYWORDS = ["INTENSITY", "SIGNED", "LABELS", "STEPS", "COLORS", "PICKED"];

export function volumeShader(): Shader {
  const textures = Object.entries(OVERLAY_TEXTURES).flat();
  return new Shader({
    name: VOLUME_SHADER,
    surface,
    includes: { "layer.glsl": layer, "ray.glsl": ray, "composite.glsl": composite },
    keywords: [
      ...["MIP", "SLICE", "SHADED", "MARKED", "HAS_OVERLAY"],
      ...LAYER_KEYWORDS.flatMap((keyword) => [`SCAN_${keyword}`, `OVERLAY_${keyword}`]),
    ],
    properties: {
      ...Object.fromEntries(textures.map((name) => [name, { type: "texture", srgb: false }])),
      _Known: { type: "texture", keyword: "HAS_HOLES" },
      // Depth is reversed, so zero is what lies behind everything.
      uMeshDepth: { type: "texture", default: [0, 0, 0, 0], srgb: false },
    },
  });
}
