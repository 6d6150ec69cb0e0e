import { Shader } from "../../../plugin.ts";
import surface from "./volume.glsl" with { type: "text" };
import ray from "./ray.glsl" with { type: "text" };

export const VOLUME_SHADER = "Volume";
/** These two are also in the GLSL. */
export const MOST_POINTS = 64, BRICK = 8;

export function volumeShader(): Shader {
  return new Shader({
    name: VOLUME_SHADER,
    surface,
    includes: { "ray.glsl": ray },
    keywords: ["MIP", "SLICE", "SHADED"],
    properties: {
      _Known: { type: "texture", keyword: "HAS_HOLES" },
      // Drawing does not read these: they are what a style without a window of its own returns to.
      _HistogramWindow: { type: "vector", default: [0, 1, 1] },
      _SliceWindow: { type: "vector", default: [0, 1] },
    },
  });
}
