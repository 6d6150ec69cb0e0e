// Tells the ground from what stands on it.
import { Box } from "../base/box.ts";
import { boundsOf, pointsOf } from "./framing.ts";
import type { Node } from "./node.ts";
import { boxOf, type DrawnPart } from "./vertices.ts";

/** A ground is no thicker than this part of its breadth, and lies this near to the foot of what stands on it. */
const GROUND_THICKNESS = 0.01;
const GROUND_GAP = 0.15;
/** An opaque ground is part of the subject, unless it is this many times longer than what stands on it. */
const VAST = 8;

/** The axis across which a box is a sheet, if that could be up. */
function upAxisOf({ size }: Box): number | undefined {
  return [1, 2].find((axis) => size[axis] <= GROUND_THICKNESS * Math.min(size[0], size[3 - axis]));
}

/** Blended sheets that reach out from under everything else. They hold a shadow, and are mostly clear. */
export function groundsAmong(parts: DrawnPart[]): DrawnPart[] {
  const blended = parts.filter(({ material: { mode } }) => mode === "Fade" || mode === "Transparent");
  const sheets = new Map(
    blended.map((part) => [part, boundsOf(pointsOf([part]))] as const).filter(([, box]) => upAxisOf(box)),
  );
  if (sheets.size === 0) return [];
  const rest = boundsOf(pointsOf(parts.filter((part) => !sheets.has(part))));
  const isGround = (box: Box): boolean => {
    const up = upAxisOf(box)!;
    const across = [0, 3 - up];
    const under = across.every((axis) => box.min[axis] <= rest.center[axis] && box.max[axis] >= rest.center[axis]);
    const wider = across.some((axis) => box.size[axis] > 1.2 * rest.size[axis]);
    const gap = rest.min[up] - box.center[up];
    return under && wider && gap >= -GROUND_GAP * rest.size[up];
  };
  return rest.isEmpty ? [] : [...sheets].filter(([, box]) => isGround(box)).map(([part]) => part);
}

/** Whether the nearest model above it was read from a file of meshes, and not built from a scene. */
function isImported(node: Node | undefined): boolean {
  if (!node) return false;
  return "description" in node ? !node.description : isImported(node.parent);
}

/** Level sheets on which all the rest would be a speck. A floor that a scene or a program lays is meant to be framed. */
export function vastGroundsAmong(parts: DrawnPart[]): DrawnPart[] {
  if (parts.some(({ node }) => node.instances) || !parts.some(({ node }) => isImported(node))) return [];
  const boxes = parts.map(boxOf);
  const breadth = ({ size: [x, , z] }: Box): number => Math.min(x, z);
  const widest = boxes.reduce((most, box) => Math.max(most, breadth(box)), 0);
  const isGround = (box: Box): boolean => breadth(box) > widest / 2 && box.size[1] <= GROUND_THICKNESS * breadth(box);
  const rest = boxes.reduce((all, box) => isGround(box) ? all : all.addBox(box), new Box());
  const length = Math.max(...rest.size);
  // A mark on a sheet has no height, and feet hang below it.
  const standsUp = boxes.filter(isGround).every(({ center }) => rest.max[1] - center[1] > GROUND_THICKNESS * length);
  if (!(length > 0 && widest >= VAST * length && standsUp)) return [];
  return parts.filter(({ node }, at) => isGround(boxes[at]) && isImported(node));
}
