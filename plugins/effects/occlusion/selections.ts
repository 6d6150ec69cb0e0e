// What the pass declares before the rest of the plugin is loaded.
import type { Drawable, SceneSelection, View } from "../../../plugin.ts";

/** What occlusion.glsl reads. */
export const UNIFORMS = [
  "uOcclusion",
  "uNextOcclusion",
  "uOcclusionBlend",
  "uOcclusionPlace",
  "uSkyLight",
  "uSkyShape",
  "uSun",
  "uSunLight",
  "uSunDepths",
  "uToSunDepths",
];

/** Whether the environment's rotation is expected to change from frame to frame. */
export const isTurning = ({ settings }: View): boolean => settings.environmentTurns === true;

/** What is blended and casts no shadow, as the ground's shadow is, plays no part. */
export const isSurveyed = ({ surface, canvas, castShadow, mode }: Drawable): boolean =>
  surface && !canvas && (castShadow || mode === "Opaque" || mode === "Cutout");

export const SURVEY: SceneSelection = { output: "raw", finish: "occlusion/survey", filter: isSurveyed };
export const SUN_CASTERS: SceneSelection = { output: "shadow", filter: isSurveyed };
