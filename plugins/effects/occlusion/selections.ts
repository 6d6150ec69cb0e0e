// What the pass declares before the rest of the plugin is loaded.
import type { Drawable, SceneSelection } from "../../../plugin.ts";

/** What occlusion.glsl reads. */
export const UNIFORMS = [
  "uOcclusion",
  "uOcclusionPlace",
  "uSkyLight",
  "uSkyShape",
  "uSun",
  "uSunLight",
  "uSunDepths",
  "uToSunDepths",
];

/** What is blended and casts no shadow, as the ground's shadow is, plays no part. */
export const isSurveyed = ({ surface, canvas, castShadow, mode }: Drawable): boolean =>
  surface && !canvas && (castShadow || mode === "Opaque" || mode === "Cutout");

export const SURVEY: SceneSelection = { output: "raw", finish: "occlusion/survey", filter: isSurveyed };
export const SUN_CASTERS: SceneSelection = { output: "shadow", filter: isSurveyed };
