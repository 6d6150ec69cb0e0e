// Chooses the line along which each part of an assembly leaves it, from the parts' boxes alone.
import { addScaled, Box, toVec3, type Vec3 } from "../../../plugin.ts";

/** Each part is compared with every other, so more than this simply spread from the middle. */
const MOST_COMPARED = 3000;
/** Between two parts that have been moved apart, as a part of the assembly's longest side. */
const GAP = 0.06;
/** Boxes nearer than this part of it touch. */
const NEAR = 0.003;
/** Two sides that differ by less than this part are those of something round, or of a hexagon. */
const ALIKE = 0.16;
const FLAT = 0.3;
/** The slope of a line of sight that is a little steeper than the usual camera's. */
const SIGHT = 0.6;
const AXES = [0, 1, 2];

/** What is known of a part. */
export interface Outline {
  box: Box;
  /** For each axis: 1 or -1 if that end of it is the wider, as a bolt's head is, and otherwise 0. */
  heads: number[];
}

interface Placed {
  box: Box;
  offset: Vec3;
  /** Its box once it has moved. */
  moved: Box;
}

const shifted = ({ min, max }: Box, offset: Vec3): Box =>
  Box.around([...addScaled(min, offset, 1), ...addScaled(max, offset, 1)]);
const overlapOf = (a: Box, b: Box, axis: number): number =>
  Math.min(a.max[axis], b.max[axis]) - Math.max(a.min[axis], b.min[axis]);
const across = (axis: number): number[] => AXES.filter((other) => other !== axis);

/** That of a bolt, a nut, a washer or a wheel: the one whose two other sides are alike, and most unlike its own. */
function axisOf({ size }: Box): number | undefined {
  const differ = (a: number, b: number): number => Math.abs(size[a] - size[b]) / (Math.max(size[a], size[b]) || 1);
  return AXES.find((axis) => {
    const [a, b] = across(axis);
    return differ(a, b) < ALIKE && Math.min(differ(axis, a), differ(axis, b)) > ALIKE;
  });
}

/** How far a box must go one way to be past all those that lie in its path. It goes at least `least`. */
function travelFor(
  box: Box,
  obstacles: Box[],
  axis: number,
  sign: number,
  near: number,
  gap: number,
  least = 0,
): number {
  const inPath = obstacles.filter((other) => across(axis).every((side) => overlapOf(box, other, side) > near));
  const spans = inPath.map(({ min, max }) =>
    sign > 0
      ? [min[axis] - box.max[axis], max[axis] - box.min[axis]]
      : [box.min[axis] - max[axis], box.max[axis] - min[axis]]
  );
  let travel = Math.max(gap, least);
  for (const [enters, leaves] of spans.sort((a, b) => a[0] - b[0])) {
    if (enters < travel + gap) travel = Math.max(travel, leaves + gap);
  }
  return travel;
}

/** How far a box must sink to show from under those that cover it, to a camera that looks down on them. */
function dropFor(box: Box, obstacles: Box[]): number {
  return obstacles.reduce((drop, { min, max }) => {
    const overhangs = across(1).map((side) => [box.min[side] - min[side], max[side] - box.max[side]]);
    if (overhangs.flat().some((overhang) => overhang <= 0) || max[1] <= box.min[1]) return drop;
    // From the far side, the line of sight passes under the nearer of two edges.
    const overhang = Math.min(...overhangs.map((both) => Math.max(...both)));
    return Math.max(drop, box.max[1] - min[1] + SIGHT * overhang);
  }, 0);
}

/** That of something flat, through its faces. */
const thinAxisOf = ({ size }: Box): number | undefined =>
  AXES.find((axis) => across(axis).every((other) => size[axis] < FLAT * size[other]));

function offsetOf({ box, heads }: Outline, placed: Placed[], longest: number): Vec3 {
  const near = NEAR * longest;
  const touching = placed.filter((other) => AXES.every((axis) => overlapOf(box, other.box, axis) > -near));
  const distanceTo = (other: Placed): number => Math.max(...AXES.map((axis) => -overlapOf(box, other.box, axis)));
  const holders = touching.length > 0 ? touching : [placed.reduce((a, b) => distanceTo(a) <= distanceTo(b) ? a : b)];
  const around = holders.reduce((all, other) => all.addBox(other.box), new Box());
  const own = axisOf(box) ?? thinAxisOf(box);
  if (own !== undefined && touching.length > 0) {
    // An axle stays in what it runs through, and the rest comes off its ends.
    const isAxle = box.min[own] < around.min[own] - near && box.max[own] > around.max[own] + near;
    const isCentred = Math.abs(box.center[own] - around.center[own]) < near;
    if (isAxle && isCentred && box.size[own] > longest / 2) return holders.at(-1)!.offset;
  }

  const ways = AXES.flatMap((axis) =>
    [1, -1].map((sign) => {
      // It goes along with the holder that has gone furthest its way, or else with the largest.
      const carrier = holders.reduce((a, b) => sign * b.offset[axis] > sign * a.offset[axis] + near ? b : a);
      const escape = travelFor(box, holders.map((other) => other.box), axis, sign, near, 0);
      const outward = sign * (box.center[axis] - around.center[axis]) / (around.size[axis] + box.size[axis] || 1);
      const isBlocked = holders.some((other) =>
        sign * (other.box.center[axis] - box.center[axis]) > 0 && overlapOf(box, other.box, axis) <= near
      );
      const isSunk = holders.some((other) => overlapOf(box, other.box, axis) > near);
      // A wheel's narrow end is its hub, and no shank.
      const hasShank = box.size[axis] > Math.max(...box.size) / 2;
      const isHeadFirst = axis === own && isSunk && hasShank && heads[axis] === sign;
      // Where the way out is as short, it leaves by the side that it lies on, and upwards before downwards.
      const merit = 2 * Number(axis === own) + 2 * Number(isHeadFirst) + 0.1 * outward +
        (axis === 1 ? 1e-3 * (2 + sign) : 0);
      return { axis, sign, carrier, cost: escape / longest + Number(isBlocked) - merit };
    })
  );
  const { axis, sign, carrier: { offset } } = ways.reduce((a, b) => b.cost < a.cost ? b : a);
  const carried = shifted(box, offset);
  const obstacles = placed.map(({ moved }) => moved);
  const drop = axis === 1 && sign < 0 ? dropFor(carried, obstacles) : 0;
  const travel = travelFor(carried, obstacles, axis, sign, near, GAP * longest, drop);
  return toVec3(offset.with(axis, offset[axis] + sign * travel));
}

/**
 * How far each box moves at a factor of 1. The largest stays. Each of the others goes with the larger ones that it
 * touches, and then along one axis until it is clear: its own if it is round or flat, or else the shortest way out.
 */
export function offsetsOf(parts: Outline[]): Vec3[] {
  const boxes = parts.map(({ box }) => box);
  const whole = boxes.reduce((all, box) => all.addBox(box), new Box());
  if (boxes.length > MOST_COMPARED) return boxes.map(({ center }) => addScaled(center, whole.center, -1));
  // By surface, since a plate has little volume. It is rounded, so that like parts keep the file's order.
  const surfaces = boxes.map(({ size: [x, y, z] }) => Number((x * y + y * z + z * x).toPrecision(4)));
  const offsets: Vec3[] = [];
  const placed: Placed[] = [];
  for (const index of [...boxes.keys()].sort((a, b) => surfaces[b] - surfaces[a])) {
    const box = boxes[index];
    const offset = offsets[index] = placed.length === 0
      ? [0, 0, 0]
      : offsetOf(parts[index], placed, Math.max(...whole.size));
    placed.push({ box, offset, moved: shifted(box, offset) });
  }
  return offsets;
}
