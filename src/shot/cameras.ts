// The camera of each frame of a job. It depends on the job and the frame's number alone.
import { Box } from "../base/box.ts";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { RADIANS_PER_DEGREE, type Size, type Vec3, vec3 } from "../base/math.ts";
import { noise } from "../base/random.ts";
import type { Lens } from "../data/view.ts";
import { intrinsicsOf } from "../data/viewpoint.ts";
import type { CheckedJob } from "../job/job.ts";
import type { Shot } from "../plugin/jobs.ts";
import { USUAL_ANGLES } from "../scene/angles.ts";
import { Camera, frameSubject } from "../scene/camera.ts";
import { boundsOf, directionOf, type Points, reachOf, slopesOf } from "../scene/framing.ts";
import { Node } from "../scene/node.ts";
import { euler } from "../scene/rotation.ts";
import { type Subject, USUAL_MARGIN } from "../scene/subject.ts";
import { angleCamera } from "./named_angles.ts";

type CameraPath = (frame: number) => Camera;
type CameraOptions = Pick<
  CheckedJob,
  "eye" | "target" | "fov" | "azimuth" | "elevation" | "margin" | "orthographic" | "seed"
>;

/** A fisheye may see more, but is placed as if it did not. */
export const WIDEST_FOV = 170;
const SWEEP_BANDS = 128;
const SWEEP_SPOKES = 180;
const GOLDEN_TURN = (Math.sqrt(5) - 1) / 2;

/** The distance from which a ball about a target, holding every point, just fits the picture from any side. */
function orbitDistance(
  { points, margin: usual }: Subject,
  target: Vec3,
  aspect: number,
  { fov, margin = usual }: CameraOptions,
): number {
  return (reachOf(points, target) || 1) / Math.sin(Math.atan(Math.min(...slopesOf(fov, aspect, margin))));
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

const targetOf = ({ target }: CameraOptions, { box }: Subject): Vec3 =>
  target ?? (box.isEmpty ? [0, 0, 0] : box.center);

/** Whatever the job does not say of the camera is chosen to hold the subject. */
function stillCamera(job: CameraOptions, subject: Subject, aspect: number): Camera {
  if (!job.eye && !job.target) return frameSubject(subject, { ...job, aspect });
  const target = targetOf(job, subject);
  if (job.eye) return aimedCamera(job.eye, target, job);
  const { azimuth = subject.angles.azimuth, elevation = subject.angles.elevation } = job;
  const distance = orbitDistance(subject, target, aspect, job);
  return aimedCamera(
    vec3.scaleAndAdd([0, 0, 0], target, directionOf({ azimuth, elevation }), distance) as never,
    target,
    job,
  );
}

/** Points on the solid that some points sweep out as they turn about the vertical through a pivot. */
function swept(points: Points, [pivotX, , pivotZ]: Vec3): Points {
  const { min: [, bottom], size: [, height] } = boundsOf(points);
  const radii = new Float64Array(SWEEP_BANDS).fill(-1);
  points((x, y, z) => {
    const band = Math.min(SWEEP_BANDS - 1, Math.floor((y - bottom) / (height || 1) * SWEEP_BANDS));
    radii[band] = Math.max(radii[band], Math.hypot(x - pivotX, z - pivotZ));
  });
  return (visit) =>
    radii.forEach((radius, band) => {
      for (let spoke = 0; radius >= 0 && spoke < SWEEP_SPOKES; spoke++) {
        const angle = 2 * Math.PI * spoke / SWEEP_SPOKES;
        for (const edge of [band, band + 1]) {
          visit(
            pivotX + radius * Math.cos(angle),
            bottom + height * edge / SWEEP_BANDS,
            pivotZ + radius * Math.sin(angle),
          );
        }
      }
    });
}

/** One turn about the vertical through the target. Frame `count` would be frame 0 again. */
function turntable(job: CameraOptions, subject: Subject, aspect: number, count: number): CameraPath {
  const position = targetOf(job, subject);
  const points = job.eye ? subject.points : swept(subject.points, position);
  const camera = job.eye
    ? aimedCamera(job.eye, position, job)
    : stillCamera(job, { ...subject, points, box: boundsOf(points) }, aspect);
  const pivot = new Node({ position });
  pivot.add(camera).position = vec3.subtract([0, 0, 0], camera.position, position) as never;
  return (frame) => {
    pivot.rotation = euler(0, 360 * frame / count, 0);
    return camera;
  };
}

/** Cameras on a golden spiral, each in its own band of equal area; or on a ring, if the job gives an elevation. */
function spreadViews(job: CameraOptions, subject: Subject, aspect: number, count: number): CameraPath {
  const { seed } = job;
  const target = targetOf(job, subject);
  const distance = orbitDistance(subject, target, aspect, job);
  return (frame) => {
    const view = frame % count;
    const turns = noise(seed, -1) + (job.elevation === undefined ? view * GOLDEN_TURN : view / count);
    const elevation = job.elevation ?? Math.asin(1 - 2 * (view + noise(seed, view)) / count) / RADIANS_PER_DEGREE;
    const back = directionOf({ azimuth: 360 * turns, elevation });
    return aimedCamera(vec3.scaleAndAdd([0, 0, 0], target, back, distance) as never, target, job);
  };
}

/** A box of some size that stands where a subject does, and is seen the same way whatever that subject is. */
function boxedAs(
  { box: { center: [x, , z], min: [, floor], isEmpty }, ...subject }: Subject,
  [width, height, depth]: Vec3,
): Subject {
  const box = isEmpty
    ? new Box()
    : Box.around([x - width / 2, floor, z - depth / 2, x + width / 2, floor + height, z + depth / 2]);
  const points: Points = (visit) => isEmpty || box.corners.forEach((corner) => visit(...corner));
  return { ...subject, box, points, angles: USUAL_ANGLES, margin: USUAL_MARGIN };
}

/** `find` is called only where the job leaves something to be chosen. */
export function cameraPath(shot: Shot, job: CheckedJob, find: () => Subject, count: number): CameraPath {
  const still = (camera: Camera): CameraPath => () => camera;
  if (job.camera !== undefined) return still((shot.stage ?? shot.model).camera(job.camera));
  if (shot.camera && !job.eye && !job.angle) return shot.camera;
  if (job.eye && job.target && !job.turntable) return still(aimedCamera(job.eye, job.target, job));
  const [subject, aspect] = [job.frameBox ? boxedAs(find(), job.frameBox) : find(), shot.size[0] / shot.size[1]];
  if (subject.hasOutliers && !job.eye) shot.warn("the camera leaves out a little that lies far from the rest");
  const options = { margin: shot.view.margin, ...job };
  if (job.angle && vec3.length(subject.box.size) > 0 && !subject.box.isEmpty) {
    return still(angleCamera(job.angle, options, subject, aspect));
  }
  if (job.views) return spreadViews(options, subject, aspect, job.views);
  if (job.turntable) return turntable(options, subject, aspect, count);
  return still(stillCamera({ ...shot.view, ...job }, subject, aspect));
}

/** A camera's lens as the job changes it. A fisheye spans the angle from bottom to top that the plain one did. */
export function lensFor({ lens: type, distortion: dist, fov }: CheckedJob, plain: Lens, size: Size): Lens {
  if ((type ?? "pinhole") === "pinhole" && !dist?.some(Boolean)) return plain;
  checkArgument(plain.type !== "orthographic", "an orthographic camera takes no `lens` or `distortion`");
  const { near, far } = plain, intrinsics = intrinsicsOf(plain, size);
  if (type === "equirectangular") return { type, near, far };
  if (type !== "fisheye") return { type: "pinhole", ...intrinsics, dist, near, far };
  const half = fov > WIDEST_FOV ? fov / 2 * RADIANS_PER_DEGREE : Math.atan(size[1] / 2 / intrinsics.fy);
  const fy = size[1] / 2 / half;
  return { type, ...intrinsics, fx: fy * intrinsics.fx / intrinsics.fy, fy, dist, near, far };
}
