// Generated models for scatters, and geometry that owes nothing to the physics engine.
import { box } from "../../mod.ts";
import { tempFolder } from "../support/mod.ts";

export const scene = (...objects) => JSON.stringify({ backlot: "scene", objects });

export function objOf({ data: { positions, indices } }, offset = 0) {
  const lines = (kind, values, more) =>
    Array.from(
      { length: values.length / 3 },
      (_, i) => `${kind} ${[...values.slice(3 * i, 3 * i + 3)].map((value) => value + more).join(" ")}\n`,
    );
  return [...lines("v", positions, offset), ...lines("f", indices, 1)].join("");
}

export const SIDES = {
  brick: [0.2, 0.06, 0.1],
  cube: [0.1, 0.1, 0.1],
  rod: [0.25, 0.03, 0.03],
  tile: [0.15, 0.01, 0.15],
};

/** `models` has boxes, none of them about its origin. */
export function workshop() {
  const folder = tempFolder();
  for (const [name, [width, height, depth]] of Object.entries(SIDES)) {
    folder.write(`models/${name}.obj`, objOf(box({ width, height, depth }), 0.5));
  }
  return folder;
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** A box of a size, about a point of the space that a matrix leads from. */
export function solid(m, size, middle = 0) {
  const columns = [0, 4, 8].map((at) => m.slice(at, at + 3));
  return {
    centre: [0, 1, 2].map((row) => m[12 + row] + middle * (m[row] + m[4 + row] + m[8 + row])),
    arms: columns.map((column, axis) => column.map((value) => value * size[axis] / 2)),
  };
}

/** The widest gap along any separating axis, which is below 0 by as much as two boxes overlap. */
export function gapBetween(a, b) {
  const offset = a.centre.map((value, axis) => value - b.centre[axis]);
  const arms = [...a.arms, ...b.arms];
  const units = arms.map((arm) => arm.map((value) => value / Math.hypot(...arm)));
  const axes = [...units, ...units.slice(0, 3).flatMap((one) => units.slice(3).map((other) => cross(one, other)))];
  return Math.max(
    ...axes.filter((axis) => Math.hypot(...axis) > 1e-6).map((axis) =>
      (Math.abs(dot(offset, axis)) - arms.reduce((sum, arm) => sum + Math.abs(dot(arm, axis)), 0)) / Math.hypot(...axis)
    ),
  );
}

export const liesFlat = ({ arms }) => arms.some((arm) => Math.abs(arm[1]) > 0.9998 * Math.hypot(...arm));
