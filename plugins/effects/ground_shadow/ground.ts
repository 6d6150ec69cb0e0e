import {
  type Box,
  checkKeys,
  type Ground,
  Material,
  Node,
  plane,
  refuse,
  Shader,
  SHADOW_CATCHER,
} from "../../../plugin.ts";
import surface from "./ground.glsl" with { type: "text" };

/** How far the shadow usually spreads past what casts it, as a part of that one's breadth. */
const SPREAD = 0.17 / 0.66;

/** The same as a part of the ground's side. */
export const reachOf = (softness: number): number => SPREAD * softness / (1 + 2 * SPREAD * softness);

/** How a ground shadow looks. */
export interface GroundShadowOptions {
  /** How dark it is where the sky is wholly hidden; 0.8 by default. */
  opacity?: number;
  /** Scales how far it spreads; 1 by default. */
  softness?: number;
  /** Whether it fades to nothing towards the picture's edges; false by default. */
  withinFrame?: boolean;
}

/**
 * An invisible floor under a subject, or under a box, that shows only a soft shadow. The shadow is black with alpha,
 * so it works on a transparent background. Add it to the scene; a scene can have one.
 */
export function groundShadow(subject: Node | Box, options: GroundShadowOptions = {}): Node {
  checkKeys("a ground shadow", options, ["opacity", "softness", "withinFrame"]);
  const { opacity = 0.8, softness = 1, withinFrame = false } = options;
  if (!(softness > 0)) refuse("a ground shadow's softness is a factor above 0");
  const bounds = subject instanceof Node ? subject.bounds() : subject;
  const keywords = [SHADOW_CATCHER];
  const float = { type: "float" } as const;
  const properties = { _Opacity: float, _Softness: float, _FrameFade: float };
  const shader = new Shader({ name: "Ground shadow", surface, keywords, properties });
  const values = { _Opacity: opacity, _Softness: softness, _FrameFade: withinFrame };
  const material = new Material(shader, { mode: "Fade", keywords, ...values });
  const ground = new Node({
    name: "ground shadow",
    mesh: plane(),
    material,
    castShadow: false,
    visible: !bounds.isEmpty,
  });
  if (bounds.isEmpty) return ground;
  const { center, size, min } = bounds;
  placeGround(ground, {
    center: [center[0], min[1], center[2]],
    side: Math.max(size[0], size[2], size[1] / 2) / (1 - 2 * reachOf(softness)),
  });
  return ground;
}

export function placeGround(node: Node, { center: [x, y, z], side }: Ground): void {
  // Just below, so that a flat underside does not fight with it.
  node.position = [x, y - side * 1e-4, z];
  node.scale = side;
}
