import aces from "./aces.glsl" with { type: "text" };
import agx from "./agx.glsl" with { type: "text" };
import neutral from "./neutral.glsl" with { type: "text" };

export const CURVES: Record<string, string> = { neutral, aces, agx };
