import {
  type Box,
  checkKeys,
  type Ground,
  Material,
  Node,
  plane,
  Shader,
  SHADOW_CATCHER,
  type Shot,
} from "../../../plugin.ts";
import surface from "./ground.glsl" with { type: "text" };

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
  const keywords = [SHADOW_CATCHER];
  const shader = new Shader({ name: "Ground shadow", surface, keywords, properties: { _Opacity: { type: "float" } } });
  const material = new Material(shader, { mode: "Fade", keywords, _Opacity: opacity });
  const ground = new Node({
    name: "ground shadow",
    mesh: plane(),
    material,
    castShadow: false,
    visible: !bounds.isEmpty,
  });
  if (bounds.isEmpty) return ground;
  const { center, size, min } = bounds;
  place(ground, {
    center: [center[0], min[1], center[2]],
    side: Math.max(size[0], size[2], size[1] / 2) / (1 - 2 * REACH),
  });
  return ground;
}

function place(node: Node, { center: [x, y, z], side }: Ground): void {
  // Just below, so that a flat underside does not fight with it.
  node.position = [x, y - side * 1e-4, z];
  node.scale = side;
}

/** Lays it where the shot says, or else under its subject. */
export function layGround({ scene, bounds, ground, use }: Shot): void {
  const node = scene.add(groundShadow(bounds()));
  if (ground) place(node, ground);
  use(node.mesh!);
  use(node.material!);
}
