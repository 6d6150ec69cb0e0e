// Tells of an overlay or a track that the film ends before.
import type { Shot } from "../../../../plugin.ts";

/** A start that is the end but for rounding counts as at it. */
const SLACK = 1e-6;

/** It needs the shot's plan. A still or a sheet goes by the film that it is of. */
export function warnIfLate(shot: Shot, name: string, start: number | undefined, fps: number): void {
  if (!start) return;
  const { plan, run, times, seconds = Infinity } = shot;
  const drawn = plan.at(plan.count - 1).time + 1 / fps;
  const end = run === "still" || times ? Math.max(seconds, drawn) : drawn;
  if (start + SLACK >= end) {
    shot.warn(`${name}: it starts at ${start} s, and the film ends at ${Number(end.toFixed(3))}`);
  }
}
