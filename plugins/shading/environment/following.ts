// Turns a studio with the camera, so that every side of a product is lit as its front is.
import { type Camera, type JobValues, RADIANS_PER_DEGREE, type Shot, USUAL_ANGLES } from "../../../plugin.ts";

/** It goes by the camera's X, which tells even when that looks straight down. */
const azimuthOf = ({ worldMatrix }: Camera): number => Math.atan2(-worldMatrix[2], worldMatrix[0]) / RADIANS_PER_DEGREE;

/** `rotation` gives the environment's own in the present pose. */
export function followCamera({ scene, plan, eachFrame }: Shot, job: JobValues, rotation: () => number): void {
  // A spin starts as its first frame would be alone.
  const isOwnStart = plan.isGiven || (job.azimuth === undefined && job.frameLayout.cameras === "moving");
  const start = isOwnStart ? azimuthOf(plan.at(0).camera) : USUAL_ANGLES.azimuth;
  const environment = scene.environment!;
  if (plan.count > 1) scene.settings.environmentTurns = true;
  eachFrame((frame) => {
    const turn = azimuthOf(plan.at(frame).camera) - start;
    // Rounding would otherwise have the same light baked anew.
    environment.rotation = rotation() + Math.round(turn * 1e4) / 1e4;
  });
}
