import { Shader } from "../../../plugin.ts";
import fragment from "./draw/canvas_fragment.glsl" with { type: "text" };
import vertex from "./draw/canvas_vertex.glsl" with { type: "text" };
import records from "./draw/records.glsl" with { type: "text" };

export const SPLAT_SHADER = "Splats";
/** A cloud's mesh begins with two triangles for each of the two layers. This is also in the GLSL. */
export const CANVAS_VERTICES = 12;

/** How a cloud was trained, and so must be drawn. */
export const MANNERS = ["ANTIALIASED", "LINEAR_COLORS", "BY_DISTANCE"] as const;
export type Manner = (typeof MANNERS)[number];

/** Shows what the splats' pass has blended. Its materials carry the clouds to that pass. */
export function splatShader(): Shader {
  return new Shader({
    name: SPLAT_SHADER,
    vertex,
    fragment,
    includes: { "records.glsl": records },
    keywords: MANNERS,
    properties: {
      _Splats: { type: "texture", srgb: false },
      _Count: { type: "float", default: 0 },
      _Degree: { type: "float", default: 0 },
      // The middle and the radius of a subject that stands within a room or a sky, and whether to cut those open.
      _Enclosed: { type: "vector", default: [0, 0, 0, 0] },
      _Cutaway: { type: "float", default: 0 },
    },
  });
}
