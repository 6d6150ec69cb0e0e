import type { Drawable, SceneSelection } from "../../../../plugin.ts";
import { SPLAT_SHADER } from "../shader.ts";

export const isCloud = ({ shader }: Drawable): boolean => shader === SPLAT_SHADER;
export const isSolid = (each: Drawable): boolean =>
  (each.mode === "Opaque" || each.mode === "Cutout") && !isCloud(each);
export const SOLIDS: SceneSelection = { output: "data", passes: ["depth"], filter: isSolid };
