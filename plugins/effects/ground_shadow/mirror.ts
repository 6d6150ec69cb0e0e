import { type Box, checkKeys, Material, MIRROR_FLOOR, Node, plane, Shader } from "../../../plugin.ts";
import surface from "./mirror.glsl" with { type: "text" };

/** It has faded out at this part of the subject's size. */
const FADED = 0.6;
/** The floor's side against that size. A low camera sees a reflection far in front of what it shows. */
const BREADTH = 12;

/** How a floor's reflection looks. */
export interface FloorReflectionOptions {
  /** How strong it is where things touch the floor; 0.35 by default. */
  opacity?: number;
  /** Whether it fades to nothing towards the picture's edges; false by default. */
  withinFrame?: boolean;
}

/**
 * An invisible floor under a subject, or under a box, that shows only its reflection, which fades with height. It has
 * alpha, so it works on a transparent background. Add it to the scene; a scene can have one.
 */
export function floorReflection(subject: Node | Box, options: FloorReflectionOptions = {}): Node {
  checkKeys("a floor's reflection", options, ["opacity", "withinFrame"]);
  const { opacity = 0.35, withinFrame = false } = options;
  const { center, size, min, isEmpty } = subject instanceof Node ? subject.bounds() : subject;
  const keywords = [MIRROR_FLOOR];
  const float = { type: "float" } as const;
  const properties = { _Opacity: float, _Height: float, _FrameFade: float };
  const shader = new Shader({ name: "Floor reflection", surface, keywords, properties });
  const material = new Material(shader, { mode: "Fade", keywords, _Opacity: opacity, _FrameFade: withinFrame });
  const floor = new Node({ name: "floor reflection", mesh: plane(), material, castShadow: false, visible: !isEmpty });
  if (isEmpty) return floor;
  const longest = Math.max(...size) || 1;
  material.setFloat("_Height", FADED * Math.max(size[1], longest / 4));
  // Just below, and yet above a ground shadow.
  floor.position = [center[0], min[1] - longest * 5e-5, center[2]];
  floor.scale = BREADTH * longest;
  return floor;
}
