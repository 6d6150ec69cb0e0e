// Moves a model into the unit cube, and records how.
import { Box, type JobValues, type Matrix, type Shot, uprightRotation } from "../../../plugin.ts";
import { scaleLengths } from "./lengths.ts";

/** A longer animation is measured at this many moments, spread over it. */
const MOST_POSES = 600;

/** It spans the whole animation, so that jobs which draw different parts of it agree. */
function boxOf({ model, animation }: Shot, fps: number): Box {
  if (animation === null) return model.bounds();
  const box = new Box();
  const { duration } = model.clip(animation);
  const step = Math.max(1 / fps, duration / MOST_POSES);
  for (let pose = 0; pose <= Math.ceil(duration / step); pose++) {
    box.addBox(model.pose(animation, pose * step, { loop: false }).bounds());
  }
  return box;
}

function describe(matrix: Matrix): object {
  const rows = [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((column) => matrix[column + row] + 0));
  const scale = Math.hypot(matrix[0], matrix[1], matrix[2]);
  // A quarter turn leaves 1e-16 where 0 is meant.
  const tidy = (value: number): number => Number(value.toFixed(14)) + 0;
  return {
    formula: "world = scale * (rotation @ original) + offset",
    scale,
    rotation: rows.slice(0, 3).map((row) => row.slice(0, 3).map((value) => tidy(value / scale))),
    offset: rows.slice(0, 3).map((row) => row[3]),
    matrix: rows,
  };
}

export function fitToUnitCube(shot: Shot, { up, fps }: JobValues): void {
  const { model } = shot;
  if (up === undefined) model.rotation = uprightRotation(model.up);
  const { center: [x, y, z], size, isEmpty } = boxOf(shot, fps);
  const scale = isEmpty ? 1 : 1 / (Math.max(...size) || 1);
  model.scale = scale;
  if (!isEmpty) model.position = [-scale * x, -scale * y, -scale * z];
  scaleLengths(shot, scale);
  // It is read late, since a stage moves the model again.
  Object.defineProperty(shot.notes, "normalization", { enumerable: true, get: () => describe(model.worldMatrix) });
}
