// Places the automatic camera, for a still or for a rig.
import { Box } from "../base/box.ts";
import { BacklotError } from "../base/errors.ts";
import { addScaled, RADIANS_PER_DEGREE, type Vec3, vec3 } from "../base/math.ts";
import { WIDEST_FOV } from "../data/optics.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Framing, OrbitOptions } from "../plugin/rigs.ts";
import type { Shot } from "../plugin/shot.ts";
import { USUAL_ANGLES } from "../scene/angles.ts";
import { Camera, frameSubject } from "../scene/camera.ts";
import { boundsOf, directionOf, type Points, reachOf, slopesOf, type ViewAngles } from "../scene/framing.ts";
import { type Subject, USUAL_MARGIN } from "../scene/subject.ts";

/** What a job says of its camera. */
export type CameraOptions =
  & Pick<CheckedJob, "eye" | "fov" | "azimuth" | "elevation" | "margin" | "orthographic">
  & { target?: Vec3; footer?: number };

/** As a part of the way to the box around them, which a dome does not fill. */
const CLEAR_OF_WALLS = 0.7;
const WIDEST_IN_ROOM = 110;

/** A target that names a node is the subject, and no point. */
export const targetPointOf = ({ target }: CheckedJob): Vec3 | undefined =>
  typeof target === "string" ? undefined : target;

/** `view` supplies what the job leaves open. */
export function cameraOptionsOf(job: CheckedJob, view: Shot["view"]): CameraOptions {
  const target = targetPointOf(job);
  const { eye, azimuth = view.azimuth, elevation = view.elevation } = job;
  const { margin = view.margin, orthographic = view.orthographic } = job;
  const { fov = job.lens === "fisheye" ? Math.min(job.fov, WIDEST_FOV) : job.fov } = view;
  return { eye, target, fov, azimuth, elevation, margin, footer: view.footer, orthographic };
}

/** An orthographic one spans what the perspective one would at the target. */
export function aimedCamera(
  position: Vec3,
  target: Vec3,
  { fov, orthographic }: Pick<CameraOptions, "fov" | "orthographic">,
): Camera {
  const distance = vec3.distance(position, target);
  if (distance === 0) {
    throw new BacklotError("INVALID_ARGUMENT", "the eye is at the model's middle, so it needs a target");
  }
  const lens = orthographic ? { height: 2 * distance * Math.tan(fov / 2 * RADIANS_PER_DEGREE) } : { fov };
  return new Camera({ position, target, ...lens });
}

/** A box of some size that stands where a subject does, and is seen the same way whatever that subject is. */
export function boxedAs(subject: Subject, [width, height, depth]: Vec3): Subject {
  const { center: [x, , z], min: [, floor], isEmpty } = subject.box;
  const box = isEmpty
    ? new Box()
    : Box.around([x - width / 2, floor, z - depth / 2, x + width / 2, floor + height, z + depth / 2]);
  const points: Points = (visit) => {
    for (const corner of isEmpty ? [] : box.corners) visit(...corner);
  };
  return { ...subject, box, points, angles: USUAL_ANGLES, margin: USUAL_MARGIN };
}

/** Within a set, the least field of view at which the camera need not stand behind a wall. */
export function fovWithinRoom(
  { room, box, angles, points, margin }: Subject,
  options: CameraOptions,
  aspect: number,
): number {
  if (!room) return options.fov;
  const { azimuth = angles.azimuth, elevation = angles.elevation, target = box.center } = options;
  const ways = directionOf({ azimuth, elevation })
    .map((step, axis) => Math.abs(((step > 0 ? room.max : room.min)[axis] - target[axis]) / step));
  const sine = Math.min(1, reachOf(points, target) / (CLEAR_OF_WALLS * Math.min(...ways)));
  const slope = Math.tan(Math.asin(sine)) / (1 - 2 * (options.margin ?? margin)) / Math.min(1, aspect);
  return Math.max(options.fov, Math.min(WIDEST_IN_ROOM, 2 * Math.atan(slope) / RADIANS_PER_DEGREE));
}

export class SubjectFraming implements Framing {
  readonly target: Vec3;
  readonly angles: ViewAngles;
  readonly fov: number;
  readonly margin: number;
  readonly footer: number;
  readonly orthographic: boolean;
  readonly #options: CameraOptions;
  readonly #aspect: number;
  /** The subject's reach from each target. Finding one visits every vertex. */
  readonly #reaches = new Map<string, number>();

  constructor(readonly subject: Subject, options: CameraOptions, aspect: number) {
    const { azimuth = subject.angles.azimuth, elevation = subject.angles.elevation } = options;
    this.target = options.target ?? (subject.box.isEmpty ? [0, 0, 0] : subject.box.center);
    this.angles = { azimuth, elevation };
    this.fov = options.fov;
    this.margin = options.margin ?? subject.margin;
    this.footer = Math.max(this.margin, options.footer ?? 0);
    this.orthographic = options.orthographic ?? false;
    this.#options = options;
    this.#aspect = aspect;
  }

  still(points?: Points): Camera {
    const options = this.#options;
    if (options.eye) return aimedCamera(options.eye, this.target, options);
    if (points) {
      return new SubjectFraming({ ...this.subject, points, box: boundsOf(points) }, options, this.#aspect).still();
    }
    if (options.target) return this.orbit(this.angles);
    return frameSubject(this.subject, { ...options, aspect: this.#aspect });
  }

  distance({ target = this.target, fov = this.fov }: OrbitOptions = {}): number {
    const reach = this.#reaches.getOrInsertComputed(String(target), () => reachOf(this.subject.points, target) || 1);
    const [across] = slopesOf(fov, this.#aspect, this.margin);
    const [, down] = slopesOf(fov, this.#aspect, this.footer);
    return reach / Math.sin(Math.atan(Math.min(across, down)));
  }

  orbit(angles: ViewAngles, options: OrbitOptions = {}): Camera {
    const { target = this.target, fov = this.fov, distance = this.distance(options) } = options;
    const position = addScaled(target, directionOf(angles), distance);
    return aimedCamera(position, target, { fov, orthographic: this.orthographic });
  }
}
