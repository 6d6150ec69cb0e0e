// Samples the scene's surfaces by drawing it along each axis. What follows then costs the same for any number of
// triangles, and sees cut-outs, skins and instances just as they are drawn.
import { createViewpoint, type GpuBuffer, type PassContext, type Size } from "../../../plugin.ts";
import type { Grid } from "./grid.ts";
import { isSurveyed, SURVEY } from "./selections.ts";

/** A surfel's place is counted in this many steps to a cell. */
export const STEPS = 64;
/** A cell is sampled as this many voxels a side. */
export const VOXELS = 2;
export const SURFEL_BYTES = 16;
/** A surfel's flags: whether it blocks light, and whether it is on the front of a face. */
export const BLOCKS = 1;
export const FRONT = 2;

/**
 * Fills `buffer` with up to `room` surfels, in no fixed order, and gives how many there are. Each is its place as three
 * uint16, its flags as a fourth, its normal as four int8 and its albedo as four uint8.
 */
export function survey(context: PassContext, grid: Grid, buffer: GpuBuffer, room: number): number {
  const { corner, cell, size } = grid;
  buffer.reset(SURFEL_BYTES * (1 + room));
  for (let side = 0; side < 6; side++) {
    const axis = side >> 1;
    const sign = side & 1 ? -1 : 1;
    const across = (axis + 1) % 3;
    const up = (axis + 2) % 3;
    const position = corner.map((value, i) => value + cell * size[i] * (i === axis ? 0.5 + sign / 2 : 0.5));
    const camera = [...Array(12).fill(0), ...position, 1];
    camera[4 + up] = 1;
    camera[8 + axis] = sign;
    const pixels: Size = [VOXELS * size[across], VOXELS * size[up]];
    const lens = { type: "orthographic", height: cell * size[up], near: 0, far: cell * size[axis] } as const;
    const drawing = {
      ...SURVEY,
      color: context.target({ size: pixels, format: "r32f" }),
      viewpoint: createViewpoint(camera, lens, pixels),
      blend: "add",
    } as const;
    for (const casts of [true, false]) {
      context.drawScene({
        ...drawing,
        filter: (drawable) =>
          isSurveyed(drawable) && drawable.castShadow === casts && (sign > 0 || !drawable.material.doubleSided),
        values: {
          Surfels: buffer,
          uSurveySides: ({ material }) => material.doubleSided ? 2 : 1,
          uSurveyPlace: [...corner.map((value, i) => value - position[i]), STEPS / cell],
          uSurveyLimits: [...size.map((cells) => STEPS * cells), Number(casts)],
        },
      });
    }
  }
  const count = new Uint32Array(1);
  buffer.read(count);
  return count[0];
}
