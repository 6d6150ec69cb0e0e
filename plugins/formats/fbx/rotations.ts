import { quat, RADIANS_PER_DEGREE } from "../../../plugin.ts";

/** By `RotationOrder`, the axes in the order that they turn a point. */
const ORDERS = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
const TURNS = [quat.rotateX, quat.rotateY, quat.rotateZ];

export function fromEuler(degrees: readonly number[], order = 0): number[] {
  const rotation = [0, 0, 0, 1];
  for (const axis of (ORDERS[order] ?? ORDERS[0]).toReversed()) {
    TURNS[axis](rotation, rotation, degrees[axis] * RADIANS_PER_DEGREE);
  }
  return rotation;
}

/** Angles that `fromEuler` turns back into the rotation. */
export function toEuler(rotation: readonly number[], order: number): number[] {
  const [i, j, k] = ORDERS[order] ?? ORDERS[0];
  const parity = (j - i + 3) % 3 === 1 ? 1 : -1;
  const w = rotation[3];
  const a = rotation[i];
  const b = rotation[j];
  const c = parity * rotation[k];
  const sum = Math.atan2(a + c, w - b);
  const difference = Math.atan2(c - a, w + b);
  const radians = [];
  radians[i] = sum - difference;
  radians[j] = 2 * Math.atan2(Math.hypot(w + b, c - a), Math.hypot(w - b, a + c)) - Math.PI / 2;
  radians[k] = parity * (sum + difference);
  return radians.map((angle) => angle / RADIANS_PER_DEGREE);
}

export const times = (a: readonly number[], b: readonly number[]): number[] => quat.multiply([], a, b) as number[];
