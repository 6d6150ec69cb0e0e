// Puts a job's lenses and offsets on the cameras that it would otherwise have.
import {
  Camera,
  type CameraPath,
  type FramePlace,
  type Lens,
  matching,
  type Node,
  quat,
  type Quaternion,
  RADIANS_PER_DEGREE,
  refuse,
  resizedLens,
  type RigContext,
  type Shot,
  type Size,
  toQuaternion,
  vec3,
} from "../../../plugin.ts";
import { lensOf, offsetOf, type RigCamera } from "./cameras.ts";
import type { CalibratedJob } from "./mod.ts";

/** One camera of the rig, as this shot has it. */
interface Eye {
  offset: Camera;
  lens?: Lens;
  size: Size;
}

/** From a camera that looks along -Z, with Y up, to a node of each convention. */
const MOUNT_TURNS: Record<NonNullable<CalibratedJob["mountAxes"]>, Quaternion> = {
  gl: [0, 0, 0, 1],
  opencv: [1, 0, 0, 0],
  ros: [0.5, -0.5, -0.5, 0.5],
};
/** In degrees. A lens that sees more is placed as if it did not, or it would stand within its subject. */
const WIDEST_FRAMED = 120;
/** In metres. A robot's camera has its frame a little within the mesh of its own housing. */
const HOUSING = 0.02;
/** As a part of the baseline, and in radians. */
const RECTIFIED = 1e-6;

function commonLensOf({ intrinsics, calibration, lens, distortion }: CalibratedJob): Partial<RigCamera> {
  if (!intrinsics) return calibration ?? {};
  const [fx, fy, cx, cy] = intrinsics;
  const projection = lens === "fisheye" ? lens : "pinhole";
  return { K: [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], dist: distortion as number[] | undefined, projection };
}

const pairOf = (baseline: number): RigCamera[] => [
  { name: "left", t: [baseline / 2, 0, 0] },
  { name: "right", t: [-baseline / 2, 0, 0] },
];

function eyesOf(shot: Shot, job: CalibratedJob): Eye[] {
  const { stereo, rig = [{ name: "" }], rigScale } = job;
  const wanted = job.size as Size | undefined;
  const cameras = stereo ? pairOf(stereo) : rig as RigCamera[];
  return cameras.map((own) => {
    const calibrated = own.K ? own : commonLensOf(job);
    const size = wanted ?? own.size ?? calibrated.size ?? shot.size;
    const offset = offsetOf(own, rigScale);
    const lens = lensOf(calibrated);
    if (!lens) return { offset, size };
    const calibratedSize = calibrated.size ?? wanted ?? own.size ??
      refuse("a K is in pixels, so it needs the `size` of the picture that it is for");
    return { offset, lens: resizedLens(lens, calibratedSize, size), size };
  });
}

/** The vertical angle of the widest plain view, with the picture's shape, that lies within what a lens shows. */
function fovWithin({ lens, size }: Eye, [width, height]: Size): number {
  const { toWorld } = Object.assign(new Camera(), { lens }).projector(size);
  const { cx, cy } = lens as Lens & { type: "pinhole" };
  const [right, bottom] = size.map((side) => side - 0.5);
  if (!(cx > 0 && cx < right && cy > 0 && cy < bottom)) {
    refuse(
      `its K's centre, at ${cx}, ${cy}, lies outside a picture of ${size.join("x")}. Give the \`size\` that it is for.`,
    );
  }
  const grid = [-0.5, cx, right].flatMap((x) => [-0.5, cy, bottom].map((y) => [x, y]));
  const border = grid.filter(([x, y]) => x !== cx || y !== cy);
  const rays = border.map(([x, y]) => toWorld(x, y, 1));
  const slopes = rays.map((ray) => ray ? Math.max(Math.abs(ray[0]) * height / width, Math.abs(ray[1])) : Infinity);
  const least = Math.min(...slopes);
  return Math.min(WIDEST_FRAMED, 2 * Math.atan(least) / RADIANS_PER_DEGREE);
}

/** Has whatever places the cameras fit the subject into the first one's picture. */
export function prepareShot(shot: Shot, job: CalibratedJob): void {
  const [first] = eyesOf(shot, job);
  if (job.cameras === undefined) shot.size = first.size;
  const isPlaced = (job.mount ?? job.camera ?? job.cameras ?? job.eye) !== undefined;
  if (first.lens && !isPlaced) shot.view.fov = fovWithin(first, shot.size);
}

function mountedPath({ scene, use }: Shot, { mount, mountAxes, fov }: CalibratedJob): CameraPath {
  const [node, another]: Node[] = matching("node", [...scene.walk()].slice(1), mount!);
  if (another && mount!.includes("*")) refuse("`mount` takes one node, and its pattern matches several");
  const isLink = node.extras?.link !== undefined;
  const rotation = MOUNT_TURNS[mountAxes ?? (/optical/i.test(node.name) ? "opencv" : isLink ? "ros" : "gl")];
  const camera = node.add(
    new Camera({ rotation, near: isLink ? HOUSING : undefined, fov: Math.min(fov as number, WIDEST_FRAMED) }),
  );
  use({ [Symbol.dispose]: () => camera.remove() });
  return { camera: () => camera.clone(), isGiven: true };
}

/** How far the second camera lies to the right of the first. */
function baselineOf(eyes: Eye[], job: CalibratedJob): number {
  const [{ offset: first, lens, size }, second] = eyes;
  const isCurved = (job.lens ?? "pinhole") !== "pinhole" || (job.distortion as number[] | undefined)?.some(Boolean) ||
    (lens && ("dist" in lens || lens.type !== "pinhole"));
  if (isCurved) refuse("disparity is of a rectified pair, which has no distortion. Give its K as `intrinsics`.");
  const apart = vec3.subtract([0, 0, 0], second?.offset.position ?? first.position, first.position);
  const [x, y, z] = vec3.transformQuat(apart, apart, quat.conjugate([0, 0, 0, 1], first.rotation));
  const isRectified = eyes.length === 2 && Math.hypot(y, z) < RECTIFIED * Math.abs(x) &&
    1 - Math.abs(quat.dot(first.rotation, second.offset.rotation)) < RECTIFIED ** 2 &&
    JSON.stringify([lens, size]) === JSON.stringify([second.lens, second.size]);
  return isRectified ? x : refuse("disparity is of a rectified pair: two cameras side by side, with one K and no turn");
}

export async function calibratedPath({ shot, earlier }: RigContext, job: CalibratedJob): Promise<CameraPath> {
  const eyes = eyesOf(shot, job);
  const base = job.mount === undefined ? await earlier() : mountedPath(shot, job);
  const eyeOf = ({ views }: FramePlace): Eye => eyes[views.eye ?? 0];
  if (job.pass.includes("disparity") || job.pass.includes("disparity-occlusion")) {
    const baseline = baselineOf(eyes, job);
    shot.eachFrame((_, { views }) => shot.scene.settings.baseline = views.eye === 0 ? baseline : -baseline);
  }
  return {
    isGiven: base.isGiven,
    size: (place) => eyeOf(place).lens ? eyeOf(place).size : base.size?.(place) ?? eyeOf(place).size,
    camera(place) {
      const { offset, lens } = eyeOf(place);
      const camera = base.camera(place).moveBy(offset.position);
      const { near, far, type } = camera.lens;
      camera.rotation = toQuaternion(quat.multiply([0, 0, 0, 1], camera.rotation, offset.rotation));
      if (lens) camera.lens = { ...lens, ...type !== "orthographic" && { near, far } };
      return camera;
    },
  };
}
