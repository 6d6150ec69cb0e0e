import type { Drawable, Pass, SceneSelection } from "../../../plugin.ts";
import { VOLUME_SHADER } from "./name.ts";

const isMarched = ({ shader, keywords }: Drawable): boolean => shader === VOLUME_SHADER && !keywords.has("SLICE");
const isSolid = ({ mode, keywords }: Drawable): boolean =>
  (mode === "Opaque" || mode === "Cutout") && !keywords.has("TRANSMISSION");
const SOLIDS: SceneSelection = { output: "data", filter: isSolid };

/** Draws the depth of solid meshes, at which a volume's rays stop. */
export const meshDepthPass: Pass = {
  name: "mesh depth",
  when: ({ drawables }) => drawables.some(isMarched) && drawables.some(isSolid),
  reads: (view) => view.inputs(SOLIDS),
  writes: ["uMeshDepth"],
  reach: 1,
  run({ target, drawScene, write }) {
    const depth = target({ format: "depth" });
    drawScene({ ...SOLIDS, depth });
    write("uMeshDepth", depth);
  },
};
