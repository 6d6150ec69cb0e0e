// Tells label maps and signed maps from scans, since most files do not say what they hold.
import type { Facts } from "./facts.ts";
import { quantileOf, type Side, type Survey } from "./survey.ts";
import type { Values } from "./voxels.ts";

export const LABEL_INTENT = 1002;
const NEURONAMES_INTENT = 1003;
const ESTIMATE_INTENT = 1001;
const isStatistic = (intent: number): boolean => (intent >= 2 && intent <= 24) || intent === ESTIMATE_INTENT;

const LABEL_NAME = /seg|label|atlas|mask|parc|(?<![a-z])rois?(?![a-z])/i;
const MOST_VISITS = 500_000;
const MOST_LABELS = 65_536;
/** A phantom may be painted in a few shades, and so be as flat as a label map. */
const FEW_SHADES = 10;

/**
 * The values of a volume that is made of flat regions, or undefined. In a scan most values differ from their
 * neighbours, and in a smooth field that was rounded each borders only on the next.
 */
function regionsOf({ width, height, data }: Values, filled: number): number[] | undefined {
  const tallies = new Map<number, { alike: number; unlike: number }>();
  const borders = new Set<number>();
  // An odd stride does not keep to a few columns.
  const stride = Math.floor(filled / MOST_VISITS) | 1;
  const steps = [1, width, width * height];
  for (let i = 0; i < data.length; i += stride) {
    const value = data[i];
    if (!value) continue;
    const tally = tallies.get(value) ?? tallies.getOrInsert(value, { alike: 0, unlike: 0 });
    if (tallies.size > MOST_LABELS) return undefined;
    for (const step of steps) {
      const neighbour = data[i + step];
      if (neighbour === value) tally.alike++;
      else if (neighbour) {
        tally.unlike++;
        if (borders.size < 3) borders.add(Math.abs(neighbour - value));
      }
    }
  }
  const flat = tallies.values().filter(({ alike, unlike }) => alike > 2.5 * unlike).toArray().length;
  const contours = tallies.size > FEW_SHADES && borders.size === 1;
  return flat > tallies.size / 2 && !contours ? [...tallies.keys()] : undefined;
}

/** Nobody paints shades that differ by one, so such values must be names. */
function isNumbering(values: number[]): boolean {
  const present = new Set([0, ...values]);
  return values.length > FEW_SHADES || values.some((value) => present.has(value - 1));
}

function countWithin({ count, sample }: Side, low: number, high: number): number {
  return count * sample.filter((magnitude) => magnitude >= low && magnitude <= high).length / (sample.length || 1);
}

/** Whether zero is the background, with values that matter below it. */
function isSigned({ whole, zeros, positives, negatives, magnitudes }: Survey): boolean {
  const total = zeros + positives.count + negatives.count;
  // Resampling leaves a scan with a few small negative values.
  const share = negatives.count / (total - zeros);
  if (!(share > (whole ? 0.05 : 0.002)) || negatives.extent < 0.15 * positives.extent) return false;
  // A CT has a heap of air near -1000, or at the value that it was clipped to.
  const air = countWithin(negatives, 700, 1100);
  const lowest = negatives.sample.at(-1)!;
  if (air > 0.01 * total && air > 1.5 * countWithin(negatives, 200, 600) && lowest > 900) return false;
  if (countWithin(negatives, lowest, lowest) > Math.max(zeros, 0.02 * total)) return false;
  const { count, sample } = positives.count > negatives.count ? positives : negatives;
  const median = count > total / 2 ? quantileOf(sample, 1 - total / 2 / count) : 0;
  return median < 0.15 * magnitudes.high;
}

export function guessKinds(
  values: Values,
  survey: Survey,
  intent: number,
  name: string,
): Pick<Facts, "kind" | "kindAsOverlay"> {
  if (intent === LABEL_INTENT || intent === NEURONAMES_INTENT) return { kind: "labels", kindAsOverlay: "labels" };
  const { whole, zeros, positives, negatives } = survey;
  if (negatives.count > 0) {
    // Whatever is laid over a scan is a map.
    return { kind: isStatistic(intent) || isSigned(survey) ? "signed" : "intensity", kindAsOverlay: "signed" };
  }
  const regions = whole && !isStatistic(intent) ? regionsOf(values, positives.count) : undefined;
  if (!regions) return { kind: "intensity", kindAsOverlay: "intensity" };
  const numbered = LABEL_NAME.test(name) || (zeros > 0 && isNumbering(regions));
  return { kind: numbered ? "labels" : "intensity", kindAsOverlay: "labels" };
}
