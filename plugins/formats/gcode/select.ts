// Which of a printer's paths make the print itself.
import { Box } from "../../../plugin.ts";
import type { Path } from "./printer.ts";

/** In millimetres. */
const SAME_LEVEL = 0.01;

export function boundsOfPaths(paths: Path[], points: Float32Array): Box {
  const box = new Box();
  for (const { first, end } of paths) {
    for (let at = 3 * first; at < 3 * end; at += 3) box.addPoint(points[at], points[at + 1], points[at + 2]);
  }
  return box;
}

/** Where no comment marks the first layer, purge lines are the first paths, as long as nothing is built over them. */
function withoutPurgeLines(paths: Path[], points: Float32Array): Path[] {
  const levelOf = ({ end }: Path): number => points[3 * end - 1];
  const above = boundsOfPaths(paths.filter((path) => levelOf(path) > levelOf(paths[0]) + SAME_LEVEL), points);
  const start = paths.findIndex((path) => {
    const { min, max } = boundsOfPaths([path], points);
    return [0, 1].every((axis) => min[axis] <= above.max[axis] && max[axis] >= above.min[axis]);
  });
  return paths.slice(Math.max(start, 0));
}

/** Leaves out the start code and all that is only waste. A calibration pattern may be nothing else, and then stays. */
export function printedPaths(paths: Path[], points: Float32Array): Path[] {
  const inLayers = paths.filter(({ isBeforeLayers }) => !isBeforeLayers);
  const started = inLayers.length > 0 ? inLayers : withoutPurgeLines(paths, points);
  const printed = started.filter(({ role }) => role !== "waste");
  return printed.length > 0 ? printed : started;
}
