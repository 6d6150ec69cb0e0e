// The camera for a named angle. In a set, all of a model's angles have one scale, and those that stand have one
// baseline, whichever of them a job asks for.
import {
  addScaled,
  Camera,
  type CameraPath,
  euler,
  type Framing,
  type Quaternion,
  RADIANS_PER_DEGREE,
  type RigContext,
  rotate,
  type Subject,
  type Vec3,
  vec3,
  type ViewAngles,
} from "../../../plugin.ts";
import type { ANGLES, RigJob } from "./mod.ts";

type Name = (typeof ANGLES)[number];
type Reach = Record<"east" | "west" | "north" | "south" | "front", number>;

const FIXED: Record<Exclude<Name, "hero">, [azimuth: number, elevation: number]> = {
  front: [0, 0],
  back: [180, 0],
  left: [-90, 0],
  right: [90, 0],
  top: [0, 90],
  bottom: [0, -90],
};
/** Each step brings the tallest view about four times nearer to the middle of the picture. */
const STEPS = 3;

const stands = (name: string): boolean => name !== "top" && name !== "bottom";

/** The subject in a camera's axes, about its middle. */
class SubjectView {
  readonly rotation: Quaternion;
  readonly #subject: Subject;
  readonly #axes: Vec3[];

  constructor(subject: Subject, { azimuth, elevation }: ViewAngles) {
    this.#subject = subject;
    this.rotation = euler(-elevation, azimuth, 0);
    const axes: Vec3[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
    this.#axes = axes.map((axis) => rotate(axis, this.rotation));
  }

  /** How far planes of these slopes must stand off to each side to touch it, and how near it comes. */
  reach(slopeX: number, slopeUp: number, slopeDown: number): Reach {
    const [right, up, back] = this.#axes;
    const [cx, cy, cz] = this.#subject.box.center;
    let east = -Infinity;
    let west = -Infinity;
    let north = -Infinity;
    let south = -Infinity;
    let front = -Infinity;
    this.#subject.points((worldX, worldY, worldZ) => {
      const dx = worldX - cx;
      const dy = worldY - cy;
      const dz = worldZ - cz;
      const x = dx * right[0] + dy * right[1] + dz * right[2];
      const y = dx * up[0] + dy * up[1] + dz * up[2];
      const z = dx * back[0] + dy * back[1] + dz * back[2];
      east = Math.max(east, slopeX * z + x);
      west = Math.max(west, slopeX * z - x);
      north = Math.max(north, slopeUp * z + y);
      south = Math.max(south, slopeDown * z - y);
      front = Math.max(front, z);
    });
    return { east, west, north, south, front };
  }

  toWorld(...offsets: Vec3): Vec3 {
    return offsets.reduce(
      (point, offset, axis) => addScaled(point, this.#axes[axis], offset),
      this.#subject.box.center,
    );
  }
}

/** The subject has some size. `azimuth` and `elevation` move the hero's. */
function angleCamera(name: Name, framing: Framing, aspect: number, isInSet: boolean): Camera {
  const { subject, fov, orthographic, margin, footer, angles } = framing;
  const all = Object.entries({ ...FIXED, hero: [angles.azimuth, angles.elevation] })
    .filter(([other]) => isInSet || other === name)
    .map(([name, [azimuth, elevation]]) => ({ name, view: new SubjectView(subject, { azimuth, elevation }) }));
  const slope = Math.tan(fov / 2 * RADIANS_PER_DEGREE);
  const slopeUp = slope * (1 - 2 * margin);
  const slopeDown = slope * (1 - 2 * footer);
  const slopeX = slopeUp * aspect;
  /** The middle of the room that the subject has lies this much above the camera's axis. */
  const rise = (slopeUp - slopeDown) / 2;
  const radius = vec3.length(subject.box.size) / 2;
  /** Parallel rays are taken to span what the perspective ones would at the subject's middle. */
  const lean = orthographic ? 0 : 1;
  const reaches = all.map(({ view }) => view.reach(lean * slopeX, lean * slopeUp, lean * slopeDown));
  const distance = Math.max(...reaches.flatMap(({ east, west, north, south, front }) => [
    (east + west) / (2 * slopeX),
    (north + south) / (slopeUp + slopeDown),
    lean * (front + radius / 10),
  ]));

  // The baseline is a plane through the camera. It lies where the tallest of the standing views is centred.
  let baseline = (slopeUp + slopeDown) / 2;
  const reachOf = (view: SubjectView): Reach => view.reach(0, lean * (baseline + rise), lean * (baseline - rise));
  for (let step = 0; isInSet && step < STEPS; step++) {
    const standing = all.flatMap(({ name, view }, at) => !stands(name) ? [] : step ? reachOf(view) : reaches[at]);
    baseline = Math.max(...standing.map(({ north, south }) => (north + south) / (2 * distance)));
  }
  const at = all.findIndex((each) => each.name === name);
  const { view } = all[at];
  const { east, west, north, south } = reaches[at];
  const level = isInSet && stands(name) ? baseline * distance - reachOf(view).south : (north - south) / 2;
  const y = level - rise * distance;
  const position = view.toWorld((east - west) / 2, y, orthographic ? 4 * radius : distance);
  const lens = orthographic ? { height: 2 * distance * slope } : { fov };
  return new Camera({ position, rotation: view.rotation, ...lens });
}

/** It is not steady, since its textures must be as they are in a set of angles. */
export function anglePath({ shot, framing }: RigContext, job: RigJob): CameraPath {
  const frame = framing();
  const { isEmpty, size } = frame.subject.box;
  const hasSize = !isEmpty && vec3.length(size) > 0;
  const isInSet = String(job.output).includes("{angle}") || job.frameBox !== undefined;
  const aspect = shot.size[0] / shot.size[1];
  const camera = hasSize ? angleCamera(job.angle as Name, frame, aspect, isInSet) : frame.still();
  return { camera: () => camera };
}
