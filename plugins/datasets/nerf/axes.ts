// transforms.json holds camera-to-world matrices in OpenGL's axes: x right, y up and z back.
import type { OpenCvCamera } from "../../../plugin.ts";

export type Rows = number[][];
type Up = "y" | "z";

/** OpenCV's y and z are the opposite of OpenGL's. */
const SIGNS = [1, -1, -1];
const AXES = [0, 1, 2];

const negated = (row: number[]): number[] => row.map((value) => 0 - value);

/** Takes our world to one whose Z is up, as Blender does with a glTF file. */
export const TO_Z_UP: Rows = [[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0]];

export function toTransform({ R, t }: OpenCvCamera, up: Up): Rows {
  const [x, y, z] = AXES.map((row) => [
    ...AXES.map((column) => SIGNS[column] * R[column][row] + 0),
    0 - (R[0][row] * t[0] + R[1][row] * t[1] + R[2][row] * t[2]),
  ]);
  return [...up === "z" ? [x, negated(z), y] : [x, y, z], [0, 0, 0, 1]];
}

/** Any scale is dropped, which a camera in Blender may have. */
export function fromTransform([x, y, z]: Rows, up: Up): Pick<OpenCvCamera, "R" | "t"> {
  const rows = up === "z" ? [x, z, negated(y)] : [x, y, z];
  const R = AXES.map((column) => {
    const axis = rows.map((row) => row[column]);
    return axis.map((value) => SIGNS[column] * value / Math.hypot(...axis));
  });
  return { R, t: R.map((axis) => -axis.reduce((sum, value, index) => sum + value * rows[index][3], 0)) };
}
