import type { Drawable, SceneSelection } from "../../../plugin.ts";

export const mayBeSheer = ({ castShadow, surface, mode, keywords }: Drawable): boolean =>
  castShadow && surface && (mode === "Fade" || mode === "Transparent" || keywords.has("TRANSMISSION"));

/** The data pass gives distances. Glass and blended surfaces are sorted into solid and sheer pixel by pixel. */
export const CASTERS: SceneSelection = { output: "data", passes: ["depth"], filter: ({ castShadow }) => castShadow };
export const SOLID: SceneSelection = { ...CASTERS, finish: "ground_shadow/solid" };
export const SHEER: SceneSelection = { output: "raw", finish: "ground_shadow/sheer", filter: mayBeSheer };
