// Where a point of the world shows in a frame, and whether anything hides it.
import { type PosedFrame, type Samples, type Vec3, vec3 } from "../../../../plugin.ts";

/** A point as a frame's camera has it. */
export interface Sighting {
  /** In OpenCV's axes of the camera. */
  position: Vec3;
  /** With (0, 0) at the centre of the top left pixel. It may lie outside the picture, or where the lens cannot see. */
  pixel: [number, number] | undefined;
  /** Whether it lies within the picture. */
  isInView: boolean;
  /** Takes the frame's passes. A surface of the ids from `first` to `last` hides it only if it lies over `within` deep. */
  isSeen(
    arrays: { id: Samples; depth: Samples },
    ids: readonly [first: number, last: number],
    within?: number,
  ): boolean;
}

/** In widths of a pixel: how far a point on a surface may lie behind the samples around it. */
const TOLERANCE = 1;

/** Gives what sights points of the world. */
export function sightsOf({ camera, size }: Pick<PosedFrame, "camera" | "size">): (point: Vec3) => Sighting {
  const [width, height] = size;
  const { K, R, t, projection } = camera.toOpenCV(size);
  const { toPixel } = camera.projector(size);
  const isInside = (x: number, y: number): boolean => x >= 0 && x < width && y >= 0 && y < height;

  return (point) => {
    const position = R.map((row, axis) => vec3.dot(row, point) + t[axis]) as [number, number, number];
    const pixel = toPixel(point);
    const [x, y] = pixel ?? [NaN, NaN];
    const isInView = isInside(Math.round(x), Math.round(y));
    const own = projection === "equirectangular" ? vec3.length(position) : Math.abs(position[2]);
    const slack = TOLERANCE * (camera.lens.type === "orthographic" ? 1 : own) / K[1][1];

    const isSeen: Sighting["isSeen"] = ({ id, depth }, [first, last], within = 0) => {
      if (!isInView) return false;
      const isOwn = (at: number): boolean => id[at] >= first && id[at] <= last;
      const nearest = Math.round(y) * width + Math.round(x);
      if (!isOwn(nearest)) return id[nearest] === 0 || Math.abs(depth[nearest]) >= own - slack;
      // On a slanted surface it lies between the samples.
      const around = [Math.floor(x), Math.ceil(x)].flatMap((column) =>
        [Math.floor(y), Math.ceil(y)].filter((row) => isInside(column, row)).map((row) => row * width + column)
      );
      return around.some((at) => isOwn(at) && Math.abs(depth[at]) >= own - slack - within);
    };
    return { position, pixel, isInView, isSeen };
  };
}
