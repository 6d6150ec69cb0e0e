// Camera moves that need no coordinates. Each is a function of the time alone.
import {
  addScaled,
  Camera,
  type CameraPath,
  euler,
  type Framing,
  quat,
  type Quaternion,
  RADIANS_PER_DEGREE,
  reachOf,
  type RigContext,
  rotate,
  type Subject,
  toQuaternion,
  type Vec3,
  vec3,
  type ViewAngles,
} from "../../../plugin.ts";
import type { MOVES, RigJob } from "./mod.ts";

/** How a camera differs from the one of a still. */
interface Stance {
  /** Degrees of azimuth and of elevation. */
  turn?: number;
  rise?: number;
  /** A factor of the distance. */
  away?: number;
  /** From 0 for the whole subject to 1 for its detail. */
  close?: number;
}

/** `t` runs from 0 to 1, and `amount` is usually 1. */
const STANCES: Record<(typeof MOVES)[number], (t: number, amount: number) => Stance> = {
  "orbit": (t, amount) => ({ turn: 90 * amount * (t - 0.5) }),
  "push-in": (t, amount) => ({ away: 1.5 ** (Math.abs(amount) * (1 - t)), turn: 10 * amount * (t - 1) }),
  "pull-back": (t, amount) => STANCES["push-in"](1 - t, amount),
  "crane": (t, amount) => ({ rise: 40 * amount * (t - 0.5) + 5, turn: 20 * amount * (t - 0.5) }),
  "reveal": (t, amount) => ({ close: 1 - t, turn: 45 * amount * (t - 1), rise: 10 * (t - 1) }),
  "fly": (t, amount) => ({ close: t, turn: 15 * amount * t }),
  "hold": () => ({}),
};

/** A ground would hide the subject from below, and straight above there is no way up. */
const LOWEST = 3;
const HIGHEST = 85;
const OUTLINE_CELLS = 96;
/** The distance is fitted at this many points along a move of amount 1. */
const FITTED_STANCES = 12;
/** With no part to show, a close view spans this much of the whole. */
const DETAIL = 0.42;
/** How much further than the subject's furthest vertex the camera stays. */
const CLEARANCE = 1.1;
/** A part is seen from at most this many degrees off the side that it lies on. */
const ASKANCE = 35;

const mix = (from: number, to: number, share: number): number => from + share * (to - from);
const between = (from: Vec3, to: Vec3, share: number): Vec3 => addScaled(from, addScaled(to, from, -1), share);

/** The lowest and the highest vertex in each cell of a grid. From any side they span what all do, to within a cell. */
function outlineOf({ points, box }: Subject): Vec3[] {
  const cell = Math.max(...box.size) / OUTLINE_CELLS || 1;
  const lowest = new Map<number, Vec3>();
  const highest = new Map<number, Vec3>();
  points((x, y, z) => {
    const key = Math.floor((x - box.min[0]) / cell) * 2 * OUTLINE_CELLS + Math.floor((z - box.min[2]) / cell);
    if (!(lowest.get(key)?.[1]! <= y)) lowest.set(key, [x, y, z]);
    if (!(highest.get(key)?.[1]! >= y)) highest.set(key, [x, y, z]);
  });
  return [...lowest.values(), ...highest.values()];
}

/** The part of the frame that the subject must stay in, as slopes from the camera's axis: across, and up. */
function windowOf({ fov, margin, footer }: Framing, job: RigJob, aspect: number): Record<"middle" | "half", number[]> {
  const [left, top, right, bottom] = job.frameArea ?? [margin, margin, 1 - margin, 1 - footer];
  const slope = Math.tan(fov / 2 * RADIANS_PER_DEGREE);
  return {
    middle: [(left + right - 1) * slope * aspect, (1 - top - bottom) * slope],
    half: [(right - left) * slope * aspect, (bottom - top) * slope],
  };
}

const rotationOf = ({ azimuth, elevation }: ViewAngles): Quaternion => euler(-elevation, azimuth, 0);

/** The least distance from `aim` at which some points stay within half slopes, from each of some angles. */
function distanceFor(points: Vec3[], aim: Vec3, views: ViewAngles[], half: number[], isParallel: boolean): number {
  let distance = 0;
  for (const angles of views) {
    const toCamera = toQuaternion(quat.conjugate([0, 0, 0, 1], rotationOf(angles)));
    for (const point of points) {
      const [x, y, z] = rotate(addScaled(point, aim, -1), toCamera);
      distance = Math.max(distance, Math.max(Math.abs(x) / half[0], Math.abs(y) / half[1]) + (isParallel ? 0 : z));
    }
  }
  return distance || 1;
}

/** Half way from the middle to where the subject stands out most, upwards and towards the camera. */
function detailOf(outline: Vec3[], middle: Vec3, { azimuth }: ViewAngles): Vec3 {
  const toward = rotate([0, 0, 1], euler(-45, azimuth, 0));
  const most = outline.reduce((best, point) => vec3.dot(point, toward) > vec3.dot(best, toward) ? point : best, middle);
  return between(middle, most, 0.5);
}

/** How far the camera must go round to see a part that lies to one side. */
function turnToward(part: Vec3, { box }: Subject, azimuth: number): number {
  const [x, , z] = addScaled(part, box.center, -1);
  if (Math.hypot(x, z) < 0.1 * Math.max(...box.size)) return 0;
  const turn = ((Math.atan2(x, z) / RADIANS_PER_DEGREE - azimuth) % 360 + 540) % 360 - 180;
  return Math.sign(turn) * Math.max(0, Math.abs(turn) - ASKANCE);
}

export function movePath({ shot, framing }: RigContext, job: RigJob): CameraPath {
  const { move = "hold", moveAmount: amount = 1, moveSpan: [start, end] = [0, shot.seconds ?? 1] } = job;
  const framed = framing();
  const { fov, orthographic, angles: usual } = framed;
  const hasPart = typeof job.target === "string";
  const whole = hasPart ? framing("whole").subject : framed.subject;
  const goesClose = STANCES[move](0.5, amount).close !== undefined;
  const { middle, half } = windowOf(framed, job, shot.size[0] / shot.size[1]);
  const toPart = hasPart && job.azimuth === undefined ? turnToward(framed.target, whole, usual.azimuth) : 0;

  function anglesAt(t: number): ViewAngles {
    const { turn = 0, rise = 0, close = 1 } = STANCES[move](t, amount);
    const [lowest, highest] = [Math.min(LOWEST, usual.elevation), Math.max(HIGHEST, usual.elevation)];
    const elevation = Math.max(lowest, Math.min(highest, usual.elevation + rise));
    return { azimuth: usual.azimuth + turn + close * toPart, elevation };
  }

  const steps = Math.ceil(FITTED_STANCES * Math.max(1, Math.abs(amount)));
  const along = Array.from({ length: steps + 1 }, (_, step) => step / steps);
  const viewsAt = (close: number): ViewAngles[] =>
    along.filter((t) => (STANCES[move](t, amount).close ?? close) === close).map(anglesAt);
  const wideAim = goesClose && !whole.box.isEmpty ? whole.box.center : framed.target;
  const outline = outlineOf(goesClose ? whole : framed.subject);
  const wide = distanceFor(outline, wideAim, viewsAt(0), half, orthographic);
  const nearAim = job.target === undefined ? detailOf(outline, wideAim, anglesAt(0.5)) : framed.target;
  const near = hasPart && goesClose
    ? distanceFor(outlineOf(framed.subject), nearAim, viewsAt(1), half, orthographic)
    : DETAIL * wide;
  const [wideReach, nearReach] = [wideAim, nearAim].map((aim) => reachOf(whole.points, aim));

  return {
    isGiven: true,
    camera({ time }) {
      const progress = Math.max(0, Math.min(1, (time - start) / (end - start) || 0));
      const t = (1 - Math.cos(Math.PI * progress)) / 2;
      const { away = 1, close = 0 } = STANCES[move](t, amount);
      // An even zoom is a steady ratio, and the aim keeps pace with the distance so that the detail goes straight.
      const wanted = wide * (near / wide) ** close;
      const share = near === wide ? close : (wanted - wide) / (near - wide);
      const aim = between(wideAim, nearAim, share);
      // No vertex is further from the aim than this. The lens zooms for the rest of the way, taking over smoothly.
      const clear = CLEARANCE * mix(wideReach, nearReach, share);
      const distance = clear * (1 + (away * wanted / clear) ** 8) ** (1 / 8) || wanted;
      const zoom = away * wanted / distance;
      const facing = rotationOf(anglesAt(t));
      const position = addScaled(aim, rotate([0, 0, 1], facing), distance);
      const slope = zoom * Math.tan(fov / 2 * RADIANS_PER_DEGREE);
      if (orthographic) {
        const camera = new Camera({ position, rotation: facing, height: 2 * distance * slope });
        return camera.moveBy([-middle[0] * zoom * distance, -middle[1] * zoom * distance, 0]);
      }
      const [pan, tilt] = middle.map((offset) => Math.atan(zoom * offset) / RADIANS_PER_DEGREE);
      const rotation = toQuaternion(quat.multiply([0, 0, 0, 1], facing, euler(-tilt, pan, 0)));
      return new Camera({ position, rotation, fov: 2 * Math.atan(slope) / RADIANS_PER_DEGREE });
    },
  };
}
