// One turn about the vertical through the target.
import {
  addScaled,
  Box,
  type CameraPath,
  euler,
  Node,
  type Points,
  type RigContext,
  type Vec3,
} from "../../../plugin.ts";
import type { RigJob } from "./mod.ts";

const SWEEP_BANDS = 128;
const SWEEP_SPOKES = 180;

/** Points on the solid that some points sweep out as they turn about the vertical through a pivot. */
function swept(points: Points, [pivotX, , pivotZ]: Vec3): Points {
  const box = new Box();
  points((x, y, z) => box.addPoint(x, y, z));
  const bottom = box.min[1];
  const height = box.size[1];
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
          const y = bottom + height * edge / SWEEP_BANDS;
          visit(pivotX + radius * Math.cos(angle), y, pivotZ + radius * Math.sin(angle));
        }
      }
    });
}

/** The moment after the last would be the first again. */
export async function turntablePath({ shot, framing, earlier }: RigContext, job: RigJob): Promise<CameraPath> {
  const isGiven = job.eye !== undefined;
  if (shot.camera && !isGiven) return await earlier();
  const frame = framing();
  const camera = frame.still(isGiven ? undefined : swept(frame.subject.points, frame.target));
  const pivot = new Node({ position: frame.target });
  pivot.add(camera).position = addScaled(camera.position, frame.target, -1);
  return {
    // A scene's keys last for one turn.
    moments: job.frames === undefined && shot.duration ? Math.max(1, Math.round(shot.duration * job.fps)) : undefined,
    isGiven,
    isSteady: true,
    camera({ moment, moments }) {
      pivot.rotation = euler(0, 360 * moment / moments, 0);
      return camera;
    },
  };
}
