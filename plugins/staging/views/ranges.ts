// Spreads cameras evenly through ranges of elevation, azimuth, distance and field of view.
import {
  type CameraPath,
  euler,
  type Framing,
  RADIANS_PER_DEGREE,
  type RigContext,
  type Shot,
  type Vec3,
} from "../../../plugin.ts";
import type { ViewsJob } from "./options.ts";

type Range = readonly [number, number];

/** Multiples of these fill the unit interval evenly, and none keeps step with another. */
const STRIDES = { azimuth: (Math.sqrt(5) - 1) / 2, radius: Math.SQRT2, fov: Math.sqrt(3) };
const USUAL_FOV = 30;

const within = ([least, most]: Range, part: number): number => least + part * (most - least);
const sine = (degrees: number): number => Math.sin(degrees * RADIANS_PER_DEGREE);

/** A normalised model is seen about the origin itself, which its box's middle may miss by a rounding. */
function targetOf(shot: Shot, frame: Framing, { target, normalize, frameBox }: ViewsJob): Vec3 {
  return normalize && !target && !frameBox && !shot.stage ? [0, 0, 0] : frame.target;
}

export async function rangesPath({ shot, framing, earlier }: RigContext, job: ViewsJob): Promise<CameraPath> {
  const evenlySpread = await earlier();
  if (shot.camera) return evenlySpread;
  const frame = framing();
  const target = targetOf(shot, frame, job);
  const { radius } = job;
  const count = job.views as number;
  const ring = job.elevation as number | undefined;
  const [low, high] = job.elevationRange ?? [ring ?? -90, ring ?? 90];
  const needed = frame.distance({ target });
  // Whoever chose the field too has chosen what is cut off.
  if (!job.fovRange && job.fov === USUAL_FOV && [radius].flat()[0]! < needed * (1 - 2 * frame.margin)) {
    const advice = `It stays whole from a \`radius\` of ${needed.toPrecision(3)}, or with a wider \`fov\`.`;
    shot.warn(`near views may cut it off. ${advice}`);
  }

  return {
    camera({ views: { view } }) {
      const spread = (what: keyof typeof STRIDES, stride = STRIDES[what]): number =>
        (shot.random("views", what)() + view * stride) % 1;
      // Each view has a band of equal area to itself. On a ring, they are evenly spaced instead.
      const band = (view + shot.random("views", "elevation", view)()) / count;
      const elevation = Math.asin(within([sine(high), sine(low)], band)) / RADIANS_PER_DEGREE;
      const azimuth = within(job.azimuthRange ?? [0, 360], spread("azimuth", low < high ? undefined : 1 / count));
      const fov = within(job.fovRange ?? [frame.fov, frame.fov], spread("fov"));
      const distance = typeof radius === "object" ? within(radius, spread("radius")) : radius;
      const camera = frame.orbit({ azimuth, elevation }, { target, fov, distance });
      // Straight above or below, looking at the target would not tell which way is up.
      camera.rotation = euler(-elevation, azimuth, 0);
      return camera;
    },
  };
}
