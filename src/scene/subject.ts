// What an automatic camera should hold of a scene, and from where.
import type { Box } from "../base/box.ts";
import { bestAngles } from "./angles.ts";
import { enclosureOf } from "./enclosure.ts";
import { boundsOf, type Points, type ViewAngles } from "./framing.ts";
import type { Node } from "./node.ts";
import { bodyOf } from "./outliers.ts";
import { type DrawnPart, drawnParts, isOneSided, isPlain, visitVertices } from "./vertices.ts";

/** What an automatic camera holds of a scene. */
export interface Subject {
  /** Its vertices, in the world. */
  points: Points;
  /** Around them. */
  box: Box;
  /** With any strays. */
  whole: Box;
  /** Those that show it best. */
  angles: ViewAngles;
  /** The part of the picture to leave clear on each side. */
  margin: number;
  /** Around the set that encloses it, if one does. */
  room?: Box;
  /** Whether stray pieces are left out. */
  hasOutliers: boolean;
}

export const USUAL_MARGIN = 0.05;
/** It leaves room for a shadow to fade. */
const MARGIN_ON_GROUND = 0.1;
/** A ground is no thicker than this part of its breadth, and lies this near to the foot of what stands on it. */
const GROUND_THICKNESS = 0.01;
const GROUND_GAP = 0.15;

const pointsOf = (parts: DrawnPart[]): Points => (visit) => parts.forEach((part) => visitVertices(part, visit));

/** The axis across which a box is a sheet, if that could be up. */
function upAxisOf({ size }: Box): number | undefined {
  return [1, 2].find((axis) => size[axis] <= GROUND_THICKNESS * Math.min(size[0], size[3 - axis]));
}

/** Blended sheets that reach out from under everything else. They hold a shadow, and are mostly clear. */
function groundsAmong(parts: DrawnPart[]): DrawnPart[] {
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

/** Leaves out each pose in which the parts lie as in the one before, as a product does while only a camera moves. */
function distinct(poses: (() => void)[], drawn: () => DrawnPart[]): (() => void)[] {
  if (poses.length === 1) return poses;
  let before: unknown[] | undefined;
  return poses.filter((pose) => {
    pose();
    const now = drawn().flatMap(({ node, mesh }) => [
      mesh.data,
      node.instances?.snapshot(),
      ...node.morphWeights,
      ...(node.skin?.joints ?? []).concat(node).flatMap(({ worldMatrix }) => worldMatrix),
    ]);
    const differs = now.length !== before?.length || now.some((value, at) => value !== before![at]);
    before = now;
    return differs;
  });
}

/** Each of `moments` sets the scene as it is at some time, and the subject spans them all. */
export function findSubject(roots: Node | Node[], moments: (() => void)[] = [() => {}]): Subject {
  const drawn = (): DrawnPart[] => [roots].flat().flatMap((root) => [...drawnParts(root)]);
  const poses = distinct(moments, drawn);
  poses[0]();
  const first = drawn();
  const grounds = groundsAmong(first);
  const walls = enclosureOf(first);
  const scenery = [...grounds, ...walls];
  // A camera sees through the back of a wall that has only one side.
  const room = walls.every(isOneSided) ? undefined : boundsOf(pointsOf(walls));
  const standing = (parts: DrawnPart[]): DrawnPart[] =>
    scenery.length === 0
      ? parts
      : parts.filter(({ node, mesh }) => !scenery.some((each) => each.node === node && each.mesh === mesh));
  const parts = standing(first);
  const all: Points = moments.length === 1 ? pointsOf(parts) : (visit) => {
    for (const pose of poses) {
      pose();
      pointsOf(standing(drawn()))(visit);
    }
  };
  const whole = boundsOf(all);
  poses[0]();
  const body = poses.length === 1 && parts.every(isPlain) ? bodyOf(parts, whole) : undefined;
  const box = body ?? whole;
  const { min, max } = box;
  const inside = (x: number, y: number, z: number): boolean =>
    x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1] && z >= min[2] && z <= max[2];
  return {
    points: body ? (visit) => all((x, y, z) => inside(x, y, z) && visit(x, y, z)) : all,
    box,
    whole,
    angles: bestAngles(parts, box),
    margin: grounds.length > 0 ? MARGIN_ON_GROUND : USUAL_MARGIN,
    room,
    hasOutliers: body !== undefined,
  };
}
