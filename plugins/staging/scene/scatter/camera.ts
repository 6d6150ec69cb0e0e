// A scatter's random camera.
import {
  Camera,
  euler,
  type JobValues,
  type Matrix,
  quat,
  RADIANS_PER_DEGREE,
  type Size,
  toQuaternion,
  toVec3,
  transformPoint,
  type Vec3,
  vec3,
  WIDEST_FOV,
} from "../../../../plugin.ts";
import type { Arrangement } from "./arranger.ts";
import { numberIn, type Random } from "./ranges.ts";
import type { CameraRanges } from "./schema.ts";

const USUAL = { azimuth: [0, 360], elevation: [25, 70], roll: [-10, 10], jitter: 0.1 } satisfies CameraRanges;

/** What a job may say of the automatic camera. */
interface Wishes {
  fov: number;
  azimuth?: number;
  elevation?: number;
  margin?: number;
  target?: Vec3;
  orthographic?: boolean;
}

export interface CameraSetting {
  given: CameraRanges;
  job: JobValues;
  picture: Size;
  /** The field of view of a lens that the camera will be given. */
  calibrated?: number;
}

/** `toWorld` is from the scatter's own space, and `time` is in seconds from the start of a motion. */
export function randomCamera(
  { points, box: { center, size } }: Arrangement,
  toWorld: Matrix,
  { given, job, picture: [width, height], calibrated }: CameraSetting,
  random: Random,
  time: number,
): Camera {
  const wishes = job as unknown as Wishes;
  const { margin = 0.02 } = wishes;
  const ranges = { ...USUAL, fov: Math.min(wishes.fov, WIDEST_FOV), ...given, ...calibrated && { fov: calibrated } };
  const [azimuth, elevation, roll, fov] = [
    wishes.azimuth ?? ranges.azimuth,
    wishes.elevation ?? ranges.elevation,
    ranges.roll,
    ranges.fov,
  ].map((range) => numberIn(range, random));
  const inWorld = (point: readonly number[]): Vec3 => transformPoint(point, toWorld);
  const strayed = center.map((middle, axis) => middle + (2 * random() - 1) * ranges.jitter * size[axis]);
  const aim = wishes.target ?? inWorld(strayed);
  const scale = vec3.length(toWorld);
  const turn = quat.fromMat3([0, 0, 0, 1], [0, 1, 2, 4, 5, 6, 8, 9, 10].map((at) => toWorld[at] / scale));
  const rotation = quat.normalize(turn, quat.multiply(turn, turn, euler(-elevation, azimuth, roll)));
  const [right, up, back] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((axis) => vec3.transformQuat(axis, axis, rotation));

  const opening = Math.tan(fov / 2 * RADIANS_PER_DEGREE);
  const slope = opening * (1 - 2 * margin);
  const fitted = points.reduce((least, point) => {
    const offset = vec3.subtract([0, 0, 0], inWorld(point), aim);
    const [x, y, z] = [right, up, back].map((axis) => vec3.dot(offset, axis));
    const aside = Math.max(Math.abs(x) * height / width, Math.abs(y)) / slope;
    return Math.max(least, wishes.orthographic ? Math.max(aside, 2 * z) : aside + z);
  }, 0);
  const distance = ranges.distance === undefined ? fitted : scale * numberIn(ranges.distance, random);
  const vertical = vec3.normalize([0, 0, 0], toWorld.slice(4, 7));
  const orbit = quat.setAxisAngle(
    [0, 0, 0, 1],
    vertical,
    time * numberIn(given.orbit ?? 0, random) * RADIANS_PER_DEGREE,
  );
  const position = toVec3(vec3.scaleAndAdd([0, 0, 0], aim, vec3.transformQuat(back, back, orbit), distance));
  quat.multiply(rotation, orbit, rotation);
  const lens = wishes.orthographic ? { height: 2 * distance * opening } : { fov };
  return new Camera({ position, rotation: toQuaternion(rotation), ...lens });
}
