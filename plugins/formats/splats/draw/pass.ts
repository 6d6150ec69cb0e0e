import type { Gpu, Pass } from "../../../../plugin.ts";
import { Painter } from "./painter.ts";
import { isCloud, SOLIDS } from "./selections.ts";

const WRITES = [
  ...["uSplatFront", "uSplatBehind", "uSplatFrontSurfaces", "uSplatBehindSurfaces", "uSplatLayers", "uSplatsLinear"],
  ...["uSplatPlaces", "uSplatShapes", "uSplatColors"],
  ...["uSplatEye", "uSplatArea", "uSplatOrigins", "uSplatRays", "uSplatPainter"],
];

/** Blends all of a view's splats into pictures, which the clouds' own shader then lays into the scene. */
export function splatsPass(gpu: Gpu): Pass {
  const painter = new Painter(gpu);
  return {
    name: "splats",
    when: ({ drawables }) => drawables.some(isCloud),
    reads: (view) => view.inputs(SOLIDS),
    writes: WRITES,
    reach: 1,
    async run(context) {
      for (const [name, value] of Object.entries(await painter.paint(context))) context.write(name, value);
    },
  };
}
