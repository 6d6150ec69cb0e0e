// Spreads cameras evenly through ranges of elevation, azimuth, distance and field of view.
import { Camera, euler, type JobValues, type Shot, type Vec3 } from "../../../plugin.ts";
import type { VIEWS_OPTIONS } from "./mod.ts";

type Range = readonly [number, number];

interface CoreOptions {
  views: number;
  fov: number;
  elevation?: number;
  margin?: number;
  target?: Vec3;
  frameBox?: Vec3;
  orthographic?: boolean;
}

const RADIANS = Math.PI / 180;
/** Multiples of these fill the unit interval evenly, and none keeps step with another. */
const STRIDES = { azimuth: (Math.sqrt(5) - 1) / 2, radius: Math.SQRT2, fov: Math.sqrt(3) };
const [USUAL_MARGIN, MARGIN_ON_GROUND] = [0.05, 0.1];
const USUAL_FOV = 30;
/** A fisheye may see more, but is placed as if it did not. */
const WIDEST_FOV = 170;

const within = ([least, most]: Range, part: number): number => least + part * (most - least);

/** The ball that every view must hold. */
function ballOf(shot: Shot, { target, frameBox, normalize }: JobValues & CoreOptions): { center: Vec3; reach: number } {
  const { center: [x, y, z], min, isEmpty } = shot.bounds();
  const atOrigin = isEmpty || (normalize && !shot.stage && !frameBox);
  const middle: Vec3 = atOrigin ? [0, 0, 0] : [x, frameBox ? min[1] + frameBox[1] / 2 : y, z];
  const center = target ?? middle;
  const reach = frameBox
    ? Math.hypot(...frameBox.map((side, axis) => side / 2 + Math.abs(middle[axis] - center[axis])))
    : shot.reach(center);
  return { center, reach: reach || 1 };
}

export function viewsFromRanges(shot: Shot, values: JobValues<typeof VIEWS_OPTIONS>): (frame: number) => Camera {
  const job = values as typeof values & CoreOptions, { views, radius, orthographic } = job;
  const { center, reach } = ballOf(shot, job), aspect = shot.size[0] / shot.size[1];
  const margin = job.margin ?? shot.view.margin ?? (job.shadow ? MARGIN_ON_GROUND : USUAL_MARGIN);
  const [low, high] = job.elevationRange ?? [job.elevation ?? -90, job.elevation ?? 90];
  const fovs = job.fovRange ?? [Math.min(job.fov, WIDEST_FOV), Math.min(job.fov, WIDEST_FOV)];
  const distanceFor = (fov: number): number =>
    reach / Math.sin(Math.atan(Math.tan(fov / 2 * RADIANS) * (1 - 2 * margin) * Math.min(1, aspect)));
  // Whoever chose the field too has chosen what is cut off.
  if (!job.fovRange && job.fov === USUAL_FOV && [radius].flat()[0]! < distanceFor(job.fov) * (1 - 2 * margin)) {
    const needed = distanceFor(job.fov).toPrecision(3);
    shot.warn(`near views may cut it off. It stays whole from a \`radius\` of ${needed}, or with a wider \`fov\`.`);
  }

  return (frame) => {
    const view = frame % views;
    const spread = (what: keyof typeof STRIDES, stride = STRIDES[what]): number =>
      (shot.random("views", what)() + view * stride) % 1;
    // Each view has a band of equal area to itself. On a ring, they are evenly spaced instead.
    const band = (view + shot.random("views", "elevation", view)()) / views;
    const elevation = Math.asin(within([Math.sin(high * RADIANS), Math.sin(low * RADIANS)], band));
    const azimuth = RADIANS *
      within(job.azimuthRange ?? [0, 360], spread("azimuth", low < high ? undefined : 1 / views));
    const fov = within(fovs, spread("fov")), slope = Math.tan(fov / 2 * RADIANS);
    const distance = typeof radius === "object" ? within(radius, spread("radius")) : radius ?? distanceFor(fov);
    const back = [
      Math.cos(elevation) * Math.sin(azimuth),
      Math.sin(elevation),
      Math.cos(elevation) * Math.cos(azimuth),
    ];
    return new Camera({
      position: center.map((start, axis) => start + distance * back[axis]) as unknown as Vec3,
      rotation: euler(-elevation / RADIANS, azimuth / RADIANS, 0),
      ...orthographic ? { height: 2 * distance * slope } : { fov },
    });
  };
}
