// Measures a volume's values on each side of zero. They must be finite.

/** How far a map's values lie from zero. */
export interface Magnitudes {
  /** That of its strong values, and of its strongest. */
  high: number;
  peak: number;
  /** Below this they are too weak to stand out. */
  faint: number;
}

export interface Survey {
  /** Whether every value is a whole number. */
  whole: boolean;
  /** How many values are zero. */
  zeros: number;
  positives: Side;
  negatives: Side;
  magnitudes: Magnitudes;
}

/** The values of one sign. */
export interface Side {
  count: number;
  /** The magnitude that few of them pass, or 0 if there are none. */
  extent: number;
  /** An even sample of their magnitudes, in rising order. */
  sample: Float32Array;
}

const MOST_SAMPLED = 20_000;
/** A map with no value within this part of its extent from zero has been cut at a threshold already. */
const GAP = 0.05;

export const quantileOf = (sorted: Float32Array, part: number): number =>
  sorted[Math.min(Math.floor(part * sorted.length), sorted.length - 1)] ?? 0;

function sideOf(values: Float32Array, sign: number, count: number): Side {
  const stride = Math.ceil(count / MOST_SAMPLED);
  const sample = new Float32Array(count && Math.ceil(count / stride));
  for (let i = 0, filled = 0, skip = 0; filled < sample.length; i++) {
    const magnitude = sign * values[i];
    if (magnitude <= 0 || skip-- > 0) continue;
    sample[filled++] = magnitude;
    skip = stride - 1;
  }
  return { count, extent: quantileOf(sample.sort(), 0.995), sample };
}

function magnitudesOf(sides: Side[]): Magnitudes {
  if (sides.length === 0) return { high: 1, peak: 1, faint: 0.5 };
  const extents = sides.map(({ extent }) => extent);
  const high = Math.max(...extents);
  const least = Math.min(...sides.map(({ sample }) => sample[0]));
  // Going by the weaker sign keeps both in view, unless it is no more than the noise of the other.
  const faint = least > GAP * high ? least / 2 : Math.max(Math.min(...extents) / 2, high / 10);
  return { high, peak: Math.max(...sides.map(({ sample }) => quantileOf(sample, 0.9999))), faint };
}

export function surveyValues(values: Float32Array): Survey {
  let whole = true;
  let above = 0;
  let below = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value === 0) continue;
    if (value > 0) above++;
    else below++;
    whole &&= Number.isInteger(value);
  }
  const positives = sideOf(values, 1, above);
  const negatives = sideOf(values, -1, below);
  const magnitudes = magnitudesOf([positives, negatives].filter(({ count }) => count > 0));
  return { whole, zeros: values.length - above - below, positives, negatives, magnitudes };
}
