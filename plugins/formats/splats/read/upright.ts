// Tells from a capture itself whether Y or -Y is up.
import { CROWD, quantile, type Sample, weightOf } from "./samples.ts";

/** 1 if the top is towards +Y, -1 if it is towards -Y, and 0 where a sign says nothing. */
type Vote = number;

/** Fainter splats are haze. */
const LEAST_OPACITY = 0.1;
/** This part of the opacity at each end of a measure is left out of its range. */
const TAIL = 0.02;
const SAMPLES_IN_COLUMN = 24;
const FEWEST_IN_COLUMN = 6;
/** The part of a column's splats that counts as each of its ends. */
const COLUMN_END = 0.2;
/** How many times as large the splats of an underside are, at least. */
const UNDERSIDE_COARSENESS = 1.4;
/** How many times as wide the lower half is as the top, at least. */
const BASE_WIDTH = 1.2;
/** The ground is a layer of this part of the height, with this part of the opacity, and next to nothing under it. */
const GROUND = { thickness: 0.1, leastWeight: 0.25, mostBelow: 0.05, leastAbove: 0.08, leastWidth: 1.8 };

const heightOf = ({ position }: Sample): number => position[1];

function rangeOf(samples: Sample[], axis: number): [low: number, high: number] {
  const along = ({ position }: Sample): number => position[axis];
  return [quantile(samples, TAIL, along), quantile(samples, 1 - TAIL, along)];
}

/** The side of a square as large as the box round some splats, seen from above. */
function widthOf(samples: Sample[]): number {
  const [left, right] = rangeOf(samples, 0);
  const [back, front] = rangeOf(samples, 2);
  return Math.sqrt((right - left) * (front - back));
}

/** The splats in each cell of a level grid, in order of Y. */
function columnsOf(samples: Sample[]): Sample[][] {
  const cells = Math.ceil(Math.sqrt(samples.length / SAMPLES_IN_COLUMN));
  const ranges = [0, 1, 2].map((axis) => rangeOf(samples, axis));
  const cellOf = (value: number, [low, high]: number[]): number => Math.floor(cells * (value - low) / (high - low));
  const sorted = samples.toSorted((a, b) => heightOf(a) - heightOf(b));
  const columns = Map.groupBy(sorted, ({ position: [x, , z] }) => `${cellOf(x, ranges[0])} ${cellOf(z, ranges[2])}`);
  return [...columns.values()].filter(({ length }) => length >= FEWEST_IN_COLUMN);
}

const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * Cameras look down on a subject, so training leaves its unseen underside coarse. A ceiling or a sky is coarse too, but
 * an underside is also the wider end, since it takes in what the subject stands on.
 */
function voteOfUnderside(samples: Sample[]): Vote {
  const logSizeOf = (some: Sample[]): number => meanOf(some.map(({ scales }) => Math.log(scales[1])));
  const growth = meanOf(
    columnsOf(samples).map((column) => {
      const count = Math.ceil(COLUMN_END * column.length);
      return logSizeOf(column.slice(-count)) - logSizeOf(column.slice(0, count));
    }),
  );
  if (!(Math.abs(growth) >= Math.log(UNDERSIDE_COARSENESS))) return 0;
  const vote = -Math.sign(growth);
  const level = (sample: Sample): number => vote * heightOf(sample);
  const low = quantile(samples, 0.5, level);
  const high = quantile(samples, 0.9, level);
  const base = samples.filter((sample) => level(sample) <= low);
  const top = samples.filter((sample) => level(sample) >= high);
  return widthOf(base) > BASE_WIDTH * widthOf(top) ? vote : 0;
}

/** A subject stands on ground that is thin, level and much wider than itself. */
function voteOfGround(samples: Sample[]): Vote {
  const [low, high] = rangeOf(samples, 1);
  const thickness = GROUND.thickness * (high - low);
  const total = weightOf(samples);
  for (const vote of [1, -1]) {
    const level = (sample: Sample): number => vote * heightOf(sample);
    const foot = quantile(samples, GROUND.mostBelow, level);
    const ground = samples.filter((sample) => level(sample) >= foot && level(sample) <= foot + thickness);
    const above = samples.filter((sample) => level(sample) > foot + thickness);
    if (weightOf(ground) < GROUND.leastWeight * total || weightOf(above) < GROUND.leastAbove * total) continue;
    if (widthOf(ground) > GROUND.leastWidth * widthOf(above)) return vote;
  }
  return 0;
}

/** Undefined if nothing tells, or if the signs disagree. */
export function upOf(body: Sample[]): "y" | "-y" | undefined {
  const solid = body.filter(({ opacity }) => opacity >= LEAST_OPACITY);
  if (solid.length < CROWD) return undefined;
  const votes = voteOfUnderside(solid) + voteOfGround(solid);
  if (votes === 0) return undefined;
  return votes > 0 ? "y" : "-y";
}
