// The part of a cloud that the automatic camera holds.
import { enclosedSubject } from "./enclosure.ts";
import { CROWD, distance, medianOf, quantile, type Sample, weightOf } from "./samples.ts";

export interface Body {
  samples: Sample[];
  /** Whether a room or a sky lies round it. */
  isEnclosed: boolean;
}

/** The body holds at least this part of the opacity, and ends at the first shell round it that holds next to none. */
const CORE = 0.8;
const SHELL = 1.25;
const SPARSE_SHELL = 0.015;
/** A splat floats if the cells round its own hold less than this part of the body. */
const CELLS = 12;
const SPARSE_CELLS = 0.002;

function withoutLoners(samples: Sample[], middle: number[], radius: number): Sample[] {
  const side = 2 * CELLS + 3;
  const weights = new Float64Array(side ** 3);
  const cells = samples.map(({ position }) =>
    position.reduce((cell, value, i) => side * cell + Math.round(CELLS * (value - middle[i]) / radius) + CELLS + 1, 0)
  );
  cells.forEach((cell, i) => weights[cell] += samples[i].opacity);
  const around = [-1, 0, 1].flatMap((x, _, steps) => steps.flatMap((y) => steps.map((z) => (x * side + y) * side + z)));
  const least = SPARSE_CELLS * weightOf(samples);
  const kept = samples.filter((_, i) => around.reduce((sum, step) => sum + weights[cells[i] + step], 0) >= least);
  return weightOf(kept) > CORE * weightOf(samples) ? kept : samples;
}

/** Leaves out the floaters, and the far background of a capture. */
function withoutFloaters(samples: Sample[]): Sample[] {
  if (samples.length < CROWD) return samples;
  const middle = medianOf(samples);
  const reachOf = ({ position }: Sample): number => distance(position, middle);
  const within = (radius: number): Sample[] => samples.filter((sample) => reachOf(sample) <= radius);
  const least = SPARSE_SHELL * weightOf(samples);
  let radius = quantile(samples, CORE, reachOf);
  if (radius === 0) return samples;
  while (weightOf(within(SHELL * radius)) - weightOf(within(radius)) >= least) radius *= SHELL;
  return withoutLoners(within(SHELL * radius), middle, SHELL * radius);
}

export function bodyOf(samples: Sample[]): Body {
  const enclosed = enclosedSubject(samples);
  if (!enclosed) return { samples: withoutFloaters(samples), isEnclosed: false };
  // A room may itself lie within a sky.
  return { samples: withoutFloaters(enclosedSubject(enclosed) ?? enclosed), isEnclosed: true };
}
