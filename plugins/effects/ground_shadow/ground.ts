import { type Box, checkKeys, Material, Node, plane, Shader } from "../../../plugin.ts";
import surface from "./ground.glsl" with { type: "text" };

export const GROUND_SHADER = "Ground shadow";
/** How far the shadow spreads past what casts it, as a part of the ground's side. */
export const REACH = 0.17;

/** How a ground shadow looks. */
export interface GroundShadowOptions {
  /** How dark it is where the sky is wholly hidden; 0.8 by default. */
  opacity?: number;
}

/**
 * An invisible floor under a subject, or under a box, that shows only a soft shadow. The shadow is black with alpha,
 * so it works on a transparent background. Add it to the scene; a scene can have one.
 */
export function groundShadow(subject: Node | Box, options: GroundShadowOptions = {}): Node {
  checkKeys("a ground shadow", options, ["opacity"]);
  const { opacity = 0.8 } = options;
  const bounds = subject instanceof Node ? subject.bounds() : subject;
  const shader = new Shader({ name: GROUND_SHADER, surface, properties: { _Opacity: { type: "float" } } });
  const material = new Material(shader, { mode: "Fade", _Opacity: opacity });
  const ground = new Node({
    name: "ground shadow",
    mesh: plane(),
    material,
    castShadow: false,
    visible: !bounds.isEmpty,
  });
  if (bounds.isEmpty) return ground;
  const { center, size, min } = bounds;
  const side = Math.max(size[0], size[2], size[1] / 2) / (1 - 2 * REACH);
  // Just below, so that a flat underside does not fight with it.
  ground.position = [center[0], min[1] - side * 1e-4, center[2]];
  ground.scale = side;
  return ground;
}
