// What an automatic camera should hold of a scene, and from where.
import type { Box } from "../base/box.ts";
import { anglesOf, bestAngles } from "./angles.ts";
import { enclosureOf } from "./enclosure.ts";
import { boundsOf, type Points, pointsOf, type ViewAngles } from "./framing.ts";
import { groundsAmong, vastGroundsAmong } from "./grounds.ts";
import type { Node } from "./node.ts";
import { bodyOf } from "./outliers.ts";
import { type DrawnPart, drawnParts, isOneSided, isPlain } from "./vertices.ts";

/** What an automatic camera holds of a scene. */
export interface Subject {
  /** Its vertices, in the world. */
  points: Points;
  /** Around them. */
  box: Box;
  /** With any strays, walls and opaque ground. */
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
/** A set that is open on one side is shown whole, unless it is this many times longer than its contents. */
const ROOMY = 3;
/** Animations hide a node by scaling it to less than this. */
const VANISHED = 1e-10;

/** The walls to leave out, and where they let a camera stand. */
function setAmong(parts: DrawnPart[]): Pick<Subject, "room"> & { walls: DrawnPart[]; angles?: ViewAngles } {
  const { walls = [], opening, ratio = 0 } = enclosureOf(parts) ?? {};
  // A camera sees through the back of a wall that has only one side.
  if (walls.every(isOneSided)) return { walls };
  if (opening && ratio < ROOMY) return { walls: [], angles: anglesOf(opening) };
  return { walls, room: boundsOf(pointsOf(walls)) };
}

function hasVanished({ node }: DrawnPart): boolean {
  return !node.skin && node.worldMatrix.every((value, at) => at >= 12 || Math.abs(value) < VANISHED);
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
  function drawn(): DrawnPart[] {
    const all = [roots].flat().flatMap((root) => [...drawnParts(root)]);
    return all.every(hasVanished) ? all : all.filter((part) => !hasVanished(part));
  }
  const poses = distinct(moments, drawn);
  poses[0]();
  const first = drawn();
  const grounds = groundsAmong(first);
  const { walls, room, angles } = setAmong(first);
  const surroundings = [...walls, ...vastGroundsAmong(first.filter((part) => !walls.includes(part)))];
  const scenery = [...grounds, ...surroundings];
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
    whole: boundsOf(pointsOf(surroundings.filter((part) => !grounds.includes(part)))).addBox(whole),
    angles: angles ?? bestAngles(parts, box),
    margin: grounds.length > 0 ? MARGIN_ON_GROUND : USUAL_MARGIN,
    room,
    hasOutliers: body !== undefined,
  };
}
