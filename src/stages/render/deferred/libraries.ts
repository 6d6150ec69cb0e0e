import gather from "./gather.glsl" with { type: "text" };
import record from "./record.glsl" with { type: "text" };
import shade from "./shade.glsl" with { type: "text" };
import shadeVertex from "./shade_vertex.glsl" with { type: "text" };

export const DEFERRED_LIBRARIES = { "deferred/record": record };
/** The ends of a surface shader's stages, in place of the usual ones. */
export const DEFERRED_STAGES = { gather, shade, shadeVertex };
