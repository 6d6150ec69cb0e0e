// A view's camera as the splats' shaders need it. Pixels count from the bottom left corner of the tile.
import { invert, type Matrix, multiply, type View } from "../../../../plugin.ts";

type Values = Record<string, readonly number[]>;

const axesOf = (m: Matrix): number[][] => [0, 4, 8].map((at) => m.slice(at, at + 3));
const transposed = (axes: number[][]): number[] => [0, 1, 2].flatMap((row) => axes.map((axis) => axis[row]));

/** From the camera's space to x and y in pixels, both times the divisor that is left in z. */
function toPixels({ tile: { width, height, viewpoint } }: View): Matrix {
  return multiply(
    [width / 2, 0, 0, 0, 0, height / 2, 0, 0, 0, 0, 0, 0, width / 2, height / 2, 1, 0],
    viewpoint.projection,
  );
}

export function cameraValues(view: View): Values {
  const { projection: p, orthographic } = view.viewpoint;
  const [near, far] = orthographic ? [(p[14] - 1) / p[10], p[14] / p[10]] : [p[14] / (1 + p[10]), p[14] / p[10]];
  return {
    uToPixels: toPixels(view),
    uCameraToWorld: transposed(axesOf(view.viewpoint.view)),
    uDepthRange: [near, Math.min(Math.abs(far), 1e30)],
    uSize: view.tile.size,
    uPicture: [-view.tile.x, -view.tile.y, ...view.size],
  };
}

export function placingValues({ viewpoint }: View, matrix: Matrix): Values {
  const uToCamera = multiply(viewpoint.view, matrix);
  const axes = axesOf(uToCamera).map((axis) => axis.map((value) => value / (Math.hypot(...axis) || 1)));
  return { uToCamera, uToCloudAxes: transposed(axes) };
}

/** Each takes a pixel, as x, y and 1, to a vector in the axes of the world. */
export function rayValues(view: View): Values {
  const { orthographic, view: toCamera } = view.viewpoint;
  const m = toPixels(view);
  // Where a pixel lies in the plane one unit before the camera.
  const [x, y] = orthographic ? [m[12], m[13]] : [-m[8], -m[9]];
  const toPlane = invert([m[0], m[1], 0, 0, m[4], m[5], 0, 0, x, y, 1, 0, 0, 0, 0, 1]);
  const inWorld = (sideways: number, forwards: number): number[] => {
    const kept = [sideways, 0, 0, 0, 0, sideways, 0, 0, 0, 0, -forwards, 0, 0, 0, 0, 1];
    return axesOf(multiply(invert(toCamera), multiply(kept, toPlane))).flat();
  };
  return { uSplatOrigins: inWorld(Number(orthographic), 0), uSplatRays: inWorld(Number(!orthographic), 1) };
}
