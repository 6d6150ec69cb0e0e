import type { Drawable, Gpu, Pass, SceneSelection } from "../../../../plugin.ts";
import { SPLAT_SHADER } from "../shader.ts";
import type { Painter } from "./painter.ts";

export const isCloud = ({ shader }: Drawable): boolean => shader === SPLAT_SHADER;
export const isSolid = (each: Drawable): boolean =>
  (each.mode === "Opaque" || each.mode === "Cutout") && !isCloud(each);
export const SOLIDS: SceneSelection = { output: "data", passes: ["depth"], filter: isSolid };

const WRITES = [
  ...["uSplatFront", "uSplatBehind", "uSplatFrontSurfaces", "uSplatBehindSurfaces", "uSplatLayers", "uSplatsLinear"],
  ...["uSplatPlaces", "uSplatShapes", "uSplatColors"],
  ...["uSplatEye", "uSplatArea", "uSplatOrigins", "uSplatRays", "uSplatPainter"],
];

/** Blends all of a view's splats into pictures, which the clouds' own shader then lays into the scene. */
export function splatsPass(gpu: Gpu): Pass {
  let painter: Painter | undefined;
  return {
    name: "splats",
    when: ({ drawables }) => drawables.some(isCloud),
    reads: (view) => view.inputs(SOLIDS),
    writes: WRITES,
    reach: 1,
    async run(context) {
      painter ??= new (await import("./painter.ts")).Painter(gpu);
      for (const [name, value] of Object.entries(await painter.paint(context))) context.write(name, value);
    },
  };
}
